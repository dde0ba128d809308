"""Rebuilds a learner's notebook on its master, for every grading route.

What passed for the learner, run from top to bottom, must pass here. So their own statements all
stay, in their order. Each exercise gets one answer cell and, below it, one check cell.
"""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from autograder.language import _
from autograder.notebooks import own_numbers
from autograder.notebooks.cells import (
    CHECK_ID_PREFIX,
    DEMONSTRATION_TAG,
    Cell,
    Notebook,
    answer_id,
    check_id,
    grade_id,
    is_course_cell,
    is_demonstration,
    kind_of,
)
from autograder.notebooks.files import tidy_cell
from autograder.notebooks.statements import statements
from autograder.notebooks.work import Item, Part, Work


@dataclass(frozen=True)
class Repaired:
    notebook: Notebook
    notes: list[str]  # what had to be put right, for the instructor


def repair(submitted: Notebook, master: Notebook) -> Repaired:
    work = Work(submitted, master)
    cells = _with_own_numbers(_Assembly(work, master["cells"]).cells(), work.own_numbers)
    notes = [*_damage(work, master["cells"], submitted), *_notes_on_additions(work)]
    notebook = pickle.loads(pickle.dumps(master | {"cells": cells}))  # a deep copy, but quick
    return Repaired(notebook, list(dict.fromkeys(notes)))


def _with_own_numbers(cells: list[Cell], call: str | None) -> list[Cell]:
    """The call comes straight after the set-up. Without one, the numbers are the lesson's own."""
    cells = [cell for cell in cells if cell["id"] != own_numbers.CELL_ID]
    if call:
        place = next(n for n, cell in enumerate(cells, 1) if cell["cell_type"] == "code")
        cells.insert(place, tidy_cell({"id": own_numbers.CELL_ID, "source": call}))
    return cells


def has_work(notebook: Notebook, master: Notebook) -> bool:
    """Whether the learner has answered anything or added something of their own."""

    def is_work(part: Part) -> bool:
        if part.untouched:
            return False
        if part.items or part.is_the_courses:
            return any(item.role == "own" for item in part.items)
        return bool(part.cell["source"].strip())

    return any(map(is_work, Work(notebook, master).parts))


@dataclass
class _Piece:
    """Statements of one of the learner's cells that stay together."""

    part: Part
    items: list[Item]

    @property
    def answers(self) -> str | None:
        return next((item.answers for item in self.items if item.answers), None)


def _pieces(part: Part) -> Iterator[_Piece]:
    """A check stands alone, and no two answers share a piece."""
    items: list[Item] = []
    answered = 0  # how many of them lead up to an answer
    for item in part.items:
        if item.checks:
            yield from (_Piece(part, items), _Piece(part, [item]))
            items, answered = [], 0
        elif item.role != "spare":
            if item.answers and answered:
                yield _Piece(part, items[:answered])
                items = items[answered:]
            items.append(item)
            answered = len(items) if item.answers else answered
    yield _Piece(part, items)


class _Assembly:
    """Walks the learner's cells, letting the master's cells in around them."""

    def __init__(self, work: Work, master: list[Cell]) -> None:
        self._work, self._master = work, master
        self._layout: list[Cell | _Piece] = []
        self._items = items = [item for part in work.parts for item in part.items]
        self._unanswered = {item.answers for item in items if item.answers}
        placed = self._unanswered | {CHECK_ID_PREFIX + i.checks for i in items if i.checks}
        self._waiting = [c for c in master if c["id"] not in placed | work.responses.keys()]
        self._unanswered |= work.responses.keys()
        self._to_come = {n for i in items if i.role == "own" for n in i.statement.names.binds} & {
            name for cell in master if kind_of(cell) == "answer" for name in _binds(cell)
        }
        self._set_up = next(c["id"] for c in master if c["cell_type"] == "code")
        self._imported = {
            n for i in items if i.statement.is_import for n in i.statement.names.binds
        }
        self._learners: set[str] = set()  # the names that the learner was the last to bind
        self._masters: set[str] = set()  # and those that a cell of the master was
        self._suppliers: dict[str, list[Item]] = defaultdict(list)
        for part in work.parts:
            self._take(part)
        self._to_come.clear()
        self._admit_up_to(master[-1]["id"])

    def cells(self) -> list[Cell]:
        needed = self._needed()
        cells: list[Cell] = []
        for entry in self._layout:
            cell = self._cell(entry, needed) if isinstance(entry, _Piece) else entry
            if cell["id"] or cell["source"].strip():
                cells.append(cell | {"id": cell["id"] or f"added-{len(cells)}"})
        return cells

    def _take(self, part: Part) -> None:
        origin = part.origin or ""
        if self._work.responses.get(origin) is part:
            self._take_response(origin, part)
            return
        if part.is_the_courses and origin in self._work.places:
            self._admit_up_to(origin, part)
        elif origin in self._work.kinds and part.untouched:
            self._admit_up_to(origin)
        if not part.items and not part.is_the_courses and not part.untouched:
            self._layout.append(part.cell | {"id": "", "metadata": {}})
        for piece in _pieces(part):
            if not piece.items:
                continue
            if checked := piece.items[0].checks:
                self._admit_up_to(CHECK_ID_PREFIX + checked)
                self._layout.append(self._original(CHECK_ID_PREFIX + checked))
                continue
            self._admit_up_to(piece.answers or self._set_up)
            self._unanswered.discard(piece.answers or "")
            self._layout.append(piece)
            for item in piece.items:
                self._follow(item)

    def _take_response(self, cell_id: str, part: Part) -> None:
        self._admit_up_to(cell_id)
        self._unanswered.discard(cell_id)
        self._layout.append(self._original(cell_id) | {"source": part.cell["source"]})
        for item in part.items:
            self._follow(item)

    def _must_wait(self, cell: Cell) -> bool:
        """A check or a test comes after the answers that it looks at."""
        if kind_of(cell) != "test":
            return check_id(cell) in self._unanswered
        places = self._work.places
        uses = {name for found in statements(cell["source"]) for name in found.names.uses}
        return bool(uses & self._to_come - self._learners) or any(
            places[answer] < places[cell["id"]] for answer in self._unanswered
        )

    def _original(self, cell_id: str) -> Cell:
        return self._master[self._work.places[cell_id]]

    def _admit_up_to(self, last: str, part: Part | None = None) -> None:
        places = self._work.places
        for cell in list(takewhile(lambda cell: places[cell["id"]] <= places[last], self._waiting)):
            if self._must_wait(cell):
                continue
            self._waiting.remove(cell)
            if answer_id(cell):
                cell = _not_run(cell)  # the answer may come from `import *` or `exec`
            elif kind_of(cell) in ("answer", "manual"):
                cell = _not_run(cell) if _binds(cell) & self._learners else cell
            elif cell["cell_type"] == "code" and is_course_cell(cell):
                cell = self._course_code(cell, part if cell["id"] == last else None)
            self._layout.append(cell)

    def _course_code(self, cell: Cell, part: Part | None) -> Cell:
        if is_demonstration(cell):
            return cell
        binds = _binds(cell)
        if binds & self._learners and not (part and part.untouched):
            return _not_run(cell)
        if part or cell["id"] == self._set_up:  # elsewhere, what it needs may not be there yet
            self._masters |= binds
            self._learners -= binds
        return cell

    def _follow(self, item: Item) -> None:
        names = item.statement.names
        if item.role != "course":
            self._learners |= names.binds
            self._masters -= self._masters if "*" in names.binds else names.binds
        elif names.binds.isdisjoint(self._work.names.values()):
            supplied = (names.binds | (names.alters - self._imported)) - self._masters
            for name in supplied.difference(self._work.names.values()):
                self._suppliers[name].append(item)

    def _needed(self) -> set[Item]:
        """Demonstrations are slow, so only the statements that the learner's code relies on run."""
        wanted: list[str] = []
        for part in self._work.parts:
            own = [item.statement for item in part.items if item.role == "own"]
            defined = {name for found in own if found.is_definition for name in found.names.binds}
            wanted += [name for found in own for name in found.names.uses - defined]
        for test in (cell for cell in self._master if kind_of(cell) == "test"):
            wanted += [name for found in statements(test["source"]) for name in found.names.uses]
        needed = {item for item in self._items if item.role != "course"}
        while wanted:
            for item in self._suppliers.pop(wanted.pop(), []):
                needed.add(item)
                wanted += item.statement.names.uses
        return needed

    def _cell(self, piece: _Piece, needed: set[Item]) -> Cell:
        part, items = piece.part, [item for item in piece.items if item in needed]
        source = part.cell["source"]
        if len(items) < len(part.items):
            source = "\n".join(item.statement.text.rstrip() for item in items).lstrip("\n")
        if not piece.answers:
            return part.cell | {"id": "", "metadata": {}, "source": source}
        original = self._original(piece.answers)
        is_blank = part.untouched and part.origin == piece.answers  # in whichever edition
        return original if is_blank else original | {"source": source}


def _binds(cell: Cell) -> set[str]:
    found = statements(cell["source"]) if cell["cell_type"] == "code" else ()
    return {name for statement in found for name in statement.names.binds}


def _not_run(cell: Cell) -> Cell:
    return cell | {"metadata": cell["metadata"] | {"tags": [DEMONSTRATION_TAG]}}


def _notes_on_additions(work: Work) -> Iterator[str]:
    """On the cells that only a class's handout has."""
    for name, kind in work.kinds.items():
        parts = [part for part in work.parts if part.origin == name]
        if not parts:
            yield _(t"restored the cell {name}, which was missing")
        elif kind in ("test", "task") and not all(part.untouched for part in parts):
            yield _(t"restored the cell {name}, which was edited")
    if own_numbers.CELL_ID in work.places and not work.own_numbers:
        yield _("used the lesson's own numbers, because no cell calls `own_numbers`")


def _damage(work: Work, master: list[Cell], submitted: Notebook) -> list[str]:
    notes = []
    homes = {
        item.answers or CHECK_ID_PREFIX + str(item.checks): part
        for part in work.parts
        for item in part.items
        if item.answers or item.checks
    }
    for original in master:
        exercise_id = answer_id(original) or check_id(original)
        if not exercise_id:
            continue
        copies = [match.cell for match in work.matches if match.origin == original["id"]]
        home, is_answer, count = homes.get(original["id"]), answer_id(original), len(copies)
        if not copies and not home:
            notes.append(
                _(t"restored the answer to {exercise_id}, which was missing")
                if is_answer
                else _(t"restored the check of {exercise_id}, which was missing")
            )
        elif count > 1:
            notes.append(
                _(t"resolved {count} cells for the answer to {exercise_id}")
                if is_answer
                else _(t"resolved {count} cells for the check of {exercise_id}")
            )
        elif home and home.origin != original["id"] and (copies or home.origin):
            notes.append(
                _(t"found the answer to {exercise_id} in another cell")
                if is_answer
                else _(t"found the check of {exercise_id} in another cell")
            )
        elif not copies or grade_id(copies[0]) != grade_id(original):
            notes.append(_("recognised cells that had lost their metadata"))
        elif copies[0]["metadata"].get("tags") or copies[0]["cell_type"] != "code":
            notes.append(
                _(t"reset the tags and type of the answer to {exercise_id}")
                if is_answer
                else _(t"reset the tags and type of the check of {exercise_id}")
            )
        elif not is_answer and copies[0]["source"].split() != original["source"].split():
            notes.append(_(t"restored the check of {exercise_id}, which was edited"))
        elif not is_answer and not home:
            notes.append(_("put each check back after its answer"))
    if any(i.role == "own" for part in work.parts if part.is_the_courses for i in part.items):
        notes.append(_("kept code that was typed into a course cell"))
    kernel = submitted["metadata"].get("kernelspec")
    if isinstance(kernel, dict) and kernel.get("name") != "python3":
        notes.append(_("reset the kernel"))
    return notes
