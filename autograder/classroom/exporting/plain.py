"""Scores as plain CSV, for any LMS or none."""

from collections.abc import Sequence

from autograder.classroom.exporting.export import Export, students_of
from autograder.classroom.folder import label
from autograder.classroom.lms.adapter import Sheet
from autograder.classroom.lms.table import Table
from autograder.classroom.term.grades import require_work, student_grades
from autograder.classroom.term.opening import Term
from autograder.course import Lesson
from autograder.reporting.wording import figure

_HEADER = ["student", "name", "email", "score", "passed", "late_penalty", "status"]


def plain_table(
    term: Term, chosen: Sequence[Lesson], roster: Sheet | None, *, zero_unusable: bool
) -> Export:
    """With the instructor's roster, a last column has each student's id as it is written there."""
    lessons = term.classroom.assigned(chosen or term.classroom.so_far())
    require_work(term, lessons)
    ids = {student: row.id for row, student in students_of(term.roster, roster)} if roster else {}
    table = Table([*_HEADER, *(lesson.name for lesson in lessons), *["id"] * bool(roster)], [])
    waiting = term.roster.waiting([lesson.name for lesson in lessons])
    export = Export(table, lessons, f"scores-{label(lessons)}.csv", zero_unusable, waiting)
    for grade in student_grades(term, lessons):
        score, report = export.score_of(grade), grade.report
        passed = "" if score is None else "yes" if report.score.passed else "no"
        alone = [
            None
            if lesson.state == "excused"
            or (lesson.state == "missing" and score is None)
            or (lesson.is_held_back and not zero_unusable)
            else grade.over([lesson]).total
            for lesson in grade.lessons
        ]
        email = term.roster.students[grade.student].email
        row = [grade.student, grade.name, email, _figure(score), passed]
        row += [figure(report.late_penalty), grade.status, *map(_figure, alone)]
        table.body.append(row + [ids.get(grade.student, "")] * bool(roster))
        export.filled += score is not None
        export.missing += [grade.student] * (grade.status == "missing")
    return export


def _figure(score: float | None) -> str:
    return "" if score is None else figure(score)
