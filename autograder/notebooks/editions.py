"""Tells the course's text, of this edition or an earlier one, from what a learner typed.

The build keeps a record beside each lesson's source: one line for each text that a cell has had,
with the cell's id and short digests of that text, its lines and its statements. Lines are only ever
added, so git can merge two records by union. The master carries the digests that it has outlived.
"""

import hashlib
from functools import cached_property, lru_cache

from autograder.notebooks.cells import COURSE_ID_PREFIX, Cell, Notebook
from autograder.notebooks.statements import Statement, statements

_ORDER = "(order)"  # in place of a cell's id, for the order of the cells


class Editions:
    def __init__(self, master: Notebook) -> None:
        self._cells = {cell["id"]: cell for cell in master["cells"]}
        earlier = master["metadata"].get("autograder", {}).get("earlier", {})
        self._earlier = {cell_id: set(digests.split()) for cell_id, digests in earlier.items()}

    def knows(self, cell_id: str) -> bool:
        return cell_id in self._cells or cell_id in self._earlier

    def has_changed(self, cell_id: str) -> bool:
        return cell_id in self._earlier

    def has_text(self, cell_id: str, source: str) -> bool:
        """Whether this is the whole of that cell, in some edition."""
        if cell_id in self._cells and source.strip() == self._cells[cell_id]["source"].strip():
            return True
        if _whole(source) in self._earlier.get(cell_id, ()):
            return True
        return cell_id == COURSE_ID_PREFIX + first_id(source)

    def earlier_cell(self, source: str) -> str | None:
        """The id of a cell whose whole text this once was."""
        digest = _whole(source)
        return next((cell_id for cell_id, had in self._earlier.items() if digest in had), None)

    def has_line(self, cell_id: str, line: str) -> bool:
        return self._has(cell_id, _line(line))

    def has_statement(self, cell_id: str, statement: Statement) -> bool:
        return self._has(cell_id, _statement(statement))

    def any_course_cell_has(self, statement: Statement) -> bool:
        return _statement(statement) in self._course_code

    @cached_property
    def _course_code(self) -> set[str]:
        cell_ids = [i for i in self._cells | self._earlier if i.startswith(COURSE_ID_PREFIX)]
        return {digest for cell_id in cell_ids for digest in self._digests(cell_id)}

    def has_order(self, cell_ids: list[str]) -> bool:
        return cell_ids == list(self._cells) or _order(cell_ids) in self._earlier.get(_ORDER, ())

    def _has(self, cell_id: str, digest: str) -> bool:
        return digest in self._digests(cell_id)

    def _digests(self, cell_id: str) -> frozenset[str]:
        cell = self._cells.get(cell_id)
        now = _digests(cell["cell_type"], cell["source"]) if cell else frozenset()
        return now.union(self._earlier.get(cell_id, ()))


def first_id(source: str) -> str:
    """A course cell's id comes from the text with which it was first published."""
    return hashlib.sha256(source.encode()).hexdigest()[:10]


def recorded(record: str, notebook: Notebook) -> str:
    """The record, with this edition in it."""
    new = {" ".join([cell_id, *sorted(digests)]) for cell_id, digests in _edition(notebook).items()}
    lines = set(record.splitlines())
    return record if new <= lines else "".join(f"{line}\n" for line in sorted(lines | new))


def outlived(record: str, notebook: Notebook) -> dict[str, str]:
    """For each cell, the digests that the record has and this edition lacks."""
    now, earlier = _edition(notebook), dict[str, set[str]]()
    for cell_id, *digests in map(str.split, record.splitlines()):
        earlier.setdefault(cell_id, set()).update(set(digests) - now.get(cell_id, frozenset()))
    return {cell_id: " ".join(sorted(digests)) for cell_id, digests in earlier.items() if digests}


def _edition(notebook: Notebook) -> dict[str, frozenset[str]]:
    cells: list[Cell] = notebook["cells"]
    order = frozenset([_order([cell["id"] for cell in cells])])
    return {cell["id"]: _digests(cell["cell_type"], cell["source"]) for cell in cells} | {
        _ORDER: order
    }


@lru_cache(maxsize=1024)
def _digests(cell_type: str, source: str) -> frozenset[str]:
    found = statements(source) if cell_type == "code" else ()
    lines = filter(str.strip, source.split("\n"))
    return frozenset([_whole(source), *map(_line, lines), *map(_statement, found)])


def _whole(source: str) -> str:
    return _digest("cell", source.strip())


def _line(line: str) -> str:
    return _digest("line", line.rstrip())


def _statement(statement: Statement) -> str:
    """From the text and not the tree, whose form changes with Python's version."""
    lines = [line.rstrip() for line in statement.code.split("\n")]
    return _digest("statement", "\n".join(s for s in lines if s and s.lstrip()[0] != "#"))


def _order(cell_ids: list[str]) -> str:
    return _digest("order", " ".join(cell_ids))


def _digest(kind: str, text: str) -> str:
    return hashlib.sha256(f"{kind} {text}".encode()).hexdigest()[:8]
