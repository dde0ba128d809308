"""Reads a lesson's source as an nbgrader source notebook: solved, with ids and points."""

import re

import jupytext
from nbformat import NotebookNode

from autograder.building.stills import embed_stills
from autograder.course import Lesson
from autograder.errors import BadInput
from autograder.language import ENGLISH, PSEUDO, _, current_language
from autograder.notebooks.cells import (
    CHECK_ID_PREFIX,
    COURSE_ID_PREFIX,
    answer_id,
    check_id,
    is_demonstration,
)
from autograder.notebooks.editions import first_id

FORMAT = 1
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def source_cells(lesson: Lesson) -> NotebookNode:
    notebook: NotebookNode = jupytext.read(lesson.source, fmt="py:percent")
    return notebook


def is_translated(cell: NotebookNode) -> bool:
    """Prose, and the sentences in a demonstration. Graded code is the same in every language."""
    has_sentence = re.search(r'"[^"\n]* [^"\n]*"', cell.source)
    return cell.cell_type == "markdown" or bool(is_demonstration(cell) and has_sentence)


def solved_notebook(lesson: Lesson) -> NotebookNode:
    """In the current language."""
    notebook, language = source_cells(lesson), current_language()
    ids: set[str] = set()
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in _AUTHORED if key in cell.metadata}
        _identify(cell, lesson)
        if cell.id in ids:
            raise BadInput(f"In {lesson.name}, two cells have the id {cell.id!r}.")
        ids.add(cell.id)
    answers = [found for cell in notebook.cells if (found := answer_id(cell))]
    if answers != [found for cell in notebook.cells if (found := check_id(cell))]:
        raise BadInput(f"In {lesson.name}, each answer cell needs one `check(...)` cell after it.")
    title = re.match(r"# \d+\W+(.+)", notebook.cells[0].source)
    if not title:
        raise BadInput(f"{lesson.name} must open with a heading such as `# 01. The title`.")
    stamp = {"format": FORMAT, "lesson": lesson.name, "title": title[1]}
    if language != ENGLISH:
        _translate(notebook, language)
        heading = notebook.cells[0].source.partition("\n")[0]
        stamp |= {"language": language, "title": re.sub(r"\W*\d+\W+", "", heading, count=1)}
    for cell in notebook.cells:
        if asked := lesson.questions.get(cell.metadata.get("question")):
            cell.source += " " + asked.wording(**asked.today)
    embed_stills(notebook, lesson)
    notebook.nbformat_minor = 5
    notebook.metadata = {
        "kernelspec": _KERNEL,
        lesson.course.manifest.id: stamp,
    }
    return notebook


def _translate(notebook: NotebookNode, language: str) -> None:
    for cell in filter(is_translated, notebook.cells):
        # The pseudo-language's marks would not be Python.
        if cell.cell_type == "markdown" or language != PSEUDO:
            cell.source = _(cell.source)
    set_up = next(cell for cell in notebook.cells if cell.cell_type == "code")
    set_up.source = f'import autograder\n\nautograder.use_language("{language}")\n\n{set_up.source}'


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


def solved_answer(lesson: Lesson, exercise_id: str) -> str:
    cells = solved_notebook(lesson).cells
    return without_markers(next(cell.source for cell in cells if answer_id(cell) == exercise_id))


def without_markers(source: str) -> str:
    return re.sub(r"^ *### (BEGIN|END) SOLUTION\n?", "", source, flags=re.MULTILINE).strip()


_AUTHORED = ("id", "tags", "answer", "export", "still", "question")


def _checked_exercise(cell: NotebookNode) -> str | None:
    call = re.fullmatch(r'check\("(\w+)"\)', cell.source) if cell.cell_type == "code" else None
    return call[1] if call else None


def _identify(cell: NotebookNode, lesson: Lesson) -> None:
    if exercise_id := cell.metadata.pop("answer", None):
        cell.id = exercise_id
        exercise = lesson.exercise(exercise_id)
        cell.metadata.autograder = {"defines": exercise.name, "part": exercise.part}
        cell.metadata.nbgrader = _nbgrader(cell.id) | {"solution": True}
    elif checked := _checked_exercise(cell):
        cell.id = CHECK_ID_PREFIX + checked
        points = lesson.exercise(checked).points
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
