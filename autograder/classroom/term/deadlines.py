"""Each student's own deadline. Only the LMS's time or flag makes work late, never a file's date."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from autograder.classroom.folder import TIMESTAMP_FILE
from autograder.classroom.settings import Settings
from autograder.classroom.term.roster import Roster
from autograder.course import Lesson
from autograder.errors import BadInput


@dataclass(frozen=True)
class Deadline:
    time: datetime | None
    is_extended: bool = False  # by `extend`
    may_be_later: bool = False  # the LMS gives this student a date that could not be read

    @classmethod
    def of(cls, settings: Settings, roster: Roster, student: str, lesson: Lesson) -> Self:
        """The LMS's date for them, or else the course's. With `extend`, the later of the two."""
        own = roster.students[student].deadlines
        common, theirs = settings.due.get(lesson.name), own.get(lesson.name)
        days = settings.extensions.get(student, {}).get(lesson.name, 0)
        if days and (start := common or theirs):
            return cls(max(start + timedelta(days=days), theirs or start), is_extended=True)
        return cls(theirs or common, bool(days), lesson.name in own and not theirs)

    def days_late(self, time: datetime | None, *, unknown: bool, flagged: bool) -> int | None:
        """Days begun, or None if that cannot be told. A flag with no time counts as one."""
        if self.time and time:
            days = days_begun(time - self.time)
            return None if days and self.may_be_later else days
        if (unknown and self.time) or (self.may_be_later and (time or unknown)):
            return None
        return int(flagged and not self.is_extended)


def days_begun(overdue: timedelta) -> int:
    return max(0, math.ceil(overdue / timedelta(days=1)))


def time_in(folder: Path) -> datetime | None:
    """From nbgrader's timestamp.txt, which its own exchange and our `collect` both write."""
    path = folder / TIMESTAMP_FILE
    if not path.is_file():
        return None
    from nbgrader.utils import parse_utc

    try:
        moment: datetime = parse_utc(path.read_text(encoding="utf-8-sig").strip())
    except (ValueError, OverflowError) as error:
        raise BadInput(f"{path} does not hold a time.") from error
    return moment.replace(tzinfo=UTC)


def timestamp(time: datetime) -> str:
    return f"{time.astimezone(UTC).replace(tzinfo=None)} UTC"
