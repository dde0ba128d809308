"""A file of grades, and who has none in it."""

from dataclasses import dataclass, field
from functools import cached_property

from autograder.classroom.lms.adapter import Row, Sheet
from autograder.classroom.lms.table import Table
from autograder.classroom.term.grades import StudentGrade
from autograder.classroom.term.matching import Matching, without_shared
from autograder.classroom.term.roster import Roster, Unplaced
from autograder.course import Lesson


@dataclass
class Export:
    table: Table
    lessons: list[Lesson]
    file_name: str
    zero_unusable: bool
    waiting: list[Unplaced]
    column: str = ""  # where the grades went, in words
    filled: int = 0
    missing: list[str] = field(default_factory=list)
    excused: list[str] = field(default_factory=list)
    # Each of the rest needs the instructor.
    ungraded: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)  # graded, but with no row in the sheet
    withheld: list[str] = field(default_factory=list)  # a sentence each

    @property
    def is_complete(self) -> bool:
        return not self.waiting and not any(
            [self.ungraded, self.unreadable, self.drafts, self.unlisted, self.withheld]
        )

    @cached_property
    def _candidates(self) -> dict[tuple[str, str], str]:
        return {
            (s, x): each.file for each in self.waiting for s in each.students for x in each.lessons
        }

    def may_own(self, grade: StudentGrade) -> str:
        """An unplaced file that may be their work on a lesson for which they have none."""
        missing = (x.lesson.name for x in grade.lessons if x.state == "missing")
        return next(filter(None, (self._candidates.get((grade.student, x)) for x in missing)), "")

    def score_of(self, grade: StudentGrade) -> float | None:
        """The score to write. Whoever has none is listed."""
        if grade.status == "excused":
            self.excused.append(grade.student)
        elif file := self.may_own(grade):
            self.withheld.append(f"No grade for {grade.student}: {file} may be theirs.")
        elif undated := [x for x in grade.lessons if x.state == "time_unknown"]:
            self.withheld.append(f"No grade for {grade.student}. {undated[0].problem}")
        elif grade.status == "pending":
            pending = next(lesson for lesson in grade.lessons if lesson.state == "pending")
            self.withheld.append(f"The grade of {grade.student} is pending. {pending.problem}")
        elif grade.report.total is None:
            self.ungraded.append(grade.student)
        elif grade.score is None and not self.zero_unusable:
            is_draft = any(lesson.state == "draft" for lesson in grade.lessons)
            (self.drafts if is_draft else self.unreadable).append(grade.student)
        else:
            return grade.report.total
        return None


def students_of(roster: Roster, sheet: Sheet) -> list[tuple[Row, str | None]]:
    """Each real student's row, and who they are if the course knows them."""
    rows = [row for row in sheet.rows if not row.is_test]
    people = without_shared([row.person for row in rows])
    students = Matching(roster, people, is_sheet=True).students
    return [(row, students.get(person)) for row, person in zip(rows, people, strict=True)]
