"""The score out of 100, and whether it passes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from autograder.checking.exercise import Part
from autograder.checking.verdict import Verdict

WEIGHTS: Mapping[Part, float] = {"concept": 40, "practical": 35, "capstone": 25}
PASS_SCORE = 80
PASS_PRACTICAL_SHARE = 0.6


@dataclass(frozen=True)
class PartScore:
    earned: float
    out_of: float


@dataclass(frozen=True)
class Score:
    total: float
    parts: dict[Part, PartScore]  # those that were graded, scaled so that they add up to 100
    code_left_out: bool = False  # there was code to grade, and none of it could be

    @property
    def practical_needed(self) -> float:
        practical = self.parts.get("practical")
        return round(PASS_PRACTICAL_SHARE * practical.out_of, 2) if practical else 0

    @property
    def enough_practical(self) -> bool:
        practical = self.parts.get("practical")
        return practical is None or practical.earned >= self.practical_needed

    @property
    def passed(self) -> bool:
        # On the rounded figures, so that a pass never disagrees with what is shown.
        return self.total >= PASS_SCORE and self.enough_practical and not self.code_left_out


def score(verdicts: Iterable[Verdict], weights: Mapping[Part, float] = WEIGHTS) -> Score:
    """Whatever was not graded is left out, and the parts that remain scale up to 100."""
    counted = [verdict for verdict in verdicts if weights.get(verdict.part)]
    graded = [verdict for verdict in counted if verdict.status != "not_graded"]
    code = {verdict.status for verdict in counted if verdict.part != "concept"}
    shares = {
        part: sum(v.points for v in own) / sum(v.max_points for v in own)
        for part in weights
        if (own := [v for v in graded if v.part == part])
    }
    out_of = {part: 100 * weights[part] / sum(weights[p] for p in shares) for part in shares}
    earned = {part: share * out_of[part] for part, share in shares.items()}
    parts = {part: PartScore(round(earned[part], 2), round(out_of[part], 2)) for part in shares}
    return Score(round(float(sum(earned.values())), 2), parts, code == {"not_graded"})
