"""Brightspace: the export of Grades, and the zip of an assignment's submissions."""

import re
from collections.abc import Mapping

from autograder.classroom.archives import File
from autograder.classroom.lms.adapter import Download, GradeColumn, Lms, Row, Sender, Sheet
from autograder.classroom.lms.table import Table, cell
from autograder.classroom.people import Person, given_name_first

# A folder, or on some sites the start of the file's own name.
_SUBMISSION = re.compile(
    r"(?P<first>\d+)(?:-(?P<second>\d+))? - (?P<name>.+?) ?- (?P<time>[^-]*\d{4}.*?)(?: - .+)?"
)
_COLUMN = re.compile(
    r"(?i)(?P<name>.*?) Points Grade(?:\s*<.*?Max ?Points:(?P<maximum>[\d.,]+).*)?"
)
_INDEX = ("index.html", "index.htm")


class Brightspace(Lms):
    name = "Brightspace"

    def read_sheet(self, table: Table, titles: Mapping[str, str]) -> Sheet | None:
        number, login = table.titled("OrgDefinedId"), table.titled("Username")
        columns = [
            GradeColumn(index, found[0], found["maximum"] or "", found["name"])
            for index, title in enumerate(table.header)
            if (found := _COLUMN.fullmatch(title.strip()))
        ]
        end = table.titled("End-of-Line Indicator")
        if not (columns or end is not None) or (number, login) == (None, None):
            return None
        first, last, email = (table.titled(title) for title in ("First Name", "Last Name", "Email"))
        # A note or a total that was typed beneath has no end-of-line mark.
        body = [cells for cells in table.body if cell(cells, end) == "#"] or table.body
        people = (
            Person.of(
                f"{cell(cells, first)} {cell(cells, last)}",
                {
                    "number": cell(cells, number).removeprefix("#"),
                    "login": cell(cells, login).removeprefix("#"),
                    "email": cell(cells, email),
                },
            )
            for cells in body
        )
        rows = [Row(p, cells) for p, cells in zip(people, body, strict=True) if p.identities]
        return Sheet(self, table, rows, columns)

    def read_download(self, download: Download) -> dict[File, Sender] | None:
        folders = {
            file: next(filter(None, map(_SUBMISSION.fullmatch, file.parts)), None)
            for file in download.files
        }
        named = [found for found in folders.values() if found]
        if not named:
            return None
        # One number is the assignment's, and so the same for everybody.
        firsts, seconds = ({found[place] for found in named} for place in ("first", "second"))
        theirs = "second" if len(firsts) == 1 < len(seconds) and None not in seconds else "first"
        rows = {row.person.value("number"): row.person for row in download.rows(self)}

        def sender(found: re.Match[str]) -> Sender:
            person = Person.of(given_name_first(found["name"]), {"brightspace": found[theirs]})
            listed = rows.get(person.value("brightspace"))
            if listed and listed.name in ("", person.name):  # the site uses the school's number
                person = Person(person.name, listed.identities + person.identities)
            time = re.sub(
                r"(?<= )(\d\d?)_?(\d\d)(?=\s*(?:[AaPp]\.?[Mm]\.?)?$)", r"\1:\2", found["time"]
            )
            return Sender((person,), time=time)

        unnamed = "is not named as Brightspace names files"
        return {
            file: sender(found) if found else Sender(doubt=unnamed, label=file.name)
            for file, found in folders.items()
            if found or file.parts[-1].lower() not in _INDEX
        }
