"""One learner's results, as text or data."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.checking.verdict import Verdict
from autograder.grading.job import GradedLesson
from autograder.grading.score import Score, score
from autograder.language import _
from autograder.manifest import Scheme
from autograder.reporting.wording import STATUS_WORDS, figure


@dataclass(frozen=True)
class Report:
    lessons: list[GradedLesson]
    notes: list[str] = field(default_factory=list)
    weights: Mapping[str, float] | None = None  # in place of the course's own
    isolated: bool | None = field(default=None, kw_only=True)  # None when it is of several runs
    extra: Report | None = field(default=None, kw_only=True)  # the extra lessons, once begun

    @cached_property
    def scheme(self) -> Scheme:
        scheme = self.lessons[0].lesson.course.scheme
        return scheme.with_weights(self.weights) if self.weights else scheme

    @property
    def extra_title(self) -> str:
        return _(self.lessons[0].lesson.course.manifest.extra.title)

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for graded in self.lessons for verdict in graded.verdicts]

    @cached_property
    def score(self) -> Score:
        return score(self.verdicts, self.scheme)

    @property
    def headline(self) -> str:
        total = figure(self.score.total)
        line = (
            _(t"{total} of 100, a pass")
            if self.score.passed
            else _(t"{total} of 100, not yet a pass")
        )
        left_out = ", ".join(v.id for v in self.verdicts if v.status == "not_graded")
        return _(t"{line} (not graded, and left out: {left_out})") if left_out else line

    @property
    def obstacles(self) -> list[str]:
        """What rules out a pass, whatever the score is."""
        if self.score.code_left_out:
            return [
                _("None of the code could be graded, and the questions alone cannot earn a pass.")
            ]
        if self.score.undecided:
            return [_("A pass depends on an exercise whose check could not judge your result.")]
        return []

    @property
    def advice(self) -> list[str]:
        """What a pass still needs, and where the most points are to be had."""
        advice = []
        if self.score.total < self.scheme.pass_score:
            needed = figure(self.scheme.pass_score)
            advice.append(_(t"A pass needs {needed}."))
        for part, least in self.score.short_parts.items():
            needed, name = figure(least), _(self.scheme.parts[part].name).lower()
            advice.append(
                _(t"It also needs {needed} from the {name}.")
                if advice
                else _(t"A pass needs {needed} from the {name}.")
            )
        advice = self.obstacles + ([" ".join(advice)] if advice else [])
        if len(self.lessons) > 1 and (revisit := self._lesson_to_revisit()):
            number, title = revisit.lesson.number, revisit.lesson.title
            advice.append(_(t"Lesson to revisit: {number} {title}."))
        return advice

    def _lesson_to_revisit(self) -> GradedLesson | None:
        """The first unfinished lesson while some are not begun; after that, the costliest."""
        unfinished = [graded for graded in self.lessons if graded.lost]
        if any(not graded.begun for graded in unfinished):
            return unfinished[0]

        def score_if_mended(mended: GradedLesson) -> float:
            rest = [v for graded in self.lessons if graded is not mended for v in graded.verdicts]
            full = [v.model_copy(update={"points": v.max_points}) for v in mended.verdicts]
            return score(rest + full, self.scheme).total

        return max(unfinished, key=score_if_mended, default=None)

    def as_data(self) -> dict[str, Any]:
        return {
            "score": self.score.total,
            "passed": self.score.passed,
            **({} if self.isolated is None else {"isolated": self.isolated}),
            "parts": {part: vars(result) for part, result in self.score.parts.items()},
            "exercises": {
                verdict.id: verdict.model_dump(include={"status", "points", "max_points", "part"})
                | {"lesson": graded.lesson.name, "feedback": verdict.feedback}
                | ({"points": None} if verdict.status == "pending" else {})
                for graded in self.lessons
                for verdict in graded.verdicts
            },
            "repairs": {g.lesson.name: g.repairs for g in self.lessons if g.repairs},
            "notes": self.notes + self.obstacles,
            **(
                {"extra": {"title": self.extra_title, **self.extra.as_data()}} if self.extra else {}
            ),
        }

    def as_text(self) -> str:
        headline = self.headline
        lines = [*self._details(), _(t"Score: {headline}."), *self.advice]
        if self.extra:
            title, headline = self.extra_title, self.extra.headline
            lines += ["", *self.extra._details(), _(t"{title}, scored separately: {headline}.")]
            lines += self.extra.advice
        return "\n".join(lines)

    def _details(self) -> list[str]:
        lines = []
        for graded in self.lessons:
            lines.append(f"{graded.lesson.number} {graded.lesson.title}: {graded.tally}")
            if graded.begun or len(self.lessons) == 1:
                lines += [line for verdict in graded.verdicts for line in _verdict_lines(verdict)]
                lines += ["  " + _(t"Note: {repair}.") for repair in graded.repairs] + [""]
        lines += [*self.notes, ""] if lines[-1] or self.notes else []
        for part, result in self.score.parts.items():
            points, most = figure(result.earned).rjust(6), figure(result.out_of)
            lines.append(_(self.scheme.parts[part].name).ljust(22) + _(t"{points} of {most}"))
        return lines


def _verdict_lines(verdict: Verdict) -> list[str]:
    points = f"{figure(verdict.points)}/{figure(verdict.max_points)}"
    lines = [f"  {_(STATUS_WORDS[verdict.status]):<15}{points:>7}  {verdict.id}"]
    if verdict.status not in ("passed", "not_attempted"):
        for paragraph in verdict.feedback.splitlines():
            plain = "".join(c if c.isprintable() else " " for c in paragraph)  # no terminal codes
            lines += textwrap.wrap(plain, 96, initial_indent=" " * 6, subsequent_indent=" " * 6)
    return lines
