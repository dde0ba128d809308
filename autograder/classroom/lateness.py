"""How late a submission is. Only the LMS's own time or flag counts, never a file's date."""

import math
from datetime import UTC, datetime, timedelta
from pathlib import Path

from autograder.classroom.folder import TIMESTAMP_FILE, Classroom
from autograder.classroom.settings import Record
from autograder.course import Lesson
from autograder.errors import BadInput

RECEIPT_FILE = "receipt.json"


class Receipt(Record):
    """What the LMS's download said of a submission. Kept beside the notebook."""

    file: str
    sender: str = ""
    flagged_late: bool = False
    attempt: int | None = None  # Canvas's attachment id, which grows with each upload
    digest: str = ""  # of the download's file, even if another has since been placed by hand
    feedback_name: str = ""  # of a file that the LMS will return to this student


def receipt_in(folder: Path) -> Receipt | None:
    return Receipt.load(folder / RECEIPT_FILE) if (folder / RECEIPT_FILE).is_file() else None


def time_handed_in(folder: Path) -> datetime | None:
    """nbgrader's timestamp.txt, which its own exchange and our `collect` both write."""
    path = folder / TIMESTAMP_FILE
    if not (path.is_file() and (text := path.read_text(encoding="utf-8-sig").strip())):
        return None
    from nbgrader.utils import parse_utc

    try:
        moment: datetime = parse_utc(text)
    except (ValueError, OverflowError) as error:
        raise BadInput(f"{path} does not hold a time.") from error
    return moment.replace(tzinfo=UTC)


def days_begun(overdue: timedelta, extension: float = 0) -> int:
    return max(0, math.ceil(overdue / timedelta(days=1) - extension))


def days_late(classroom: Classroom, student: str, lesson: Lesson) -> int:
    """Days begun since the student's own deadline. A flag with no time counts as one."""
    folder = classroom.submitted(student, lesson)
    extension = classroom.settings.extensions.get(student, {}).get(lesson.name, 0)
    due = classroom.settings.due.get(lesson.name)
    if due and (handed_in := time_handed_in(folder)):
        return days_begun(handed_in - due, extension)
    receipt = receipt_in(folder)
    return int(bool(receipt and receipt.flagged_late and not extension))


def grant_extension(classroom: Classroom, student: str, lessons: list[Lesson], days: float) -> None:
    granted = classroom.settings.extensions.setdefault(student, {})
    granted.update({lesson.name: days for lesson in lessons})
    classroom.save()
