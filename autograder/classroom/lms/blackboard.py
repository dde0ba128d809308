"""Blackboard: the Grade Center's download, and the zip of an assignment's files."""

import re
from collections.abc import Mapping
from contextlib import suppress
from os.path import commonprefix

from autograder.classroom.archives import File
from autograder.classroom.lms.adapter import Download, GradeColumn, Lms, Row, Sender, Sheet
from autograder.classroom.lms.table import Table, cell
from autograder.classroom.people import Person
from autograder.errors import BadInput

_FILE = re.compile(
    r"(?P<whose>.+_.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?P<rest>[_.].+)"
)
_COLUMN = re.compile(
    r"(?P<name>.*?)\s*\[[^\]:]+:\s*(?P<maximum>[\d.,]+)[^\]]*\](?:\s*\|(?P<id>\d+))?"
)
_WAITING = re.compile(r"(?i)(?:needs (?:grading|marking)|in progress)\s*(?:\((.*)\))?")
_RECEIPT = ".txt"  # Blackboard's own, one an attempt
_PREVIEW = "_previewuser"


class Blackboard(Lms):
    name = "Blackboard"
    delimiters = ",\t"

    def read_sheet(self, table: Table, titles: Mapping[str, str]) -> Sheet | None:
        columns = [
            GradeColumn(index, found[0], found["maximum"], found["name"], found["id"] or "")
            for index, title in enumerate(table.header)
            if (found := _COLUMN.fullmatch(title.strip()))
        ]
        if not columns or len(table.header) < 2:
            return None
        login = table.titled(titles.get("login", ""), "Username")
        if login is None:
            raise BadInput("This Blackboard sheet has no 'Username'. Add --title login=TITLE.")
        first, last = table.titled("First Name"), table.titled("Last Name")
        number = table.titled(titles.get("id", ""), "Student ID")
        rows = [
            Row(
                Person.of(
                    f"{cell(cells, first)} {cell(cells, last)}",
                    {"login": cell(cells, login), "number": cell(cells, number)},
                ),
                cells,
                is_test=cell(cells, login).endswith(_PREVIEW),
            )
            for cells in table.body
            if cell(cells, login)
        ]
        return Sheet(self, table, rows, columns)

    def read_download(self, download: Download) -> dict[File, Sender] | None:
        named = {f: found for f in download.files if (found := _FILE.fullmatch(f.parts[-1]))}
        if not named:
            return None
        receipts = {file for file, found in named.items() if found["rest"] == _RECEIPT}
        names = dict(filter(None, (_name_on(file, named[file]["whose"]) for file in receipts)))
        # Every file's name starts with the assignment's, which may hold underscores as a login may.
        shared = commonprefix([found["whose"] for found in named.values()])  # noqa: RUF071
        title = shared.rpartition("_")[0]

        def sender(file: File) -> Sender:
            if not (found := named.get(file)):
                return Sender(doubt="is not named as Blackboard names files", label=file.name)
            whose = found["whose"]
            endings = [whose[gap.end() :] for gap in re.finditer("_", whose)]
            sure = (login for login in endings if login in names or download.names_of(login))
            login = next(sure, whose.removeprefix(f"{title}_") if title else endings[-1])
            return Sender(
                (Person.of(names.get(login, ""), {"login": login}),),
                time=f"{found['day']} {found['clock'].replace('-', ':')}",
                is_test=whose.endswith(_PREVIEW),
            )

        senders = {file: sender(file) for file in download.files}
        with_work = {senders[file] for file in senders if file not in receipts}
        return {f: s for f, s in senders.items() if f not in receipts or s not in with_work}

    def grade_in(self, cell: str) -> str:
        """`Needs Grading`, with any earlier attempt's grade in brackets."""
        return (found[1] or "") if (found := _WAITING.fullmatch(cell)) else cell


def _name_on(receipt: File, whose: str) -> tuple[str, str] | None:
    """It starts with `Name: Maya Putri (mputri)`."""
    with suppress(BadInput):
        found = re.match(r"[^:\n]+: (.*) \((\S+)\)", receipt.read().decode(errors="replace"))
        if found and whose.endswith(f"_{found[2]}"):
            return found[2], found[1]
    return None
