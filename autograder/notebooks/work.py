"""Finds the learner's work in a notebook, statement by statement, whatever cell holds it."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.notebooks.cells import (
    COURSE_ID_PREFIX,
    HANDOUT_CALL,
    Cell,
    Notebook,
    answer_id,
    defined_name,
    is_demonstration,
    kind_of,
)
from autograder.notebooks.editions import Editions
from autograder.notebooks.files import tidy_cell
from autograder.notebooks.matching import Match, match_cells
from autograder.notebooks.own_numbers import without_calls
from autograder.notebooks.rejoining import rejoined
from autograder.notebooks.statements import Statement, parses, statements

Role = Literal["own", "course", "stub", "check", "spare"]


@dataclass(eq=False)
class Item:
    """A statement of the notebook, and whose it is."""

    statement: Statement
    role: Role
    answers: str | None = None  # the exercise whose one answer cell will hold it
    checks: str | None = None  # the exercise whose one check cell will stand for it


@dataclass(eq=False)
class Part:
    """A cell of the notebook."""

    cell: Cell
    origin: str | None
    untouched: bool
    items: list[Item] = field(default_factory=list)

    @property
    def is_the_courses(self) -> bool:
        return (self.origin or "").startswith(COURSE_ID_PREFIX)


class Work:
    def __init__(self, submitted: Notebook, master: Notebook) -> None:
        self._editions = Editions(master)
        self.places = {cell["id"]: place for place, cell in enumerate(master["cells"])}
        self.names = {c["id"]: defined_name(c) for c in master["cells"] if answer_id(c)}
        self.kinds = {c["id"]: kind for c in master["cells"] if (kind := kind_of(c))}
        cells = [tidy_cell(cell) for cell in submitted["cells"]]
        cells, self.own_numbers = without_calls(cells)
        self.matches = match_cells(cells, master, self._editions)
        matches = rejoined(self._with_text_answers(self.matches), set(self.names.values()))
        self.parts = [self._part(match) for match in matches]
        for exercise_id in self.names:
            self._choose(exercise_id)
        self.responses = {
            cell_id: part
            for cell_id, kind in self.kinds.items()
            if kind in ("answer", "manual") and (part := self._response(cell_id))
        }

    def _response(self, cell_id: str) -> Part | None:
        """What the learner wrote in an instructor's answer cell: of several copies, the last."""
        written = [part for part in self.parts if part.origin == cell_id and not part.untouched]
        if not written or any(item.answers or item.checks for item in written[-1].items):
            return None
        return written[-1]

    def _with_text_answers(self, matches: list[Match]) -> list[Match]:
        """A raw or Markdown cell is taken as code only if no code answers its exercise."""
        code = [match.cell["source"] for match in matches if match.cell["cell_type"] == "code"]
        written = {
            name
            for source in code
            for statement in statements(source)
            if self._role(statement, in_course_cell=False) == "own"
            for name in statement.names.binds
        }
        missing = {found: name for found, name in self.names.items() if name not in written}

        def is_answer(match: Match) -> bool:
            source = match.cell["source"]
            if match.cell["cell_type"] == "code":
                return False
            if match.origin in missing:
                return True
            named = {name for name in missing.values() if name in source}
            if not named or self._editions.has_text(match.origin or "", source):
                return False
            return parses(source) and any(s.names.binds & named for s in statements(source))

        return [
            Match(tidy_cell(m.cell | {"cell_type": "code"}), m.origin) if is_answer(m) else m
            for m in matches
        ]

    def _part(self, match: Match) -> Part:
        cell, origin = match.cell, match.origin
        part = Part(cell, origin, self._editions.has_text(origin or "", cell["source"]))
        is_spent = part.untouched and not (part.is_the_courses or origin in self.places)
        if cell["cell_type"] != "code" or is_spent or (part.untouched and origin in self.kinds):
            return part
        in_course_cell = part.is_the_courses or (origin is None and is_demonstration(cell))
        for statement in statements(cell["source"]):
            is_intact = part.is_the_courses and part.untouched
            role = "course" if is_intact else self._role(statement, in_course_cell)
            is_test = self.kinds.get(origin or "") == "test"
            if not (is_test and self._editions.has_statement(str(origin), statement)):
                part.items.append(Item(statement, role))
        return part

    def _role(self, statement: Statement, in_course_cell: bool) -> Role:
        if statement.checks in self.names:
            return "check"
        for exercise_id, name in self.names.items():
            if name in statement.names.binds and self._editions.has_statement(
                exercise_id, statement
            ):
                return "stub"
        if in_course_cell and (
            HANDOUT_CALL in statement.code or self._editions.any_course_cell_has(statement)
        ):
            return "course"
        return "own"

    def _choose(self, exercise_id: str) -> None:
        """Mark the statements that become this exercise's answer cell and its check cell."""
        name = self.names[exercise_id]
        items = [(part, item) for part in self.parts for item in part.items]

        def find(role: Role) -> list[int]:
            return [
                index
                for index, (_, item) in enumerate(items)
                if item.role == role
                and (name in item.statement.names.binds or item.statement.checks == exercise_id)
            ]

        written, stubs, checks = find("own"), find("stub"), find("check")
        if written:
            builds_on_stub = name in items[written[0]][1].statement.names.uses
            spare = [index for index in stubs if index > written[0] or not builds_on_stub]
        else:
            spare = stubs[1:]
            in_its_cell = [
                index
                for index, (part, item) in enumerate(items)
                if part.origin == exercise_id
                and item.role == "own"
                and item.statement.names.binds.isdisjoint(self.names.values())
            ]
            written = stubs[:1] or in_its_cell[:1]
        if not written:
            spare += checks[:-1]
        else:
            if not stubs or stubs[0] in spare:  # such a check had no answer to look at
                spare += [index for index in checks if index < written[0]]
            checks = [index for index in checks if index > written[0]]
            end = checks[-1] if checks else self._end_of_section(exercise_id, items, written[0])
            in_time = [index for index in written if index < end]
            chosen = max(in_time, key=lambda index: (_rank(items[index][1].statement), index))
            items[chosen][1].answers = exercise_id
            checks = [index for index in checks if index > in_time[-1]][:1]
        if checks:
            items[checks[-1]][1].checks = exercise_id
        for index in spare:
            items[index][1].role = "spare"

    def _end_of_section(self, exercise_id: str, items: list[tuple[Part, Item]], start: int) -> int:
        """Where the lesson moves on from this exercise, in a notebook that lacks its check."""
        later = (
            index
            for index, (part, _) in enumerate(items)
            if index > start
            and part is not items[start][0]
            and self.places.get(part.origin or "", 0) > self.places[exercise_id] + 1
        )
        return next(later, len(items))


def _rank(statement: Statement) -> tuple[bool, bool]:
    """A marker wants to read `class A: ...`, not `A = wrap(A)` or a copy that does not parse."""
    return statement.is_definition, statement.kind is not None
