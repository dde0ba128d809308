"""Puts the attempt that counts into autograded/ and the gradebook, where Formgrader shows it."""

import hashlib
import json
from collections.abc import Mapping

from autograder.classroom.folder import EXCHANGE_SECRET_FILE, TIMESTAMP_FILE
from autograder.classroom.term.annotating import annotated
from autograder.classroom.term.deadlines import timestamp
from autograder.classroom.term.gradebook import Entry, auto_score
from autograder.classroom.term.grades import AttemptGrade, lesson_grade, marks_by_answer
from autograder.classroom.term.opening import Term
from autograder.classroom.term.submission import HISTORY_FILE, Submission
from autograder.grading.job import GradedLesson
from autograder.notebooks.cells import graded_id
from autograder.notebooks.files import write_whole


def show(term: Term, submission: Submission, seen: Mapping[str, Entry] | None = None) -> None:
    """Stopped at any step, it loses no mark, and is done again next time.

    seen: the gradebook's entries as they were a while ago, which spares a query if all is well.
    """
    student, lesson, history = submission.student, submission.lesson, submission.history
    if seen is not None:
        counted = lesson_grade(term, submission, seen).counted
        if counted is None or _is_shown(submission, counted, seen):
            return
    entries = term.gradebook.entries(lesson, student).get(student, {})
    grade = lesson_grade(term, submission, entries)
    if (counted := grade.counted) is None:
        return
    history.marks, history.shown = marks_by_answer(submission, entries), ""
    if any(history.marks.values()):
        history.shown_answers = {}  # until the gradebook is written, only the stored marks hold
        history.save(submission.folder / HISTORY_FILE)
    _write_files(submission, counted)
    term.gradebook.record(
        student,
        lesson,
        counted.result.verdicts,
        before=entries,
        marks=counted.marks,
        set_aside=grade.set_aside,
        time=counted.attempt.time,
        flag=bool(counted.result.unreadable),
    )
    term.gradebook.commit()
    history.shown, history.shown_answers = _digest(submission, counted), counted.answers
    history.save(submission.folder / HISTORY_FILE)


def _is_shown(submission: Submission, counted: AttemptGrade, entries: Mapping[str, Entry]) -> bool:
    return (
        submission.history.shown == _digest(submission, counted)
        and {v.id: auto_score(v) for v in counted.result.verdicts}
        == {exercise: entry.auto for exercise, entry in entries.items()}
        and (submission.autograded / submission.lesson.path.name).is_file()
    )


def _digest(submission: Submission, counted: AttemptGrade) -> str:
    shown = counted.result.model_dump_json(), counted.attempt.time, exchange_secret(submission)
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


def exchange_secret(submission: Submission) -> str:
    """By this nbgrader's exchange returns feedback to the student's latest submission."""
    path = submission.submitted / EXCHANGE_SECRET_FILE
    return path.read_text("utf-8", "replace") if path.is_file(follow_symlinks=False) else ""


def _notebook(submission: Submission, counted: AttemptGrade) -> str:
    """The graded copy, with the points as they are now."""
    text = submission.graded_notebook(counted.attempt).read_text("utf-8")
    graded = GradedLesson(submission.lesson, counted.result.verdicts, [], json.loads(text))
    cells = [cell for cell in graded.notebook["cells"] if graded_id(cell)]
    had = {graded_id(cell): cell["metadata"]["nbgrader"]["points"] for cell in cells}
    is_current = had == {verdict.id: verdict.max_points for verdict in graded.verdicts}
    return text if is_current else json.dumps(annotated(graded))


def _write_files(submission: Submission, counted: AttemptGrade) -> None:
    time = counted.attempt.time
    files = {
        submission.lesson.path.name: _notebook(submission, counted),
        TIMESTAMP_FILE: timestamp(time) if time else "",  # nbgrader compares it with the gradebook
        EXCHANGE_SECRET_FILE: exchange_secret(submission),
    }
    for name, text in files.items():
        if text:
            write_whole(submission.autograded / name, text)
        else:
            (submission.autograded / name).unlink(missing_ok=True)
