"""Grades one submission, in a grading process. It writes nothing."""

import json
import shutil
import tempfile
from dataclasses import dataclass

from autograder.checking.verdict import readable
from autograder.classroom.folder import TIMESTAMP_FILE
from autograder.classroom.grading.annotating import annotated
from autograder.classroom.grading.submissions import Basis, Result, Submission
from autograder.classroom.lateness import RECEIPT_FILE
from autograder.classroom.lms.archives import files_in
from autograder.classroom.lms.senders import sent_by
from autograder.classroom.lms.sorting import best_of, copies_among
from autograder.errors import BadInput
from autograder.grading.job import GradedLesson, grade_notebook
from autograder.notebooks.cells import Notebook
from autograder.running.child import Limits
from autograder.running.launchers import Launcher

_FULL_DISK_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Marked:
    submission: Submission
    result: Result
    notebook: str  # the text of the file for autograded/


def mark(submission: Submission, launcher: Launcher, limits: Limits, isolated: bool) -> Marked:
    # This reads every file, so one that this machine cannot read is a fault and not a zero.
    basis, lesson, unreadable = submission.basis(), submission.lesson, ""
    try:
        notebook, notes = _handed_in(submission)
    except BadInput as error:
        unreadable = readable(str(error))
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
    # Only programs read this copy, and indenting it takes longer than most checks.
    return Marked(submission, result, json.dumps(annotated(graded)))


def _handed_in(submission: Submission) -> tuple[Notebook, list[str]]:
    """The student's copy of the lesson, whatever it is called, and a note if that is unusual."""
    lesson = submission.lesson
    refusals: list[str] = []
    with files_in(submission.submitted) as files:
        work = [file for file in files if file.name not in (RECEIPT_FILE, TIMESTAMP_FILE)]
        work.sort(key=lambda file: not file.name.endswith(".ipynb"))  # the likeliest cause first
        found = list(
            copies_among(work, sent_by(submission.student), lesson.course.lessons, refusals)
        )
        copies = [copy for copy in found if copy.lesson == lesson]
        if not copies:
            others = [
                f"{c.file.name} is lesson {c.lesson.number}, not {lesson.number}." for c in found
            ]
            raise BadInput([*others, *refusals, "What was handed in holds no notebook."][0])
        named = [c for c in copies if c.file.name == lesson.path.name]
        best = named[0] if copies[1:] and named and named[0].answered else best_of(copies, [])
        note = f"graded the file called {best.file.name}"
        if passed_over := [copy.file.name for copy in copies if copy.digest != best.digest]:
            note += f", and not {' or '.join(passed_over)}"
        return best.notebook(), [readable(note)] if passed_over or not named else []
