"""Reads and writes nbgrader's gradebook, on nbgrader's own tables.

Its Gradebook methods commit at every step, and load totals over the whole class with every row.
These statements save a student in one transaction, at a cost that does not grow with the class.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Connection, insert, select, update
from sqlalchemy.exc import DatabaseError

from autograder.checking.verdict import Verdict
from autograder.classroom.folder import Classroom
from autograder.course import Lesson
from autograder.errors import BadInput, Unavailable
from autograder.notebooks.cells import CHECK_ID_PREFIX

_STUDENTS, _ASSIGNMENTS = api.Student.__table__, api.Assignment.__table__
_NOTEBOOKS, _CELLS = api.Notebook.__table__, api.BaseCell.__table__
_SUBMISSIONS = api.SubmittedAssignment.__table__
_SUBMITTED_NOTEBOOKS = api.SubmittedNotebook.__table__
_GRADES, _COMMENTS = api.Grade.__table__, api.Comment.__table__


@dataclass(frozen=True)
class Mark:
    """What the gradebook holds for one exercise of one student."""

    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    comment: str | None = None


@dataclass(frozen=True)
class _Master:
    """The ids of a lesson's rows."""

    assignment: str
    notebook: str
    answers: dict[str, str]  # by exercise
    checks: dict[str, str]


class Book:
    def __init__(self, connection: Connection, lessons: Sequence[Lesson]) -> None:
        self._db = connection
        self._masters = {lesson: self._master(lesson) for lesson in lessons}

    def students(self) -> list[str]:
        return list(self._db.scalars(select(_STUDENTS.c.id)))

    def marks(self, student: str, lesson: Lesson) -> dict[str, Mark]:
        master = self._masters[lesson]
        submission = self._find(_SUBMISSIONS, assignment_id=master.assignment, student_id=student)
        notebook = submission and self._find(
            _SUBMITTED_NOTEBOOKS, notebook_id=master.notebook, assignment_id=submission
        )
        grades = self._rows(_GRADES, notebook, master.checks)
        comments = self._rows(_COMMENTS, notebook, master.answers)
        return {
            exercise: Mark(
                grade.auto_score,
                grade.manual_score,
                grade.extra_credit,
                comments[exercise].manual_comment if exercise in comments else None,
            )
            for exercise, grade in grades.items()
        }

    def record(
        self,
        student: str,
        lesson: Lesson,
        verdicts: Sequence[Verdict],
        timestamp: datetime | None,
        flag: bool,
    ) -> None:
        """Write the automatic columns. What an instructor entered is never touched."""
        master, before = self._masters[lesson], self.marks(student, lesson)
        self._put(_STUDENTS, {"id": student})
        key = {"assignment_id": master.assignment, "student_id": student}
        submission = self._put(_SUBMISSIONS, key, timestamp=timestamp)
        key = {"notebook_id": master.notebook, "assignment_id": submission}
        put = self._put if self._find(_SUBMITTED_NOTEBOOKS, **key) else self._create
        notebook = put(_SUBMITTED_NOTEBOOKS, key, **({"flagged": True} if flag else {}))
        for verdict in verdicts:
            points, old = auto_score(verdict), before.get(verdict.id)
            if old is None or old.auto != points:
                # As in nbgrader, a manual mark is up for review once the score beneath it moves.
                review = points is None or (old is not None and old.manual is not None)
                key = {"cell_id": master.checks[verdict.id], "notebook_id": notebook}
                put(_GRADES, key, auto_score=points, needs_manual_grade=review)
            remark = "No response." if verdict.status == "not_attempted" else None
            key = {"cell_id": master.answers[verdict.id], "notebook_id": notebook}
            put(_COMMENTS, key, auto_comment=remark)

    def commit(self) -> None:
        self._db.commit()

    def _master(self, lesson: Lesson) -> _Master:
        assignment = self._find(_ASSIGNMENTS, name=lesson.name)
        notebook = self._find(_NOTEBOOKS, name=lesson.name, assignment_id=assignment)
        rows = self._db.execute(select(_CELLS).filter_by(notebook_id=notebook))
        cells = {row.name: row.id for row in rows}
        try:
            answers = {exercise: cells[exercise] for exercise in lesson.exercise_ids}
            checks = {exercise: cells[CHECK_ID_PREFIX + exercise] for exercise in answers}
        except KeyError as error:
            problem = f"The gradebook has no cell {error} in {lesson.name}."
            raise BadInput(f"{problem} Run `autograder class init` again.") from error
        return _Master(str(assignment), str(notebook), answers, checks)

    def _rows(self, table: Any, notebook: str | None, cells: dict[str, str]) -> dict[str, Any]:
        if not notebook:
            return {}
        exercises = {cell: exercise for exercise, cell in cells.items()}
        # Naming the cells lets the database use the table's only index.
        query = select(table).filter_by(notebook_id=notebook).where(table.c.cell_id.in_(exercises))
        return {exercises[row.cell_id]: row for row in self._db.execute(query)}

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


@contextmanager
def open_book(classroom: Classroom) -> Iterator[Book]:
    try:
        with classroom.gradebook() as gradebook, gradebook.engine.connect() as connection:
            yield Book(connection, classroom.lessons)
    except DatabaseError as error:
        raise Unavailable(f"{classroom.gradebook_path} cannot be used: {error.orig}.") from error


def auto_score(verdict: Verdict) -> float | None:
    """A fault of the grader leaves a blank, never a zero."""
    return None if verdict.status == "not_graded" else verdict.points
