"""Grades one submission, in a judge's process. It writes nothing."""

import os
import shutil
import tempfile
from dataclasses import dataclass

from autograder.checking.verdict import readable
from autograder.classroom.grading.annotating import annotated
from autograder.classroom.grading.submissions import Basis, Result, Submission
from autograder.grading.job import GradedLesson, grade_notebook
from autograder.grading.learner import find_notebooks
from autograder.running.child import Limits
from autograder.running.launchers import Launcher
from memorylab.errors import BadInput
from memorylab.notebooks.cells import Notebook
from memorylab.notebooks.files import notebook_text

_FULL_DISK_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Marked:
    submission: Submission
    result: Result
    notebook: str  # the text of the file for autograded/


def mark(submission: Submission, launcher: Launcher, limits: Limits, isolated: bool) -> Marked:
    basis, lesson, unreadable = submission.basis(), submission.lesson, ""
    try:
        notebook, notes = _handed_in(submission)
    except BadInput as error:
        unreadable = readable(str(error).replace(f"{submission.submitted}{os.sep}", ""))
        graded, notes = submission.unjudged("not_attempted", unreadable), []
    else:
        graded = grade_notebook(notebook, lesson, launcher, submission.seeds, limits)
        # Only the sandbox gives a notebook a disk of its own.
        if not isolated and shutil.disk_usage(tempfile.gettempdir()).free < _FULL_DISK_BYTES:
            return fault(submission, f"{tempfile.gettempdir()} is full.")
    return _marked(submission, graded, notes, basis=basis, isolated=isolated, unreadable=unreadable)


def fault(submission: Submission, cause: str) -> Marked:
    """A result that is blank until the submission is graded again."""
    graded = submission.unjudged("not_graded", f"The grader failed: {cause}")
    try:
        basis = submission.basis()
    except OSError:
        basis = Basis(submission="", checks="", seeds=submission.seeds)
    return _marked(submission, graded, [], basis=basis, isolated=False)


def _marked(
    submission: Submission, graded: GradedLesson, notes: list[str], **facts: object
) -> Marked:
    findings = {"verdicts": graded.verdicts, "repairs": notes + graded.repairs}
    result = Result.model_validate(facts | findings)
    return Marked(submission, result, notebook_text(annotated(graded)))


def _handed_in(submission: Submission) -> tuple[Notebook, list[str]]:
    """The student's copy of the lesson, whatever it is called, and a note if that is unusual."""
    lesson, copies, refusals = submission.lesson, [], []
    for path in submission.notebooks():
        try:
            [found] = find_notebooks([path])[0].values()
            if found.lesson != lesson:
                raise BadInput(f"{path} is lesson {found.lesson.number}, not {lesson.number}.")
            copies.append(found)
        except BadInput as error:
            if isinstance(error.__cause__, OSError):  # this machine's fault, not the student's
                raise error.__cause__ from None
            refusals.append(error)
    if not copies:
        raise refusals[0] if refusals else BadInput("What was handed in holds no notebook.")
    best = find_notebooks([found.path for found in copies])[0][lesson] if copies[1:] else copies[0]
    renamed = best.path.name != lesson.path.name
    return best.notebook, [readable(f"graded the file called {best.path.name}")] if renamed else []
