"""Brings a course of format 1 to format 2, in one transaction. The gradebook is left as it is.

Format 1 kept only the latest work, with a receipt beside it in submitted/ and its result in autograded/.
"""

import hashlib
import shutil
from codecs import BOM_UTF8
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from autograder.checking.verdict import Verdict
from autograder.classroom.archives import is_clutter
from autograder.classroom.folder import SETTINGS_FILE, Classroom
from autograder.classroom.people import Identity, Kind
from autograder.classroom.settings import Record
from autograder.classroom.term.marks import answer_digests
from autograder.classroom.term.results import Result
from autograder.classroom.term.roster import ROSTER_FILE, Assignment, Roster, Student
from autograder.classroom.term.submission import Submission
from autograder.classroom.transaction import Transaction, transaction
from autograder.errors import BadInput
from autograder.grading.responses import answers_in
from autograder.notebooks.files import MAX_BYTES, read_notebook

RECEIPT_FILE, RESULT_FILE = "receipt.json", "result.json"
_KINDS: dict[str, Kind] = {"Canvas": "canvas", "Moodle": "moodle"}


class _Student(BaseModel):
    name: str
    email: str = ""
    keys: list[str] = []
    aliases: list[str] = []


class _Download(BaseModel):
    lessons: list[str]
    keys: list[str]
    rare: list[str] = []


class _Roster(Record):
    format: Literal[1] = 1
    students: dict[str, _Student] = Field(default_factory=dict)
    downloads: list[_Download] = Field(default_factory=list)


class _Receipt(Record):
    file: str
    sender: str = ""
    flagged_late: bool = False
    attempt: int | None = None
    digest: str = ""  # of the download's file, even if another has since been placed by hand
    feedback_name: str = ""


class _Basis(BaseModel):
    submission: str
    seeds: tuple[int, ...]


class _Result(BaseModel):
    basis: _Basis
    isolated: bool
    verdicts: list[Verdict]
    repairs: list[str]
    unreadable: str = ""


def migrate(classroom: Classroom) -> None:
    root = classroom.root
    with transaction(root) as changes:
        if (root / ROSTER_FILE).exists():
            changes.write(root / ROSTER_FILE, _roster(_Roster.load(root / ROSTER_FILE)).text())
        for lesson in classroom.course.lessons:
            for folder in root.glob(f"submitted/[!.]*/{lesson.name}/"):
                _first_attempt(Submission(classroom, folder.parent.name, lesson), changes)
        if (ignored := root / ".gitignore").exists():
            changes.write(ignored, ignored.read_bytes() + b"\nattempts/\n")
        classroom.settings.format = 2
        changes.write(root / SETTINGS_FILE, classroom.settings.text())


def _roster(old: _Roster) -> Roster:
    roster = Roster()
    for id_, student in old.students.items():
        keys = [key.partition(":") for key in student.keys]
        identities = [Identity.of(_KINDS.get(lms, "alias"), value) for lms, _, value in keys]
        identities += [Identity.of("email", student.email)] if student.email else []
        aliases = [Identity.of("alias", alias) for alias in student.aliases]
        identities += [i for i in aliases if all(i.value != known.value for known in identities)]
        roster.put(id_, Student(name=student.name, email=student.email, identities=identities))
    for download in old.downloads:
        numbers = [
            key.removeprefix("Moodle:") for key in download.keys if key.startswith("Moodle:")
        ]
        roster.assignments.append(
            Assignment(lessons=download.lessons, rare=download.rare, participants=numbers)
        )
    return roster


def _first_attempt(submission: Submission, changes: Transaction) -> None:
    attempt = submission.attempts[-1]
    if (path := submission.submitted / RECEIPT_FILE).is_file():
        receipt = _Receipt.load(path)
        lms = receipt.sender.partition(":")[0]
        notebook = submission.submitted / submission.lesson.path.name
        content = notebook.read_bytes() if notebook.is_file() else b""
        if receipt.digest in (
            hashlib.sha256(mark + content).hexdigest() for mark in (b"", BOM_UTF8)
        ):
            attempt.source = lms if lms in _KINDS else "plain"
        attempt.file, attempt.feedback_name = receipt.file, receipt.feedback_name
        attempt.flagged_late, attempt.order = receipt.flagged_late, receipt.attempt or 0
        changes.remove(path)
    if result := _current_result(submission):
        # Its points stand until a check next changes, though this release's checks are not the same files.
        attempt.zeroed = bool(result.unreadable)
        changes.write(submission.result_file(attempt), result.model_dump_json(indent=1))
        graded = submission.autograded / submission.lesson.path.name
        shutil.copyfile(graded, changes.draft_of(submission.graded_notebook(attempt)))
        unreadable_work = attempt.digest if result.unreadable else ""
        submission.history.shown_answers = answer_digests(result.answers, unreadable_work)
    changes.remove(submission.autograded / RESULT_FILE)
    submission.save(changes)


def _current_result(submission: Submission) -> Result | None:
    """Unless the work, the secret or the lesson's exercises have changed since it was graded."""
    lesson, basis = submission.lesson, submission.basis(submission.attempts[-1])
    try:
        old = _Result.model_validate_json((submission.autograded / RESULT_FILE).read_bytes())
        answers = answers_in(read_notebook(submission.autograded / lesson.path.name))
    except OSError, ValidationError, BadInput:
        return None
    if old.basis != _Basis(submission=_digest(submission.submitted), seeds=basis.seeds):
        return None
    if {verdict.id for verdict in old.verdicts} != set(lesson.exercise_ids):
        return None
    return Result.model_validate(dict(old) | {"basis": basis, "answers": answers})


def _digest(folder: Path) -> str:
    """As format 1 took it."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        is_work = path.name != RECEIPT_FILE and not is_clutter(path.relative_to(folder).parts)
        if is_work and path.is_file(follow_symlinks=False):
            with path.open("rb") as file:
                content = hashlib.sha256(file.read(MAX_BYTES + 1)).digest()
            digest.update(path.name.encode(errors="replace") + content)
    return digest.hexdigest()
