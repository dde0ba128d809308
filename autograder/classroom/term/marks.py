"""Marks and comments given by hand. Each belongs to the answer that it was given for."""

import hashlib
from collections.abc import Mapping

from pydantic import BaseModel

from autograder.checking.verdict import Verdict
from autograder.language import _
from autograder.reporting.wording import figure


class Mark(BaseModel):
    points: float | None = None
    extra: float | None = None
    comment: str | None = None

    def __bool__(self) -> bool:
        return self.points is not None or bool(self.extra or self.comment)


def answer_digests(answers: Mapping[str, str], unreadable_work: str = "") -> dict[str, str]:
    """Blank lines and trailing spaces change no answer. Unreadable work is one answer to everything."""
    return {
        exercise: unreadable_work or hashlib.sha256(_tidy(source).encode()).hexdigest()[:16]
        for exercise, source in answers.items()
    }


def _tidy(source: str) -> str:
    return "\n".join(filter(None, map(str.rstrip, source.splitlines())))


def with_mark(verdict: Verdict, mark: Mark | None) -> Verdict:
    """As in nbgrader: a mark replaces the automatic points, and extra credit adds to either."""
    if not mark:
        return verdict
    verdict, remarks = verdict.model_copy(), []
    if mark.points is not None:
        points, most = figure(mark.points), figure(verdict.max_points)
        remarks.append(_(t"Marked by hand: {points} of {most}."))
        if verdict.status in ("not_graded", "not_attempted", "pending"):
            verdict.message = ""
        verdict.points = mark.points
        verdict.status = "passed" if mark.points >= verdict.max_points else "failed"
    if mark.extra:
        extra = figure(mark.extra)
        remarks.append(_(t"Extra credit: {extra}."))
        verdict.points += mark.extra
    verdict.message = "\n".join(filter(None, [*remarks, verdict.message]))
    return verdict
