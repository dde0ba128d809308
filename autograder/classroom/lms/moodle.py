"""Moodle: an assignment's offline grading worksheet, and the zip of all its submissions."""

import re
from collections.abc import Mapping
from dataclasses import replace

from autograder.classroom.archives import File
from autograder.classroom.lms.adapter import Download, GradeColumn, Lms, Row, Sender, Sheet
from autograder.classroom.lms.moodle_columns import NO, PARTICIPANT, find_columns
from autograder.classroom.lms.table import Table, cell
from autograder.classroom.lms.times import CLOCK
from autograder.classroom.people import Person, words
from autograder.errors import BadInput

_FOLDER = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_.*")
_ANONYMOUS = {"participant", "peserta", "participante", "partecipante", "deelnemer", "teilnehmerin"}


class Moodle(Lms):
    name = "Moodle"
    delimiters = ",;"
    skips_extra_credit = True
    sheet_is_one_assignment = True

    def read_sheet(self, table: Table, titles: Mapping[str, str]) -> Sheet | None:
        columns = find_columns(table, titles)
        if columns is None:
            return None
        found = [_row(cells, columns) for cells in table.body]
        rows = [row for row in found if row]
        maxima = {cell(row.cells, columns.get("maximum")) for row in rows} - {""}
        grade = columns["grade"]
        maximum = maxima.pop() if len(maxima) == 1 else ""
        table.verbatim = columns.get("feedback")
        return Sheet(self, table, rows, [GradeColumn(grade, table.header[grade].strip(), maximum)])

    def read_download(self, download: Download) -> dict[File, Sender] | None:
        folders = {
            file: next(filter(None, map(_FOLDER.fullmatch, file.parts)), None)
            for file in download.files
        }
        if not any(found and not file.refusal for file, found in folders.items()):
            return None
        worksheet = _Worksheet(download.rows(self))
        unnamed = "is not named as Moodle names files"
        return {
            file: worksheet.sender(found) if found else Sender(doubt=unnamed, label=file.name)
            for file, found in folders.items()
        }


def _row(cells: list[str], columns: dict[str, int]) -> Row | None:
    def text(role: str) -> str:
        return cell(cells, columns.get(role))

    participant = PARTICIPANT.fullmatch(text("identifier"))
    if not participant:
        if text("status") and text("maximum"):
            raise BadInput(f"{text('identifier')!r} is not an identifier like 'Participant 123'.")
        return None  # a note or a total, typed beneath
    # Whoever may see through anonymous marking gets "Participant 11 (Maya Putri)".
    name = re.sub(rf"^\D+{participant['number']}(?: \((.*)\))?$", r"\1", text("name"))
    person = Person.of(
        name,
        {
            "moodle": participant["number"],
            "number": text("id"),
            "login": text("login"),
            "email": text("email"),
        },
    )
    # In each language, a draft's status is the one with a bracket, and only an extension has a year.
    state, *remarks = text("status").split(" - ")
    dated = [remark for remark in remarks if re.search(r"\d{4}", remark) and CLOCK.search(remark)]
    extension = re.sub(r"^\D*?[:\uff1a]\s*", "", dated[-1]).strip("- ") if dated else ""
    return Row(
        person,
        cells,
        group=text("group"),
        time=text("submitted").strip("-"),
        due=extension or text("due").strip("-"),
        draft=bool(re.search(r"(?i)[(\uff08]|^draft?$", state.strip())),
        locked=text("locked").casefold() in NO,
    )


class _Worksheet:
    def __init__(self, rows: list[Row]) -> None:
        self._rows = {row.person.value("moodle"): row for row in rows}
        self._groups: dict[str, list[Row]] = {}
        for row in rows:
            if row.group:
                self._groups.setdefault(_squashed(row.group), []).append(row)

    def sender(self, folder: re.Match[str]) -> Sender:
        """A group's folder bears the group's own number, which may also be a participant's."""
        name, number = folder["name"].replace("_", " "), folder["number"] or ""
        # Moodle finds the number after the first underscore.
        feedback_name = f"{name}_{number}_assignsubmission_file_feedback.html"
        sender = Sender(label=f"{name}_{number}", time="", feedback_name=feedback_name)
        is_anonymous, row = _squashed(name) in _ANONYMOUS, self._rows.get(number)
        if members := self._groups.get(_squashed(name)):
            if len({member.group for member in members}) > 1:
                return replace(sender, doubt="bears a name that several groups have")
            return replace(_filled(sender, members), group=members[0].group)
        if not self._rows and number:
            person = Person.of("" if is_anonymous else name, {"moodle": number})
            return replace(sender, people=(person,))
        if row and (is_anonymous or row.person.is_anonymous or _may_be(name, row.person.name)):
            return _filled(sender, [row])
        return replace(sender, doubt="matches no student or group of this assignment's worksheet")


def _filled(sender: Sender, rows: list[Row]) -> Sender:
    time = next((row.time for row in rows if row.time), "")
    draft = all(row.draft for row in rows)
    return replace(sender, people=tuple(row.person for row in rows), time=time, draft=draft)


def _squashed(name: str) -> str:
    """Moodle leaves some signs out of a file's name."""
    return "".join(words(name))


def _may_be(label: str, name: str) -> bool:
    """A site may add a login to the name, and saving a sheet may garble its accents."""
    shared = set(words(label)) & set(words(name))
    return not name or not name.isascii() or "?" in name or bool(shared)
