"""A student's score in a class: the course's weights, and then any late penalty."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from autograder.checking.verdict import Verdict
from autograder.classroom.settings import Settings
from autograder.grading.job import GradedLesson
from autograder.grading.report import Report
from autograder.grading.score import Score, score
from autograder.language import _
from autograder.reporting.wording import figure


@dataclass(frozen=True)
class StudentReport(Report):
    penalties: Mapping[str, float] = field(default_factory=dict)  # per cent, by lesson

    @cached_property
    def on_time(self) -> Score:
        return score(self.verdicts, self.scheme)

    @cached_property
    def score(self) -> Score:
        """A late lesson loses its percentage of what it adds to the weighted score."""
        kept = [
            verdict.model_copy(update={"points": verdict.points * (1 - percent / 100)})
            for graded in self.lessons
            for percent in [self.penalties.get(graded.lesson.name, 0)]
            for verdict in graded.verdicts
        ]
        return replace(self.on_time, total=score(kept, self.scheme).total)

    @property
    def late_penalty(self) -> float:
        return round(self.on_time.total - self.score.total, 2)

    @property
    def not_graded(self) -> list[str]:
        return [verdict.id for verdict in self.verdicts if verdict.status == "not_graded"]

    @property
    def pending(self) -> list[str]:
        """What is still to be marked by hand."""
        return [verdict.id for verdict in self.verdicts if verdict.status == "pending"]

    @property
    def total(self) -> float | None:
        """The grade. It stays blank while this student is still owed a verdict or a mark."""
        return None if self.not_graded or self.pending else self.score.total

    def supposing(self, share: float) -> StudentReport:
        """With this share of the points for whatever is still to be marked."""

        def marked(verdict: Verdict) -> Verdict:
            mark = {"status": "failed", "points": share * verdict.max_points}
            return verdict.model_copy(update=mark) if verdict.status == "pending" else verdict

        lessons = [replace(x, verdicts=[*map(marked, x.verdicts)]) for x in self.lessons]
        return replace(self, lessons=lessons) if self.pending else self

    @property
    def headline(self) -> str:
        if self.not_graded:
            return _("This has not been graded yet.")
        if self.pending:
            return _("The score is pending: some of this work is waiting to be marked.")
        score, penalty = figure(self.score.total), figure(self.late_penalty)
        if not self.late_penalty:
            return super().headline
        if self.score.passed:
            return _(t"{score} of 100, a pass, after a late penalty of {penalty}")
        return _(t"{score} of 100, not yet a pass, after a late penalty of {penalty}")

    def as_data(self) -> dict[str, Any]:
        return super().as_data() | {
            "score": self.total,
            "passed": None if self.total is None else self.score.passed,
            "late_penalty": self.late_penalty,
            "not_graded": self.not_graded,
            "pending": self.pending,
        }


def penalised_report(
    settings: Settings, lessons: list[GradedLesson], days: Mapping[str, int]
) -> StudentReport:
    """days: how late each lesson is, by its name."""
    percents = {name: min(100, settings.late_penalty * late) for name, late in days.items()}
    penalties = {name: percent for name, percent in percents.items() if percent}
    return StudentReport(lessons, weights=settings.weights, penalties=penalties)
