"""Reads a file of solutions/ as an nbgrader source notebook: solved, with ids and points."""

import re
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from autograder.building.stills import embed_stills
from autograder.checking.catalogue import find_exercise
from memorylab.errors import BadInput
from memorylab.notebooks.cells import CHECK_ID_PREFIX, COURSE_ID_PREFIX, answer_id, check_id
from memorylab.notebooks.editions import first_id
from memorylab.notebooks.lessons import lesson_of
from memorylab.paths import SOLUTIONS

FORMAT = 1
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def solution_path(lesson_name: str) -> Path:
    return SOLUTIONS / f"{lesson_name}.py"


def solved_notebook(lesson_name: str) -> NotebookNode:
    notebook: NotebookNode = jupytext.read(solution_path(lesson_name), fmt="py:percent")
    ids: set[str] = set()
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in _AUTHORED if key in cell.metadata}
        _identify(cell)
        if cell.id in ids:
            raise BadInput(f"In {lesson_name}, two cells have the id {cell.id!r}.")
        ids.add(cell.id)
    answers = [found for cell in notebook.cells if (found := answer_id(cell))]
    if answers != [found for cell in notebook.cells if (found := check_id(cell))]:
        raise BadInput(f"In {lesson_name}, each answer cell needs one `check(...)` cell after it.")
    title = re.match(r"# \d+\W+(.+)", notebook.cells[0].source)
    if not title:
        raise BadInput(f"{lesson_name} must open with a heading such as `# 03. Window memory`.")
    embed_stills(notebook)
    notebook.nbformat_minor = 5
    notebook.metadata = {
        "kernelspec": _KERNEL,
        "memorylab": {"format": FORMAT, "lesson": lesson_name, "title": title[1]},
    }
    return notebook


def with_ids(source: str) -> str:
    """A lesson's source, with an id on each cell that needs one. It then survives any edit."""
    cells = iter(jupytext.reads(source, fmt="py:percent").cells)
    taken = set(re.findall(r'^# %%.* id="([^"]+)"', source, flags=re.MULTILINE))

    def identify(marker: re.Match[str]) -> str:
        cell = next(cells)
        if {"id", "answer"} & cell.metadata.keys() or _checked_exercise(cell):
            return marker[0]
        new = first_id(cell.source)
        while new in taken:
            new += "-again"
        taken.add(new)
        return f'{marker[0]} id="{new}"'

    return re.sub(r"^# %%( .*)?$", identify, source, flags=re.MULTILINE)


def solved_answer(exercise_id: str) -> str:
    cells = solved_notebook(lesson_of(exercise_id).name).cells
    return without_markers(next(cell.source for cell in cells if answer_id(cell) == exercise_id))


def without_markers(source: str) -> str:
    return re.sub(r"^ *### (BEGIN|END) SOLUTION\n?", "", source, flags=re.MULTILINE).strip()


_AUTHORED = ("id", "tags", "answer", "export", "still")


def _checked_exercise(cell: NotebookNode) -> str | None:
    call = re.fullmatch(r'check\("(\w+)"\)', cell.source) if cell.cell_type == "code" else None
    return call[1] if call else None


def _identify(cell: NotebookNode) -> None:
    if exercise_id := cell.metadata.pop("answer", None):
        cell.id = exercise_id
        cell.metadata.memorylab = {"defines": find_exercise(exercise_id).name}
        cell.metadata.nbgrader = _nbgrader(cell.id) | {"solution": True}
    elif checked := _checked_exercise(cell):
        cell.id = CHECK_ID_PREFIX + checked
        points = find_exercise(checked).points
        cell.metadata.nbgrader = _nbgrader(cell.id) | {
            "grade": True,
            "locked": True,
            "points": points,
        }
    else:
        cell.id = COURSE_ID_PREFIX + cell.metadata.pop("id", first_id(cell.source))


def _nbgrader(grade_id: str) -> dict[str, object]:
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"schema_version": 3, "grade_id": grade_id, **flags}
