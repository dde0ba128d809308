"""One student's work on one lesson: every attempt at it, and the marks given by hand.

attempts/<student>/<lesson>/ keeps them all. submitted/ holds the latest, as nbgrader expects, and
whatever else is found there is a new attempt. autograded/ and the gradebook show the one that counts.
"""

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from autograder.classroom.archives import File, files_in, is_clutter
from autograder.classroom.folder import EXCHANGE_SECRET_FILE, TIMESTAMP_FILE, Classroom
from autograder.classroom.settings import Record
from autograder.classroom.term import fingerprints
from autograder.classroom.term.deadlines import Deadline, time_in, timestamp
from autograder.classroom.term.marks import Mark
from autograder.classroom.term.results import Basis, Result, seeds_for
from autograder.classroom.transaction import Transaction
from autograder.course import Lesson
from autograder.errors import BadInput

HISTORY_FILE = "history.json"
BY_HAND = "by hand"
Added = Literal["new", "resubmitted", "older", "unchanged"]


class Attempt(BaseModel):
    digest: str  # of its files, and the name of their folder
    source: str  # an LMS's name, or BY_HAND
    file: str  # as it was named there
    seed_name: str  # what its hidden seed is drawn from, which a group shares
    collected: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    time: AwareDatetime | None = None
    time_is_unknown: bool = False  # there is one, but it could not be read
    flagged_late: bool = False
    order: int = 0  # grows with each upload, where an LMS gives no time
    time_as_written: str = ""
    draft: bool = False
    group: str = ""
    feedback_name: str = ""  # of a file that the LMS will return to this student
    unreadable: str = ""  # why, if that was plain when it was collected
    zeroed: bool = False  # an earlier release scored it as zero for being unreadable

    def is_before(self, other: Attempt) -> bool:
        if other.source == BY_HAND != self.source and (self.order or self.time):
            when, theirs = (self.order, self.time), (other.order, other.time)
            if when == theirs:  # that was placed by hand over this very upload
                return True
        if self.order and other.order:
            return self.order < other.order
        return bool(self.time and other.time and self.time < other.time)

    def days_late(self, deadline: Deadline) -> int | None:
        return deadline.days_late(
            self.time, unknown=self.time_is_unknown, flagged=self.flagged_late
        )

    def timed_as(self, other: Attempt) -> Attempt:
        times = ("time", "time_is_unknown", "flagged_late", "order", "time_as_written")
        return self.model_copy(update={name: getattr(other, name) for name in times})


class History(Record):
    format: Literal[2] = 2
    attempts: list[Attempt] = Field(default_factory=list)  # the oldest first
    marks: dict[str, dict[str, Mark]] = Field(default_factory=dict)  # by exercise, then answer
    shown: str = ""  # a digest of what autograded/ and the gradebook hold
    shown_answers: dict[str, str] | None = None  # which the gradebook's marks were given for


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
        """Those that were handed in, which a draft was not."""
        return [attempt for attempt in self.history.attempts if not attempt.draft]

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
                    self._results[attempt.digest] = stored
        return self._results[attempt.digest]

    def forget_results(self) -> None:
        self._results.clear()

    def add(self, new: Attempt) -> Added:
        """Put an attempt in its place in time. The same work, handed in again, is no later."""
        attempts = self.history.attempts
        twins = [attempt for attempt in attempts if attempt.digest == new.digest]
        if twins:
            new = new.model_copy(update={"seed_name": twins[0].seed_name})
        for twin in twins:
            if new.draft and not (twin.draft or twin.time_is_unknown):
                return "unchanged"  # it was handed in, and then reopened
            if twin.draft or twin.time_is_unknown:
                if new.time_is_unknown and not (new.time_as_written or new.source == BY_HAND):
                    return "unchanged"
                attempts.remove(twin)
                added = self._insert(new)
                return added if twin.draft and not new.draft else "unchanged"
            if self._is_same_upload(twin, new):
                if new.order or new.time:  # Canvas lifts its flag when it grants an extension
                    attempts[attempts.index(twin)] = twin.timed_as(new)
                return "unchanged"
        return self._insert(new)

    def _is_same_upload(self, known: Attempt, new: Attempt) -> bool:
        if new.source == BY_HAND:
            return known == self.attempts[-1]
        if new.order or new.time_as_written:
            same_time = new.time is not None and known.time == new.time
            return same_time or (known.order, known.time_as_written) == (
                new.order,
                new.time_as_written,
            )
        # Nothing tells. Collecting again must not undo what has since been placed by hand.
        later = self.history.attempts[self.history.attempts.index(known) + 1 :]
        return new.time_is_unknown or all(attempt.source == BY_HAND for attempt in later)

    def _insert(self, new: Attempt) -> Added:
        attempts, is_first = self.history.attempts, not self.attempts
        place = next((n for n, other in enumerate(attempts) if new.is_before(other)), len(attempts))
        if place and (before := attempts[place - 1]).digest == new.digest:
            before.feedback_name = new.feedback_name or before.feedback_name
            if not (before.time or before.order) and (new.time or new.order):
                attempts[place - 1] = before.timed_as(new)
            return "unchanged"
        if attempts[place:] and attempts[place].digest == new.digest:
            attempts[place] = attempts[place].timed_as(new)
            return "unchanged"
        attempts.insert(place, new)
        if is_first:
            return "new"
        return "resubmitted" if self.attempts[-1] is new else "older"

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
