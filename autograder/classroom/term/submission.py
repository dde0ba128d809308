"""One student's work on one lesson: every attempt at it, and the marks given by hand.

attempts/<student>/<lesson>/ keeps them all. submitted/ holds the latest, as nbgrader expects, and
whatever else is found there is a new attempt. autograded/ and the gradebook show the one that counts.
"""

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from autograder.classroom.archives import File, files_in, is_clutter
from autograder.classroom.folder import EXCHANGE_SECRET_FILE, TIMESTAMP_FILE, Classroom
from autograder.classroom.term import fingerprints
from autograder.classroom.term.attempts import BY_HAND, Attempt, History
from autograder.classroom.term.deadlines import time_in, timestamp
from autograder.classroom.term.results import Basis, Result, seeds_for, with_todays_points
from autograder.classroom.transaction import Transaction
from autograder.course import Lesson
from autograder.errors import BadInput

HISTORY_FILE = "history.json"


class Submission:
    def __init__(self, classroom: Classroom, student: str, lesson: Lesson) -> None:
        self.classroom, self.student, self.lesson = classroom, student, lesson
        self.folder = classroom.attempts(student, lesson)
        self.submitted = classroom.submitted(student, lesson)
        self.autograded = classroom.autograded(student, lesson)
        path = self.folder / HISTORY_FILE
        self.history = History.load(path) if path.exists() else History()
        self._saved = self.history.model_copy(deep=True)
        self._results: dict[str, Result | None] = {}
        self._in_submitted = ""
        self._notice_changes_by_hand()

    @property
    def attempts(self) -> list[Attempt]:
        return self.history.handed_in

    @property
    def has_changed(self) -> bool:
        return self.history != self._saved

    @property
    def has_vanished(self) -> bool:
        return bool(self.attempts) and not self._in_submitted

    def work(self, attempt: Attempt) -> Path:
        return self.folder / attempt.digest / "work"

    def result_file(self, attempt: Attempt) -> Path:
        return self.folder / attempt.digest / "result.json"

    def graded_notebook(self, attempt: Attempt) -> Path:
        return self.folder / attempt.digest / "graded.ipynb"

    def basis(self, attempt: Attempt) -> Basis:
        seeds = seeds_for(self.classroom.secret, attempt.seed_name, self.lesson)
        return Basis(checks=fingerprints.of_checks(self.lesson), seeds=seeds)

    def result(self, attempt: Attempt) -> Result | None:
        """The stored result, unless it is absent or out of date."""
        if attempt.digest not in self._results:
            self._results[attempt.digest] = None
            with suppress(OSError, ValidationError):
                stored = Result.model_validate_json(self.result_file(attempt).read_bytes())
                if stored.basis == self.basis(attempt) and self.graded_notebook(attempt).is_file():
                    exercise = self.lesson.exercise
                    stored.verdicts = [
                        with_todays_points(v, exercise(v.id)) for v in stored.verdicts
                    ]
                    self._results[attempt.digest] = stored
        return self._results[attempt.digest]

    def forget_results(self) -> None:
        self._results.clear()

    def save(self, changes: Transaction) -> None:
        """Once a transaction, which must hold the work of any attempt that was added."""
        for attempt in self.history.attempts:
            if attempt.digest == self._in_submitted and not self.work(attempt).is_dir():
                _copy_work(self.submitted, changes.draft_of(self.work(attempt)))
        self._submit_latest(changes)
        changes.write(self.folder / HISTORY_FILE, self.history.text())
        self._saved = self.history.model_copy(deep=True)

    def _submit_latest(self, changes: Transaction) -> None:
        if not self.attempts:
            if self._in_submitted:  # it has turned out to be a draft
                changes.remove(self.submitted)
            return
        latest, stamp = self.attempts[-1], self.submitted / TIMESTAMP_FILE
        if latest.digest != self._in_submitted:
            work = self.work(latest)
            changes.remove(self.submitted)
            source = work if work.is_dir() else changes.draft_of(work)
            _copy_work(source, changes.draft_of(self.submitted))
            self._in_submitted = latest.digest
        elif (self.submitted / EXCHANGE_SECRET_FILE).exists() or latest.time == self._time():
            return  # the exchange goes by its own timestamp
        if latest.time:
            changes.write(stamp, timestamp(latest.time))
        else:
            changes.remove(stamp)

    def _time(self) -> datetime | None:
        try:
            return time_in(self.submitted)
        except BadInput:
            return None

    def _notice_changes_by_hand(self) -> None:
        history = self.history
        history.attempts = [each for each in history.attempts if self.work(each).is_dir()]
        if not self.submitted.is_dir():
            if not self.autograded.is_dir():  # the work was withdrawn
                history.attempts = [attempt for attempt in history.attempts if attempt.draft]
            return
        with files_in(self.submitted) as found:
            files = [file for file in found if not _is_record(file.name)]
            self._in_submitted = digest_of((file.name, _content(file)) for file in files)
        latest = self.attempts[-1] if self.attempts else None
        from_exchange = (self.submitted / EXCHANGE_SECRET_FILE).exists()
        if latest is None or latest.digest != self._in_submitted:
            twins = [each for each in history.attempts if each.digest == self._in_submitted]
            new = Attempt(
                digest=self._in_submitted,
                source="nbgrader" if from_exchange else BY_HAND,
                file=files[0].name if files else "",
                seed_name=twins[0].seed_name if twins else self.student,
                feedback_name=latest.feedback_name if latest else "",
            )
            history.attempts.append(latest := new.timed_as(latest) if latest else new)
        elif from_exchange and latest.time and (time := self._time()) and time > latest.time:
            return
        try:
            if (time := time_in(self.submitted)) != latest.time:
                latest.time, latest.time_is_unknown = time, False
        except BadInput:
            latest.time, latest.time_is_unknown = None, True


def digest_of(files: Iterable[tuple[str, bytes]]) -> str:
    digest = hashlib.sha256()
    for name, content in files:
        digest.update(name.encode(errors="replace") + hashlib.sha256(content).digest())
    return digest.hexdigest()[:16]


def _content(file: File) -> bytes:
    try:
        return file.read()
    except BadInput as error:
        return str(error).encode()


def _is_record(name: str) -> bool:
    return name in (TIMESTAMP_FILE, EXCHANGE_SECRET_FILE, "receipt.json")


def _copy_work(source: Path, target: Path) -> None:
    def left_out(folder: str, names: list[str]) -> list[str]:
        return [n for n in names if is_clutter((n,)) or (_is_record(n) and Path(folder) == source)]

    shutil.copytree(source, target, symlinks=True, ignore=left_out, dirs_exist_ok=True)
