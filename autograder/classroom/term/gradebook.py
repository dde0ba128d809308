"""Reads and writes nbgrader's gradebook, on nbgrader's own tables.

Its own methods commit at every step, and load totals over the whole class with every row.
These statements save a student in one transaction, at a cost that does not grow with the class.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Connection, delete, func, insert, select, update
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DatabaseError

from autograder.checking.verdict import Verdict
from autograder.classroom.folder import Classroom
from autograder.classroom.term.marks import Mark
from autograder.classroom.term.roster import Student
from autograder.course import Lesson
from autograder.errors import BadInput, Unavailable
from autograder.notebooks.cells import graded_id, kind_of

_STUDENTS, _ASSIGNMENTS = api.Student.__table__, api.Assignment.__table__
_NOTEBOOKS, _CELLS = api.Notebook.__table__, api.BaseCell.__table__
_SUBMISSIONS = api.SubmittedAssignment.__table__
_SUBMITTED_NOTEBOOKS = api.SubmittedNotebook.__table__
_GRADES, _COMMENTS = api.Grade.__table__, api.Comment.__table__


@dataclass(frozen=True)
class Entry:
    """What the gradebook holds for one exercise of one student."""

    auto: float | None
    mark: Mark


@dataclass(frozen=True)
class _Master:
    """The ids of a lesson's rows."""

    assignment: str
    notebook: str
    answers: dict[str, str]  # the cell that holds an exercise's comment, if it has one
    checks: dict[str, str]  # and the one that holds its points
    untested: list[str]  # the other answer cells


class Gradebook:
    def __init__(self, connection: Connection) -> None:
        self._db = connection
        self._masters: dict[Lesson, _Master] = {}

    def students(self) -> dict[str, tuple[str, str]]:
        """Each one's name and email."""
        return {
            row.id: (f"{row.first_name or ''} {row.last_name or ''}".strip(), row.email or "")
            for row in self._db.execute(select(_STUDENTS))
        }

    def enrol(self, students: Mapping[str, Student]) -> None:
        rows = []
        for id_, student in students.items():
            # Formgrader writes names into its pages unescaped.
            first, _, last = student.name.replace("<", "‹").replace(">", "›").rpartition(" ")
            details = {"first_name": first, "last_name": last, "email": student.email or None}
            rows.append(
                {"id": id_} | (details if student.name not in ("", id_) else dict.fromkeys(details))
            )
        new = sqlite.insert(_STUDENTS)
        columns = ("first_name", "last_name", "email")
        kept = {name: func.coalesce(new.excluded[name], _STUDENTS.c[name]) for name in columns}
        if rows:
            self._db.execute(new.on_conflict_do_update(["id"], set_=kept), rows)

    def entries(self, lesson: Lesson, student: str = "") -> dict[str, dict[str, Entry]]:
        """By student, then exercise. Without a student, the whole class's."""
        master = self._master(lesson)
        comments = {
            (row.student_id, exercise): row.manual_comment
            for exercise, row in self._rows(_COMMENTS, master, master.answers, student)
        }
        found: dict[str, dict[str, Entry]] = {}
        for exercise, row in self._rows(_GRADES, master, master.checks, student):
            comment = comments.get((row.student_id, exercise))
            mark = Mark(points=row.manual_score, extra=row.extra_credit, comment=comment)
            found.setdefault(row.student_id, {})[exercise] = Entry(row.auto_score, mark)
        return found

    def record(
        self,
        student: str,
        lesson: Lesson,
        verdicts: Sequence[Verdict],
        *,
        before: Mapping[str, Entry],
        marks: Mapping[str, Mark],
        set_aside: Collection[str],
        time: datetime | None,
        flag: bool,
    ) -> None:
        master = self._master(lesson)
        self._put(_STUDENTS, {"id": student})
        key = {"assignment_id": master.assignment, "student_id": student}
        in_utc = time and time.astimezone(UTC).replace(tzinfo=None)
        submission = self._put(_SUBMISSIONS, key, timestamp=in_utc)
        key = {"notebook_id": master.notebook, "assignment_id": submission}
        put = self._put if self._find(_SUBMITTED_NOTEBOOKS, **key) else self._create
        notebook = put(_SUBMITTED_NOTEBOOKS, key, **({"flagged": True} if flag else {}))
        for verdict in verdicts:
            new = Entry(auto_score(verdict), marks.get(verdict.id, Mark()))
            old, mark = before.get(verdict.id), new.mark
            if new != old:
                # As in nbgrader, a mark is up for review once the score beneath it moves.
                moved = old is not None and old.mark.points is not None and old.auto != new.auto
                is_marked = verdict.status == "pending" and mark.points is not None
                put(
                    _GRADES,
                    {"cell_id": master.checks[verdict.id], "notebook_id": notebook},
                    auto_score=new.auto,
                    manual_score=mark.points,
                    extra_credit=mark.extra,
                    needs_manual_grade=(new.auto is None and not is_marked)
                    or moved
                    or verdict.id in set_aside,
                )
            remark = "No response." if verdict.status == "not_attempted" else None
            if verdict.id in master.answers:
                key = {"cell_id": master.answers[verdict.id], "notebook_id": notebook}
                put(_COMMENTS, key, auto_comment=remark, manual_comment=mark.comment)
        for cell in master.untested:
            put(_COMMENTS, {"cell_id": cell, "notebook_id": notebook})

    def remove(self, student: str, lessons: Sequence[Lesson]) -> None:
        """Their rows for these lessons, and then the student, unless other assignments remain."""
        for lesson in lessons:
            master = self._master(lesson)
            found = self._find(_SUBMISSIONS, assignment_id=master.assignment, student_id=student)
            notebook = self._find(_SUBMITTED_NOTEBOOKS, assignment_id=found)
            if found:
                self._db.execute(delete(_GRADES).filter_by(notebook_id=notebook))
                self._db.execute(delete(_COMMENTS).filter_by(notebook_id=notebook))
                self._db.execute(delete(_SUBMITTED_NOTEBOOKS).filter_by(assignment_id=found))
                self._db.execute(delete(_SUBMISSIONS).filter_by(id=found))
        if not self._find(_SUBMISSIONS, student_id=student):
            self._db.execute(delete(_STUDENTS).filter_by(id=student))

    def commit(self) -> None:
        self._db.commit()

    def _master(self, lesson: Lesson) -> _Master:
        if lesson not in self._masters:
            assignment = self._find(_ASSIGNMENTS, name=lesson.name)
            notebook = self._find(_NOTEBOOKS, name=lesson.name, assignment_id=assignment)
            rows = self._db.execute(select(_CELLS).filter_by(notebook_id=notebook))
            graded, written = dict[str, str](), dict[str, str]()
            for row in rows:  # a cell that is marked by hand is of both sorts
                graded |= {row.name: row.id} if row.type != "SolutionCell" else {}
                written |= {row.name: row.id} if row.type != "GradeCell" else {}
            try:
                answers = {e: written[cell] for e, cell in _commented_cells(lesson).items()}
                checks = {e: graded[c["id"]] for c in lesson.master["cells"] if (e := graded_id(c))}
            except KeyError as error:
                problem = f"The gradebook has no cell {error} in {lesson.name}."
                raise BadInput(f"{problem} Run `autograder class init` again.") from error
            others = [cell for cell in written.values() if cell not in answers.values()]
            self._masters[lesson] = _Master(str(assignment), str(notebook), answers, checks, others)
        return self._masters[lesson]

    def _rows(
        self, table: Any, master: _Master, cells: dict[str, str], student: str
    ) -> Iterator[tuple[str, Any]]:
        exercises = {cell: exercise for exercise, cell in cells.items()}
        # Naming the notebook and the cells lets the database use each table's only index.
        query = (
            select(table, _SUBMISSIONS.c.student_id)
            .select_from(_SUBMISSIONS.join(_SUBMITTED_NOTEBOOKS).join(table))
            .where(
                _SUBMISSIONS.c.assignment_id == master.assignment,
                _SUBMITTED_NOTEBOOKS.c.notebook_id == master.notebook,
                table.c.cell_id.in_(exercises),
            )
        )
        if student:
            query = query.where(_SUBMISSIONS.c.student_id == student)
        return ((exercises[row.cell_id], row) for row in self._db.execute(query).all())

    def _find(self, table: Any, **key: object) -> str | None:
        found: str | None = self._db.scalar(select(table.c.id).filter_by(**key))
        return found

    def _put(self, table: Any, key: dict[str, str], **values: object) -> str:
        """Update or create a row, and give its id."""
        found = self._find(table, **key)
        if found is None:
            return self._create(table, key, **values)
        if values:
            self._db.execute(update(table).filter_by(id=found), values)
        return found

    def _create(self, table: Any, key: dict[str, str], **values: object) -> str:
        row = {"id": api.new_uuid(), **key, **values}
        self._db.execute(insert(table), row)
        return str(row["id"])


def _commented_cells(lesson: Lesson) -> dict[str, str]:
    """By exercise. A comment on an instructor's answer cell goes with the first test below it."""
    found, answer = dict[str, str](), None
    for cell in lesson.master["cells"]:
        if kind_of(cell) == "answer":
            answer = cell["id"]
        elif kind_of(cell) == "test":
            found |= {cell["id"]: answer} if answer else {}
            answer = None
        elif exercise := graded_id(cell):
            found[exercise] = exercise
    return found


@contextmanager
def open_gradebook(classroom: Classroom) -> Iterator[Gradebook]:
    try:
        with classroom.gradebook() as gradebook, gradebook.engine.connect() as connection:
            yield Gradebook(connection)
    except DatabaseError as error:
        raise Unavailable(f"{classroom.gradebook_path} cannot be used: {error.orig}.") from error


def auto_score(verdict: Verdict) -> float | None:
    """A fault of the grader, or work that is still to be marked, leaves a blank and never a zero."""
    return None if verdict.status in ("not_graded", "pending") else verdict.points
