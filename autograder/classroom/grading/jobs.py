"""Grades one attempt, in a grading process. It writes nothing."""

import json
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.checking.verdict import readable
from autograder.classroom.archives import files_in
from autograder.classroom.sorting import Sorted, choice_note
from autograder.classroom.term.annotating import annotated
from autograder.classroom.term.results import Basis, Result, not_run
from autograder.course import Lesson
from autograder.errors import BadInput
from autograder.grading.job import GradedLesson, grade_notebook
from autograder.grading.responses import answers_in
from autograder.notebooks.cells import Notebook
from autograder.notebooks.repair import repair
from autograder.running.child import Limits
from autograder.running.launchers import Launcher

_FULL_DISK_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Job:
    student: str
    lesson: Lesson
    work: Path
    basis: Basis
    unreadable: str = ""  # why, if that is known already


@dataclass(frozen=True)
class Done:
    job: Job
    result: Result
    notebook: str  # the text of the graded copy


def run_job(job: Job, launcher: Launcher, limits: Limits, isolated: bool) -> Done:
    try:
        notebook, notes = _handed_in(job)
    except BadInput as error:
        unreadable = readable(str(error))
        graded = not_run(job.lesson, "not_attempted", unreadable)
        return _done(job, graded, [], isolated=isolated, unreadable=unreadable)
    graded = grade_notebook(notebook, job.lesson, launcher, job.basis.seeds, limits)
    # Only the sandbox gives a notebook a disk of its own.
    if not isolated and shutil.disk_usage(tempfile.gettempdir()).free < _FULL_DISK_BYTES:
        return fault(job, f"{tempfile.gettempdir()} is full.")
    return _done(job, graded, notes, isolated=isolated)


def fault(job: Job, cause: str) -> Done:
    """A result that is blank until the attempt is graded again."""
    graded = not_run(job.lesson, "not_graded", f"The grader failed: {cause}")
    with suppress(Exception):  # a mark that is given meanwhile must be for the student's own answer
        graded = replace(graded, notebook=repair(_handed_in(job)[0], job.lesson.master).notebook)
    return _done(job, graded, [], isolated=False)


def _done(
    job: Job,
    graded: GradedLesson,
    notes: list[str],
    *,
    isolated: bool,
    unreadable: str = "",
) -> Done:
    result = Result(
        basis=job.basis,
        isolated=isolated,
        verdicts=graded.verdicts,
        repairs=notes + graded.repairs,
        answers=answers_in(graded.notebook),
        unreadable=unreadable,
    )
    # Only programs read this copy, and indenting it takes longer than most checks.
    return Done(job, result, json.dumps(annotated(graded)))


def _handed_in(job: Job) -> tuple[Notebook, list[str]]:
    """The student's copy of the lesson, whatever it is called, and a note if that is unusual."""
    if job.unreadable:
        raise BadInput(job.unreadable)
    with files_in(job.work) as files:
        found = Sorted.of(job.lesson.course, files)
        if job.lesson not in found.copies:
            raise BadInput(found.why_not(job.lesson)[1])
        copy, passed_over = found.chosen(job.lesson)
        is_usual = copy.name == job.lesson.path.name and not passed_over
        return copy.notebook(), [] if is_usual else [readable(choice_note(copy, passed_over))]
