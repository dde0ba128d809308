"""Each student's name, standings and score, for the exports and the pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.classroom.course import Course
from autograder.classroom.grading.results import Standing, standings
from autograder.classroom.lms.roster import Roster
from autograder.classroom.scoring import StudentReport, student_report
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
    roster = Roster.of(course)
    for student, found in standings(course, lessons):
        report = student_report(course, student, [standing.graded for standing in found])
        yield StudentRecord(student, roster.name_of(student), found, report)
