"""Writes grades into the LMS's own sheet, but not over one that was locked or changed there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.classroom.exporting.export import Export, students_of
from autograder.classroom.folder import label
from autograder.classroom.lms.adapter import GradeColumn, Row, Sheet
from autograder.classroom.lms.table import cell, number
from autograder.classroom.lms.times import read_times
from autograder.classroom.scope import lessons_of_assignment
from autograder.classroom.term.grades import StudentGrade, require_work, student_grades
from autograder.classroom.term.opening import Term
from autograder.classroom.term.roster import Exported
from autograder.course import Lesson
from autograder.errors import BadInput

_EXCUSED, _NOT_ASSIGNED = ("ex", "exempt"), "n/a"  # as the LMS writes them


@dataclass(frozen=True)
class Options:
    column: str | None = None
    out_of: float | None = None
    zero_missing: bool = False
    zero_unusable: bool = False
    overwrite: bool = False
    dates: str | None = None


def filled_sheet(term: Term, chosen: Sequence[Lesson], sheet: Sheet, options: Options) -> Export:
    """The roster then remembers what was written, and is for the caller to save."""
    column, lms, table = _grade_column(sheet, options), sheet.lms, sheet.table
    lessons = lessons_of_assignment(term, chosen, sheet)
    require_work(term, lessons)
    if table.delimiter not in lms.delimiters:
        table.delimiter = lms.delimiters[0]
    name = f"{lms.name.lower()}-{label(lessons)}.{'tsv' if table.delimiter == '\t' else 'csv'}"
    where = f", under {column.title!r}, out of {number(column.maximum):g}"
    waiting = term.roster.waiting([lesson.name for lesson in lessons])
    export = Export(table, lessons, name, options.zero_unusable, waiting, where)
    rows = students_of(term.roster, sheet)
    _learn_deadlines(term, rows, lessons, options.dates)
    filler = _Filler(term, sheet, column, export, options)
    theirs, with_work = {student: row for row, student in rows if student}, 0
    missing = [(row, row.person.name or _key(row), "") for row, student in rows if not student]
    for grade in student_grades(term, lessons):
        row, has_work = theirs.get(grade.student), grade.status not in ("missing", "excused")
        with_work += has_work
        if row is None:
            export.unlisted += [grade.student] * has_work
        elif grade.status == "missing":
            missing.append((row, grade.student, export.may_own(grade)))
        else:
            filler.fill(row, grade)
    anonymous = [each for each in export.unlisted if term.roster.students[each].is_anonymous]
    if anonymous:
        export.withheld.append(
            f"{len(anonymous)} students are anonymous, and this sheet does not say who they are. "
            "Once the LMS shows their names, collect its download again."
        )
    elif with_work and len(export.unlisted) == with_work:
        raise BadInput(f"Nobody who handed in work is on this {lms.name} sheet.")
    unlisted = set(export.unlisted)
    for row, student, file in missing:
        # Work without a row may be that of a row without work.
        alike = term.roster.named_alike(row.person.name)
        alike += [value for _, value in row.person.identities]
        alike = [each for each in alike if each in unlisted]
        doubt = next((f"the work of {each}" for each in alike + anonymous), "")
        filler.fill_missing(row, student, file or doubt)
    return export


class _Filler:
    def __init__(
        self, term: Term, sheet: Sheet, column: GradeColumn, export: Export, options: Options
    ) -> None:
        self._lms, self._column, self._export, self._options = sheet.lms, column, export, options
        assignment = [sheet.lms.name, column.id or column.name, label(export.lessons)]
        self._exported = term.roster.exports.setdefault(" ".join(assignment), {})
        self._ours = self._our_grades(sheet.rows, self._exported)
        self._exported |= {key: Exported(written=x, before=x) for key, x in self._ours.items()}

    def _our_grades(self, rows: Sequence[Row], last: Mapping[str, Exported]) -> dict[str, float]:
        """What each cell holds if nobody has touched it, which depends on whether the last export went in."""
        now = {_key(row): number(self._text(row)) for row in rows}
        changed = {key: each for key, each in last.items() if each.before != each.written}
        went_in = any(now.get(key) == each.written for key, each in changed.items())
        return {
            key: each.written if went_in or each.before is None else each.before
            for key, each in last.items()
        }

    def _text(self, row: Row) -> str:
        text = self._lms.grade_in(cell(row.cells, self._column.index))
        return "" if text == "-" else text

    def fill(self, row: Row, grade: StudentGrade) -> None:
        student, text = grade.student, self._text(row).casefold()
        if text in _EXCUSED:
            self._export.excused.append(student)
        elif text == _NOT_ASSIGNED:
            self._export.withheld.append(
                f"{self._lms.name} takes no grade for {student}: it shows N/A."
            )
        elif (score := self._export.score_of(grade)) is not None:
            self._write_score(row, student, score)
        elif grade.status == "excused" and self._lms.excused:
            self._write(row, student, self._lms.excused)

    def fill_missing(self, row: Row, student: str, may_own: str) -> None:
        text = self._text(row)
        if text.casefold() in (*_EXCUSED, _NOT_ASSIGNED):
            return
        self._export.missing.append(student)
        if self._options.zero_missing and not text:
            if may_own:
                self._export.withheld.append(f"No zero for {student}: {may_own} may be theirs.")
            else:
                self._write_score(row, student, 0)

    def _write_score(self, row: Row, student: str, score: float) -> None:
        maximum = self._column.maximum
        share = min(score, 100) if self._lms.skips_extra_credit else score
        text = f"{share / 100 * (number(maximum) or 0):.2f}"
        uses_comma = maximum.rfind(",") > maximum.rfind(".")
        self._write(row, student, text.replace(".", ",") if uses_comma else text)

    def _write(self, row: Row, student: str, new: str) -> None:
        old, key = self._text(row), _key(row)
        before, written = number(old), number(new)
        is_ours = before is not None and before in (written, self._ours.get(key))
        is_same = written is not None and before == written
        if (row.locked or (old and not is_ours)) and not (is_same or self._options.overwrite):
            why = "is locked" if row.locked else f"was set in {self._lms.name}"
            self._export.withheld.append(
                f"Kept {student}'s grade ({old or 'none'}), which {why}. Ours is {new}; "
                "--overwrite writes it."
            )
            return
        row.cells.extend([""] * (self._column.index + 1 - len(row.cells)))
        row.cells[self._column.index] = new
        self._export.filled += 1
        if written is not None:
            self._exported[key] = Exported(written=written, before=before if is_ours else None)


def _key(row: Row) -> str:
    """The LMS's own id for the row, which a merge of two students does not change."""
    return row.person.identities[0].value


def _learn_deadlines(
    term: Term, rows: Sequence[tuple[Row, str | None]], lessons: Sequence[Lesson], dates: str | None
) -> None:
    """An extension may have been granted since the work was collected."""
    settings = term.classroom.settings
    if settings.late_penalty and (given := [(s, row.due) for row, s in rows if s and row.due]):
        texts = {text for row, _ in rows for text in (row.due, row.time) if text}
        times = read_times(texts, settings.timezone, dates)
        for student, due in given:
            term.roster.students[student].deadlines |= {x.name: times.get(due) for x in lessons}


def _grade_column(sheet: Sheet, options: Options) -> GradeColumn:
    """The one column that --column means, by all of its title, its name alone, or a part of it."""
    if not sheet.columns:
        raise BadInput(f"This {sheet.lms.name} sheet has no assignment that is graded in points.")
    wanted = (options.column or "").strip().casefold()
    exact = [
        c for c in sheet.columns if wanted and wanted in (c.title.casefold(), c.name.casefold())
    ]
    found = exact or [column for column in sheet.columns if wanted in column.title.casefold()]
    if len(found) != 1:
        choices = ", ".join(repr(column.title) for column in found or sheet.columns)
        raise BadInput(f"Choose the assignment with --column, from {choices}.")
    maximum = f"{options.out_of:f}" if options.out_of else found[0].maximum
    if not number(maximum):
        raise BadInput(f"The sheet gives no clear maximum for {found[0].title!r}. Add --out-of.")
    return replace(found[0], maximum=maximum)
