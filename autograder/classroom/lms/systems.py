"""Finds the LMS that a sheet or a download came from."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from autograder.classroom.archives import File
from autograder.classroom.lms.adapter import Download, Lms, Sender, Sheet
from autograder.classroom.lms.blackboard import Blackboard
from autograder.classroom.lms.brightspace import Brightspace
from autograder.classroom.lms.canvas import Canvas
from autograder.classroom.lms.moodle import Moodle
from autograder.classroom.lms.plain import Plain
from autograder.classroom.lms.table import readings
from autograder.errors import BadInput

PLAIN = Plain()
_SYSTEMS: list[Lms] = [Moodle(), Blackboard(), Brightspace(), Canvas()]  # the most distinct first


def read_sheet(path: Path, titles: Mapping[str, str]) -> Sheet:
    tables = list(readings(path))
    for lms in (*_SYSTEMS, PLAIN):
        for table in tables:
            if sheet := lms.read_sheet(table, titles):
                return _checked(sheet, path)
    raise BadInput(
        f"{path} is not a grade sheet of {', '.join(lms.name for lms in _SYSTEMS)}, nor a roster "
        "with columns name, email and id. If its titles differ, add such as --title id=Matricule."
    )


def _checked(sheet: Sheet, path: Path) -> Sheet:
    if not sheet.rows:
        raise BadInput(f"{path} lists no students.")
    counts = Counter(row.person.identities[:1] or row.person.name for row in sheet.rows)
    for person in (row.person for row in sheet.rows):
        if counts[person.identities[:1] or person.name] > 1:
            raise BadInput(f"{path} lists {person.name or person.identities[0].value!r} twice.")
    return sheet


def read_download(download: Download) -> tuple[Lms, dict[File, Sender]]:
    """One download comes from one system, so its files decide together how they are read."""
    for lms in _SYSTEMS:
        if (senders := lms.read_download(download)) is not None:
            return lms, senders
    return PLAIN, PLAIN.read_download(download)
