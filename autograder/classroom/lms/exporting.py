"""`class export`: a plain table of scores, or the instructor's own sheet filled in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.folder import Classroom, label
from autograder.classroom.lms.roster import Roster
from autograder.classroom.lms.scope import lessons_of_assignment
from autograder.classroom.lms.sheets import GradeColumn, Sheet, read_sheet
from autograder.classroom.lms.table import Table, number
from autograder.classroom.records import records
from autograder.classroom.scoring import student_report
from autograder.course import Lesson
from autograder.errors import BadInput
from autograder.reporting.wording import figure

_EXCUSED = ("EX", "N/A")  # Canvas's marks for a student to whom the assignment does not apply


@dataclass
class Export:
    table: Table
    lessons: list[Lesson]
    file_name: str
    column: str = ""  # where the grades went, in words
    filled: int = 0
    blank: list[str] = field(default_factory=list)  # the grader still owes them a grade
    missing: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)  # graded, but with no row in the sheet


def plain_table(classroom: Classroom, chosen: Sequence[Lesson]) -> Export:
    lessons = classroom.assigned(chosen)
    header = ["student", "name", "email", "score", "passed", "late_penalty", "status"]
    table = Table([header + [lesson.name for lesson in lessons]])
    export = Export(table, lessons, f"scores-{label(lessons)}.csv")
    roster = Roster.of(classroom)
    for record in records(classroom, lessons):
        report, student = record.report, roster.students.get(record.student)
        alone = [student_report(classroom, record.student, [s.graded]) for s in record.standings]
        passed = "" if report.total is None else "yes" if report.score.passed else "no"
        export.table.rows.append(
            [record.student, record.name, student.email if student else "", _figure(report.total)]
            + [passed, figure(report.late_penalty), record.status]
            + [_figure(lesson.total) for lesson in alone]
        )
        export.filled += report.total is not None
        export.blank += [record.student] * (report.total is None)
        export.missing += [record.student] * record.missing
    return export


def _figure(score: float | None) -> str:
    return "" if score is None else figure(score)


def filled_sheet(
    classroom: Classroom,
    chosen: Sequence[Lesson],
    path: Path,
    *,
    column: str | None = None,
    out_of: float | None = None,
    zero_missing: bool = False,
) -> Export:
    """Only the cells of students with a grade change."""
    sheet = read_sheet(path)
    target = _grade_column(sheet, column, out_of)
    lessons = lessons_of_assignment(classroom, chosen, sheet)
    where = f", under {target.title!r}, out of {number(target.maximum):g}"
    export = Export(sheet.table, lessons, f"{sheet.system.lower()}-{label(lessons)}.csv", where)
    students = Roster.of(classroom).match([row.person for row in sheet.rows])
    rows = {students.get(row.person.key, row.person.key): row for row in sheet.rows}
    scores = {}
    for record in records(classroom, lessons):
        if record.missing:
            continue
        scores[record.student] = record.report.total
        export.unlisted += [record.student] * (record.student not in rows)
    if scores and len(export.unlisted) == len(scores):
        raise BadInput(f"Nobody who handed in work is on this {sheet.system} sheet.")
    for student, row in rows.items():
        row.cells.extend([""] * (target.index + 1 - len(row.cells)))
        if row.cells[target.index].strip() in _EXCUSED:
            continue
        if student not in scores:
            export.missing.append(students.get(row.person.key, row.person.name))
            if not zero_missing or row.cells[target.index].strip():
                continue
        if (score := scores.get(student, 0)) is None:
            export.blank.append(student)
        else:
            row.cells[target.index] = _scaled(score, target.maximum, cap=sheet.system == "Moodle")
            export.filled += 1
    return export


def _scaled(score: float, maximum: str, *, cap: bool) -> str:
    """Moodle silently skips a grade above the maximum, which extra credit can give."""
    out_of = number(maximum) or 0
    grade = f"{(min(score, 100) if cap else score) / 100 * out_of:.2f}"
    return grade.replace(".", ",") if "," in maximum else grade


def _grade_column(sheet: Sheet, title: str | None, out_of: float | None) -> GradeColumn:
    """The one column that `title` means, by all of its title, the title alone, or a part of it."""
    if not sheet.columns:
        raise BadInput(f"This {sheet.system} sheet has no assignment that is graded in points.")
    wanted = (title or "").strip().casefold()
    titles = {column: column.title.casefold() for column in sheet.columns}
    exact = [c for c, text in titles.items() if wanted in (text, text.rpartition(" (")[0])]
    found = (title and exact) or [c for c, text in titles.items() if wanted in text]
    if len(found) != 1:
        choices = ", ".join(repr(column.title) for column in found or sheet.columns)
        raise BadInput(f"Choose the assignment with --column, from {choices}.")
    maximum = f"{out_of:f}" if out_of else found[0].maximum
    if not number(maximum):
        raise BadInput(f"The sheet gives no maximum for {found[0].title!r}. Add --out-of.")
    return GradeColumn(found[0].index, found[0].title, maximum)
