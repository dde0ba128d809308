"""One run of `class grade`: find what is due, grade it, and save each result as it comes."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing

from tqdm import tqdm

from autograder.classroom.grading.jobs import Done, Job
from autograder.classroom.grading.pool import Conditions, run_jobs
from autograder.classroom.term.attempts import Attempt
from autograder.classroom.term.grades import candidates
from autograder.classroom.term.opening import Term
from autograder.classroom.term.showing import show
from autograder.classroom.term.submission import Submission
from autograder.classroom.transaction import transaction
from autograder.course import Lesson
from autograder.notebooks.files import write_whole

_Key = tuple[Lesson, str, tuple[int, ...]]  # the same work on the same seeds, as a group's is


def grade_class(
    term: Term, lessons: Sequence[Lesson], conditions: Conditions, processes: int, force: bool
) -> int:
    """Bring the results, autograded/ and the gradebook up to date, and count the attempts run."""
    jobs: dict[_Key, Job] = {}
    waiting: dict[_Key, list[tuple[Submission, Attempt]]] = {}
    entries = {lesson: term.gradebook.entries(lesson) for lesson in lessons}
    left: Counter[Submission] = Counter()
    for submission in _submissions(term, lessons):
        student, lesson = submission.student, submission.lesson
        for attempt in _due(submission, conditions.isolated, force):
            job = Job(
                student,
                lesson,
                submission.work(attempt),
                submission.basis(attempt),
                attempt.unreadable,
            )
            jobs.setdefault(_key(job), job)
            waiting.setdefault(_key(job), []).append((submission, attempt))
            left[submission] += 1
        if not left[submission]:
            show(term, submission, entries[lesson].get(student, {}))
        submission.forget_results()
    with closing(run_jobs([*jobs.values()], conditions, processes)) as results:
        for done in tqdm(results, "Grading", len(jobs), unit="notebook", disable=None):
            for submission, attempt in waiting[_key(done.job)]:
                _save(done, submission, attempt)
                left[submission] -= 1
                if not left[submission]:
                    show(term, submission)
                    submission.forget_results()
    return len(jobs)


def _key(job: Job) -> _Key:
    return job.lesson, job.work.parent.name, job.basis.seeds


def _submissions(term: Term, lessons: Sequence[Lesson]) -> Iterator[Submission]:
    """Work that was placed by hand is stored on the way."""
    for student in term.students:
        for lesson in lessons:
            submission = term.submission(student, lesson)
            if submission.has_changed and not submission.has_vanished:
                try:
                    with transaction(term.classroom.root) as changes:
                        submission.save(changes)
                except shutil.Error as error:  # it stays ungraded, and the others go on
                    tqdm.write(f"{submission.submitted} cannot be stored: {error}", sys.stderr)
                    continue
            if submission.attempts and not submission.has_vanished:
                yield submission


def _due(submission: Submission, isolated: bool, force: bool) -> list[Attempt]:
    """An attempt that cannot count is graded once, for the record."""
    due, may_count = {}, {attempt.digest for attempt in candidates(submission)}
    for attempt in submission.attempts:
        if attempt.digest not in may_count and submission.result_file(attempt).exists():
            continue
        result = submission.result(attempt)
        if (
            force
            or result is None
            or any(verdict.status == "not_graded" for verdict in result.verdicts)
            or (isolated and not result.isolated)
        ):
            due[attempt.digest] = attempt
    return [*due.values()]


def _save(done: Done, submission: Submission, attempt: Attempt) -> None:
    """The old result goes first and the new one comes last, so an interrupted save is redone."""
    path = submission.result_file(attempt)
    path.unlink(missing_ok=True)
    write_whole(submission.graded_notebook(attempt), done.notebook)
    write_whole(path, done.result.model_dump_json(indent=1))
