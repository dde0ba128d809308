"""From a source, with any edits, to its handout and master. It writes nothing."""

import math
import re
from copy import deepcopy
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from nbgrader.nbgraderformat.common import SchemaMismatchError
from traitlets.config import Config

from autograder.building.lessons import AUTHORS_KEYS, ClearAnswers
from autograder.classroom.preparing.handouts import NOTICE_ID, SWITCH_ID, switch_cell
from autograder.classroom.preparing.sources import Refused, flagged_kind
from autograder.course import Lesson
from autograder.notebooks.cells import (
    CHECK_ID_PREFIX,
    Notebook,
    answer_id,
    check_id,
    defined_name,
    graded_id,
    is_demonstration,
    kind_of,
)
from autograder.notebooks.files import tidy_cell
from autograder.notebooks.own_numbers import CELL_ID
from autograder.notebooks.statements import parses, python_of, statements

_MARKER = re.compile(r"^\W*(begin|end)\W+(hidden\W*test|solution|mark\W*scheme)s?\W*$", re.I | re.M)
_AUTOTEST = re.compile(r"^\s*###\s*(HASHED )?AUTOTEST", re.MULTILINE)


@dataclass(frozen=True)
class Derived:
    handout: NotebookNode
    master: Notebook
    hidden_tests: dict[str, str]
    solved_code: list[str]


def derived(
    source: NotebookNode, base: list[NotebookNode], lesson: Lesson, config: Config
) -> Derived:
    """Raises Refused. base: the generated cells that the instructor began with, if they are known."""
    notebook = deepcopy(source)
    for cell in notebook.cells:
        _validate(cell)
    _sort_out(notebook.cells, lesson)
    _keep_questions(notebook.cells, base, lesson)
    whole = {cell.id: cell.source for cell in notebook.cells if kind_of(cell) == "test"}
    notebook.cells = [cell for cell in notebook.cells if cell.id != SWITCH_ID]
    place = next((n for n, cell in enumerate(notebook.cells, 1) if cell.id == NOTICE_ID), 0)
    notebook.cells.insert(place, switch_cell(_other_points(notebook.cells, lesson)))
    _clear(notebook, config)
    notebook.metadata.pop("celltoolbar", None)
    notebook.metadata.kernelspec = lesson.master["metadata"]["kernelspec"]
    stamp = lesson.course.stamp(lesson.master) | lesson.course.stamp(notebook)
    notebook.metadata[lesson.course.manifest.id] = stamp

    cells = [tidy_cell(cell) for cell in notebook.cells if cell.id not in (NOTICE_ID, SWITCH_ID)]
    if not any(cell["metadata"]["nbgrader"]["points"] for cell in cells if graded_id(cell)):
        raise Refused("no cell is worth any points")
    if not any(cell["cell_type"] == "code" for cell in cells):
        raise Refused("there is no code cell")
    metadata = {key: notebook.metadata[key] for key in ("kernelspec", lesson.course.manifest.id)}
    hidden = {
        cell["id"]: python_of(whole[cell["id"]])
        for cell in cells
        if whole.get(cell["id"], cell["source"]) != cell["source"]
    }
    code = [cell.source for cell in source.cells if cell.cell_type == "code"]
    return Derived(notebook, lesson.master | {"cells": cells, "metadata": metadata}, hidden, code)


def _validate(cell: NotebookNode) -> None:
    kind, flags = flagged_kind(cell), cell.metadata.get("nbgrader", {})
    if flags:  # a flag that is left out is off
        flags.update(dict.fromkeys({"grade", "solution", "locked"} - flags.keys(), False))
    if kind in ("test", "manual", "task"):
        points = flags.get("points")
        if type(points) not in (int, float) or not (math.isfinite(points) and points >= 0):
            raise Refused.of(cell, "needs a number of points, 0 or more")
    if kind and cell.cell_type == "raw":
        raise Refused.of(cell, "is a raw cell, which nbgrader cannot grade")
    try:
        MetadataValidator().validate_cell(cell)
    except (ValidationError, SchemaMismatchError) as error:
        reason = str(error).partition("\n")[0].removesuffix(cell.source.partition("\n")[0])
        raise Refused.of(cell, f"is not valid for nbgrader ({reason.rstrip(': ')})") from error
    if cell.cell_type == "code" and _AUTOTEST.search(cell.source):
        raise Refused.of(cell, "uses AUTOTEST, which is not supported. Write `assert` tests")
    if kind == "test" and not parses(cell.source):
        raise Refused.of(cell, "is not valid Python")


def _sort_out(cells: list[NotebookNode], lesson: Lesson) -> None:
    """Mark each graded cell as the course's, or as one of nbgrader's ordinary kinds."""
    originals = {cell["id"]: cell for cell in lesson.master["cells"] if answer_id(cell)}
    checked = set()
    for place, cell in enumerate(cells):
        calls = re.findall(r"""\bcheck\(\s*["'](\w+)["']""", cell.source)
        name = next((each for each in calls if each in originals), None)
        if flagged_kind(cell) != "test" or name is None:
            continue
        if [found.checks for found in statements(cell.source)] != [name]:
            raise Refused.of(cell, f'may hold only `check("{name}")`. Put your tests in a new cell')
        if cell.id != CHECK_ID_PREFIX + name:
            raise Refused.of(cell, f"checks {name}, so its ID must be {CHECK_ID_PREFIX}{name}")
        answers = [c for c in cells[:place] if c.id == name and flagged_kind(c) == "answer"]
        if not answers:
            raise Refused.of(
                cell, f"needs the autograded answer {name} above it. Keep both or neither"
            )
        defined = defined_name(originals[name])
        if all(defined not in found.names.binds for found in statements(answers[0].source)):
            raise Refused.of(answers[0], f"must define `{defined}`, which its check looks for")
        checked |= {name, cell.id}
    for cell in cells:
        kind = flagged_kind(cell)
        if kind or "shows" not in cell.metadata.get("autograder", {}):
            cell.metadata.pop("autograder", None)  # a copied cell brings another's along
        if cell.id in checked & originals.keys():
            cell.metadata.autograder = originals[cell.id]["metadata"]["autograder"]
        elif kind and cell.id not in checked:
            cell.metadata.autograder = {"kind": kind}
        if kind and is_demonstration(cell):
            raise Refused.of(cell, "is tagged skip-execution, so it would never be graded")


def _keep_questions(cells: list[NotebookNode], base: list[NotebookNode], lesson: Lesson) -> None:
    """A question's key is in the course, so other numbers or another answer would not be judged."""
    advice = "To ask another question, delete this one and add an answer and a test of your own"
    asked = {check_id(cell) for cell in cells} & lesson.questions.keys()
    now = {cell.id: cell for cell in cells}
    for old in base:
        cell = now.get(old.id)
        if old.id == CELL_ID and asked and cell is None:
            raise Refused("the cell that calls `own_numbers` is missing, and the questions need it")
        if cell is None:
            continue
        if old.id == CELL_ID:
            cell.source = old.source  # without the id that the instructor tried it with
        elif old.id in asked and _code(cell) != _code(old):
            raise Refused.of(cell, f"has a new answer, but its key is the course's. {advice}")
        elif old.metadata.get("question") in asked and not _numbers(old) <= _numbers(cell):
            raise Refused.of(cell, f"has new numbers, but its key is the course's. {advice}")


def _code(cell: NotebookNode) -> list[str]:
    return [word for found in statements(cell.source) for word in found.code.split()]


def _numbers(cell: NotebookNode) -> set[str]:
    return set(re.findall(r"\d+", re.sub(r"\*\*\d+\.\*\*", "", cell.source)))


def _other_points(cells: list[NotebookNode], lesson: Lesson) -> dict[str, float]:
    def points(cells: list[NotebookNode]) -> dict[str, float]:
        return {name: c["metadata"]["nbgrader"]["points"] for c in cells if (name := check_id(c))}

    usual, here = points(lesson.master["cells"]), points(cells)
    return {name: here.get(name, 0) for name in usual if here.get(name) != usual[name]}


def _clear(notebook: NotebookNode, config: Config) -> None:
    """nbgrader's own steps, a cell at a time so that a refusal can name it."""
    kinds = (stock.LockCells, ClearAnswers, stock.ClearHiddenTests, stock.ClearMarkScheme)
    steps = [kind(config=config) for kind in (*kinds, stock.ComputeChecksums)]
    for place, cell in enumerate(notebook.cells):
        before = deepcopy(cell)
        ends = [edge.lower() for edge, _what in _MARKER.findall(cell.source)]
        if ends != ["begin", "end"] * (len(ends) // 2):
            raise Refused.of(cell, "has a BEGIN or END line without its partner")
        try:
            for step in steps:
                step.preprocess_cell(cell, {"language": "python"}, place)
        except RuntimeError as error:
            reason = " ".join(str(error).split()).rstrip(".")
            raise Refused.of(before, f"cannot be handed out ({reason})") from error
        if left := _MARKER.search(cell.source):
            raise Refused.of(
                before, f"has the line {left[0].strip()!r}, which nbgrader does not know"
            )
        for key in (*AUTHORS_KEYS, "execution"):
            cell.metadata.pop(key, None)
        cell.update({"outputs": [], "execution_count": None} if cell.cell_type == "code" else {})
        if attached := cell.pop("attachments", None):  # one may belong to the model answer
            cell.attachments = {
                k: v for k, v in attached.items() if f"attachment:{k}" in cell.source
            }
