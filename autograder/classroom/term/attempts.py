"""A student's attempts at one lesson, in the order in which they were handed in."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field

from autograder.classroom.settings import Record
from autograder.classroom.term.deadlines import Deadline
from autograder.classroom.term.marks import Mark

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

    @property
    def handed_in(self) -> list[Attempt]:
        """Which a draft was not."""
        return [attempt for attempt in self.attempts if not attempt.draft]

    def add(self, new: Attempt) -> Added:
        """Put an attempt in its place in time. The same work, handed in again, is no later."""
        attempts = self.attempts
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
            return known == self.handed_in[-1]
        if new.order or new.time_as_written:
            same_time = new.time is not None and known.time == new.time
            return same_time or (known.order, known.time_as_written) == (
                new.order,
                new.time_as_written,
            )
        # Nothing tells. Collecting again must not undo what has since been placed by hand.
        later = self.attempts[self.attempts.index(known) + 1 :]
        return new.time_is_unknown or all(attempt.source == BY_HAND for attempt in later)

    def _insert(self, new: Attempt) -> Added:
        attempts, is_first = self.attempts, not self.handed_in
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
        return "resubmitted" if self.handed_in[-1] is new else "older"
