"""One run of `class grade`: find what is due, grade it, and save each result as it comes."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from filelock import FileLock, Timeout
from tqdm import tqdm

from autograder.classroom.folder import TIMESTAMP_FILE, Classroom
from autograder.classroom.grading.gradebook import Book, open_book
from autograder.classroom.grading.marking import Marked
from autograder.classroom.grading.pool import Conditions, mark_all
from autograder.classroom.grading.results import all_students, recorded_result
from autograder.classroom.grading.submissions import Submission
from autograder.classroom.lateness import time_handed_in
from autograder.course import Lesson
from autograder.errors import BadInput, Unavailable
from autograder.notebooks.files import write_whole


def grade_class(
    classroom: Classroom, lessons: Sequence[Lesson], conditions: Conditions, jobs: int, force: bool
) -> int:
    """Bring autograded/ and the gradebook up to date, and count the submissions graded."""
    with _alone(classroom), open_book(classroom) as book:
        due = [
            submission
            for student in all_students(classroom, book)
            for lesson in lessons
            if (submission := Submission.of(classroom, student, lesson)).submitted.is_dir()
            and (force or _is_due(submission, book, conditions.isolated))
        ]
        with closing(mark_all(due, conditions, jobs)) as results:
            for marked in tqdm(results, "Grading", len(due), unit="notebook", disable=None):
                _save(marked, book)
    return len(due)


@contextmanager
def _alone(classroom: Classroom) -> Iterator[None]:
    try:
        lock = FileLock(classroom.root / ".grading.lock").acquire(blocking=False)
    except Timeout as error:
        raise Unavailable(
            f"{classroom.root} is already being graded by another command."
        ) from error
    with lock:
        yield


def _is_due(submission: Submission, book: Book, isolated: bool) -> bool:
    result = recorded_result(submission, book.marks(submission.student, submission.lesson))
    return (
        result is None
        or any(verdict.status == "not_graded" for verdict in result.verdicts)
        or (isolated and not result.isolated)
    )


def _save(marked: Marked, book: Book) -> None:
    """The old result goes first and the new one comes last, so an interrupted save is redone."""
    submission, result = marked.submission, marked.result
    stamp = submission.autograded / TIMESTAMP_FILE
    for outdated in (submission.result_file, stamp, *submission.autograded.glob(".*.tmp")):
        outdated.unlink(missing_ok=True)
    write_whole(submission.graded_notebook, marked.notebook)
    timestamp = None
    with suppress(BadInput):  # it bears only on a late penalty, whose calculation will name it
        timestamp = time_handed_in(submission.submitted)
    if timestamp:
        timestamp = timestamp.replace(tzinfo=None)
        write_whole(stamp, f"{timestamp} UTC")  # nbgrader compares this with the gradebook
    flag = bool(result.unreadable)
    book.record(submission.student, submission.lesson, result.verdicts, timestamp, flag)
    book.commit()
    write_whole(submission.result_file, result.model_dump_json(indent=1))
