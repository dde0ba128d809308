"""The score out of 100, and whether it passes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from autograder.checking.verdict import Verdict
from autograder.manifest import QUESTIONS, Scheme


@dataclass(frozen=True)
class PartScore:
    earned: float
    out_of: float


@dataclass(frozen=True)
class Score:
    total: float
    parts: dict[str, PartScore]  # those that were graded, scaled so that they add up to 100
    scheme: Scheme
    code_left_out: bool = False  # there was code to grade, and none of it could be
    undecided: bool = False  # whether it passes depends on an exercise whose rule raised

    @property
    def short_parts(self) -> dict[str, float]:
        """The parts that are below their own minimum for a pass, each with that minimum."""
        needed = {
            part: round(self.scheme.parts[part].pass_share * result.out_of, 2)
            for part, result in self.parts.items()
        }
        return {part: least for part, least in needed.items() if self.parts[part].earned < least}

    @property
    def passed(self) -> bool:
        # On the rounded figures, so that a pass never disagrees with what is shown.
        enough = self.total >= self.scheme.pass_score and not self.short_parts
        return enough and not self.code_left_out and not self.undecided


def score(verdicts: Iterable[Verdict], scheme: Scheme) -> Score:
    """Whatever was not graded is left out, and the parts that remain scale up to 100."""
    verdicts = list(verdicts)
    result = _of_graded(verdicts, scheme)
    if result.passed and any(verdict.rule_raised for verdict in verdicts):
        # Or an answer could pass by being so wrong that it is left out.
        worst = [
            v.model_copy(update={"status": "failed"}) if v.rule_raised else v for v in verdicts
        ]
        return replace(result, undecided=not _of_graded(worst, scheme).passed)
    return result


def _of_graded(verdicts: list[Verdict], scheme: Scheme) -> Score:
    weights = scheme.weights
    counted = [verdict for verdict in verdicts if weights.get(verdict.part)]
    counted = [v for v in counted if v.status != "pending"]
    graded = [verdict for verdict in counted if verdict.status != "not_graded"]
    code = {verdict.status for verdict in counted if verdict.part != QUESTIONS}
    shares = {
        part: sum(v.points for v in own) / sum(v.max_points for v in own)
        for part in weights
        if any(v.max_points for v in graded if v.part == part)
        for own in [[v for v in graded if v.part == part]]
    }
    out_of = {part: 100 * weights[part] / sum(weights[p] for p in shares) for part in shares}
    earned = {part: share * out_of[part] for part, share in shares.items()}
    parts = {part: PartScore(round(earned[part], 2), round(out_of[part], 2)) for part in shares}
    return Score(round(float(sum(earned.values())), 2), parts, scheme, code == {"not_graded"})
