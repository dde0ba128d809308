"""Reads a notebook in source/, and works out which of the course's cells each cell is."""

import re
from collections.abc import Iterable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.errors import BadInput
from autograder.notebooks.cells import COURSE_ID_PREFIX, Cell, Kind, grade_id, is_course_cell
from autograder.notebooks.editions import first_id
from autograder.notebooks.files import read_notebook
from autograder.notebooks.own_numbers import CELL_ID

_GRADE_ID = re.compile(rf"(?!{COURSE_ID_PREFIX}|added-|{CELL_ID}$)[\w-]{{1,64}}", re.ASCII)


class Refused(BadInput):
    """An edit that cannot be honoured."""

    @classmethod
    def of(cls, cell: Cell, reason: str) -> Refused:
        return cls(f"{name_of(cell)} {reason}")


def name_of(cell: Cell) -> str:
    if flagged_kind(cell) and grade_id(cell):
        return f"the cell {grade_id(cell)}"
    opening = cell["source"].strip().partition("\n")[0][:40]
    return f"the cell that begins {opening!r}"


def flagged_kind(cell: Cell) -> Kind | None:
    """What was chosen in nbgrader's toolbar."""
    flags = cell["metadata"].get("nbgrader", {})
    if flags.get("task"):
        return "task"
    if flags.get("solution"):
        return "manual" if flags.get("grade") else "answer"
    return "test" if flags.get("grade") else None


def read_source(path: Path, known: Iterable[Cell]) -> NotebookNode:
    """Each cell gets the id that it has in a handout. known: cells whose ids may have been lost."""
    notebook: NotebookNode = nbformat.from_dict(read_notebook(path, whole=True))
    by_text = {c["source"].strip(): c["id"] for c in known if not flagged_kind(c)}
    present, taken = {cell.id for cell in notebook.cells}, set[str]()
    for cell in notebook.cells:
        if not isinstance(cell.metadata.get("nbgrader", {}), dict):
            raise BadInput(f"In {path}, a cell's nbgrader metadata is malformed.")
        if flagged_kind(cell):
            cell.id = grade_id(cell) or ""
            if not _GRADE_ID.fullmatch(cell.id):
                rule = "of up to 64 letters, digits, - and _, not starting with course- or added-"
                raise Refused.of(cell, f"needs an ID {rule}")
            if cell.id in taken:
                raise Refused.of(cell, "has the same ID as another cell")
        elif not (is_course_cell(cell) or cell.id == CELL_ID) or cell.id in taken:
            lost = by_text.get(cell.source.strip())
            own = cell.id if re.fullmatch(r"[\w-]+", cell.id, re.ASCII) else first_id(cell.source)
            cell.id = lost if lost and lost not in present else COURSE_ID_PREFIX + own[:50]
            while cell.id in taken:
                cell.id = COURSE_ID_PREFIX + first_id(cell.id)
        taken.add(cell.id)
    return notebook
