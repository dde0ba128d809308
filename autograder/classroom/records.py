"""Each student's name, standings and score, for the exports and the pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap

from autograder.classroom.folder import COLLECT_FIRST, Classroom
from autograder.classroom.grading.results import Standing, standings
from autograder.classroom.lms.roster import Roster
from autograder.classroom.scoring import StudentReport, student_report
from autograder.course import Lesson
from autograder.errors import BadInput


@dataclass(frozen=True)
class StudentRecord:
    student: str
    name: str
    standings: list[Standing]
    report: StudentReport

    @property
    def missing(self) -> bool:
        return all(standing.state == "missing" for standing in self.standings)

    @property
    def status(self) -> str:
        if self.report.total is None:
            return "not graded"
        if any(standing.state == "unreadable" for standing in self.standings):
            return "unreadable"
        return "missing" if self.missing else "graded"


def records(classroom: Classroom, lessons: Sequence[Lesson]) -> Iterator[StudentRecord]:
    """Refuses at once if nobody has work, or a forgotten `collect` would give everyone zero."""
    if not any(lesson in lessons for lesson in classroom.begun()):
        numbers = ", ".join(lesson.number for lesson in lessons)
        raise BadInput(f"No work is in submitted/ for lessons {numbers}. {COLLECT_FIRST}")
    roster = Roster.of(classroom)

    def record(student: str, found: list[Standing]) -> StudentRecord:
        report = student_report(classroom, student, [standing.graded for standing in found])
        return StudentRecord(student, roster.name_of(student), found, report)

    return starmap(record, standings(classroom, lessons))
