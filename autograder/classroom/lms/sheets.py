"""The LMS's own grade sheet: who is in the class, and where their grades go."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.classroom.lms.roster import Person
from autograder.classroom.lms.table import Table, number, readings
from autograder.errors import BadInput

_PARTICIPANT = re.compile(r"[^\d,;\t]+?(\d+)")  # "Participant 123", in any language
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_TIME = re.compile(r"(?=.*\d{4}).*\d[:.h]\s?\d\d.*")


@dataclass(frozen=True)
class Row:
    person: Person
    cells: list[str]  # the table's own row, so that a grade can be written into it
    handed_in: str = ""


@dataclass(frozen=True)
class GradeColumn:
    index: int
    title: str
    maximum: str  # as written; empty if the sheet does not say


@dataclass(frozen=True)
class Sheet:
    system: Literal["Canvas", "Moodle"]
    table: Table
    rows: list[Row]
    columns: list[GradeColumn]


def read_sheet(path: Path) -> Sheet:
    for table in readings(path):
        for start in range(min(len(table.rows), 10)):  # a title may have been typed above
            grid = _Grid(Table(table.rows[start:], table.delimiter, table.byte_order_mark))
            if sheet := _canvas(grid) or _moodle(grid):
                counts = Counter(row.person.key for row in sheet.rows)
                if twice := [row for row in sheet.rows if counts[row.person.key] > 1]:
                    raise BadInput(f"{path} lists {twice[0].person.name!r} twice.")
                if not sheet.rows:
                    raise BadInput(f"{path} lists no students.")
                return sheet
    raise BadInput(
        f"{path} is neither a Canvas gradebook export nor a Moodle grading worksheet: it has no "
        "columns Student and ID, and no Identifier like 'Participant 123'."
    )


class _Grid:
    """A table whose first row may be the header."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.header, *self.body = table.rows

    def titled(self, *titles: str) -> int | None:
        header = [_plain(title) for title in self.header]
        return next((header.index(_plain(t)) for t in titles if _plain(t) in header), None)

    def holding(self, rows: list[list[str]], test: Callable[[str], object]) -> list[int]:
        """The columns in which something is written, and all of it passes the test."""
        return [
            index
            for index in range(len(self.header))
            if (cells := {_cell(row, index) for row in rows} - {"", "-"}) and all(map(test, cells))
        ]


def _plain(title: str) -> str:
    return re.sub(r"[\s_]", "", title).casefold()


def _cell(row: list[str], index: int | None) -> str:
    return row[index].strip() if index is not None and index < len(row) else ""


def _canvas(grid: _Grid) -> Sheet | None:
    user, name = grid.titled("ID"), grid.titled("Student", "LastName")
    if user is None or name is None:
        return None
    first_name = grid.titled("FirstName")
    aliases = [user, grid.titled("SIS User ID"), grid.titled("SIS Login ID")]
    rows, maxima = [], []
    for cells in grid.body:
        if _plain(_cell(cells, name)) == _plain("Points Possible"):
            maxima = cells
        elif found := re.fullmatch(r"(\d+)(\.0+)?", _cell(cells, user)):
            last, _, first = _cell(cells, name).partition(",")
            full_name = f"{first or _cell(cells, first_name)} {last}".strip()
            known_as = tuple(_cell(cells, index) for index in aliases)
            rows.append(Row(Person("Canvas", found[1], full_name, aliases=known_as), cells))
        elif _cell(cells, user):
            problem = f"{_cell(cells, name)!r} has the ID {_cell(cells, user)!r}"
            raise BadInput(f"{problem}, which is not a Canvas id. Export the gradebook again.")
    columns = [
        GradeColumn(index, title.strip(), _cell(maxima, index))
        for index, title in enumerate(grid.header)
        # A total's title may end in a year, but where its maximum would be it has "(read only)".
        if re.search(r"\(\d+\)\s*$", title) and not _cell(maxima, index).startswith("(")
    ]
    return Sheet("Canvas", grid.table, rows, columns)


def _moodle(grid: _Grid) -> Sheet | None:
    """Its titles follow the site's language, so what is not English is known by its content."""
    first = grid.titled("Identifier") or 0
    found = [(c, m[1]) for c in grid.body if (m := _PARTICIPANT.fullmatch(_cell(c, first)))]
    body = [cells for cells, _ in found]
    maximum = grid.titled("Maximum Grade") or _constant_after_grades(grid, body)
    heads_participants = all(grid.header) and body[:1] == grid.body[:1] and maximum
    if grid.titled("Identifier") is None and not heads_participants:
        return None
    name = grid.titled("Full name")
    email = next(iter(grid.holding(body, _EMAIL.fullmatch)), None)
    times = [index for index in grid.holding(body, _TIME.fullmatch) if index > (maximum or 0)]
    # The time of grading comes later, and must not stand in when nobody has handed in.
    time = grid.titled("Last modified (submission)") or next(
        (index for index in times if index <= (maximum or 0) + 3), None
    )
    aliases = [email, grid.titled("ID number"), grid.titled("Username")]
    rows = [
        Row(
            Person(
                "Moodle",
                participant,
                _cell(cells, 1 if name is None else name),
                _cell(cells, email),
                tuple(_cell(cells, index) for index in aliases),
            ),
            cells,
            _cell(cells, time).strip("-"),
        )
        for cells, participant in found
    ]
    grade = grid.titled("Grade") or (maximum and maximum - 1)
    columns = (
        [GradeColumn(grade, _cell(grid.header, grade), _cell(body[0], maximum))]
        if grade and maximum and body
        else []
    )
    last = None if grid.titled("Identifier") is not None else len(grid.header) - 1
    grid.table.verbatim = grid.titled("Feedback comments") or last
    return Sheet("Moodle", grid.table, rows, columns)


def _constant_after_grades(grid: _Grid, body: list[list[str]]) -> int | None:
    """The maximum is the same number in every row, and stands right after the grades."""
    constant = [
        index
        for index in grid.holding(body, number)
        if len({_cell(row, index) for row in body}) == 1
        and all(not (grade := _cell(row, index - 1)) or number(grade) is not None for row in body)
    ]
    return max(constant, default=None)
