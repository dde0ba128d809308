"""Each student's name, standings and score, for the exports and the pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap

from autograder.classroom.course import COLLECT_FIRST, Course
from autograder.classroom.grading.results import Standing, standings
from autograder.classroom.lms.roster import Roster
from autograder.classroom.scoring import StudentReport, student_report
from memorylab.errors import BadInput
from memorylab.notebooks.lessons import Lesson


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


def records(course: Course, lessons: Sequence[Lesson]) -> Iterator[StudentRecord]:
    """Refuses at once if nobody has work, or a forgotten `collect` would give everyone zero."""
    if not any(lesson in lessons for lesson in course.begun()):
        numbers = ", ".join(lesson.number for lesson in lessons)
        raise BadInput(f"No work is in submitted/ for lessons {numbers}. {COLLECT_FIRST}")
    roster = Roster.of(course)

    def record(student: str, found: list[Standing]) -> StudentRecord:
        report = student_report(course, student, [standing.graded for standing in found])
        return StudentRecord(student, roster.name_of(student), found, report)

    return starmap(record, standings(course, lessons))
