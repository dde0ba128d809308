"""The mean difference between two rankings on the same questions, with its interval."""

from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from solutions.shared.awkward import PAST_A_THOUSAND

from ._intervals import Seen, difference, run, shown


def cases(rng: Random) -> list[Case]:
    def case(kind: str, before: list[float], after: list[float]) -> Case:
        call = f"`paired_gain({shown(before)}, {shown(after)})`:"
        return Case(kind, call, {"before": before, "after": after})

    def better(same: int = 0) -> tuple[list[float], list[float]]:
        hits = rng.randint(3, 5)
        tail = [1] * same + [0] * (same // 2)
        return [0.75, 0.5, *[0] * hits, *tail], [0.5, rng.choice([0.75, 1]), *[1] * hits, *tail]

    return [
        case("better", *better()),
        case("better", [0.5, 0.25, 0], [0.75, rng.choice([0.5, 2 / 3]), 1 / 3]),
        case("ties", *better(same=rng.randint(2, 3))),
        case("ties", [1, 0, 0.5], [1, 0, 0.5]),
        case("ties", [0, 0, 0], [1 / 3, 1 / 3, 1 / 3]),
        case("worse", *better()[::-1]),
        case("worse", [1, 0], [0, 1]),
        case("worse", [0, 0, 1], [1, 1, 1]),
        case("refused", [0, 1, 1], [1, 1]),
        case("refused", [0, 1], [1, 1, 0]),
        case("refused", [0, 1, 1], [1]),
        case("refused", [0], [1]),
        case("refused", [1], [1]),
        case("refused", [], []),
        case("ties", [0] * (PAST_A_THOUSAND + 50), [0.0] * PAST_A_THOUSAND + [1.0] * 50),
    ]


def drive(paired_gain: Any, before: list[float], after: list[float]) -> Seen:
    return run(paired_gain, before, after, may_refuse=not 2 <= len(before) == len(after))


def _expected(given: Given) -> dict[str, float]:
    differences = [new - old for old, new in zip(given["before"], given["after"], strict=True)]
    n = len(differences)
    gain = sum(differences) / n
    margin = 1.96 * (sum((each - gain) ** 2 for each in differences) / (n - 1) / n) ** 0.5
    return {"gain": gain, "low": gain - margin, "high": gain + margin}


@rule("the gain", "better")
def the_gain(given: Given, seen: Seen) -> Finding:
    advice = _("It comes first, and is the mean of `after` minus `before`. Do not round it.")
    return difference(seen, {"gain": _expected(given)["gain"]}, advice)


@rule("a paired margin", "better", weight=2)
def paired_margin(given: Given, seen: Seen) -> Finding:
    advice = _(
        "Take the sample standard deviation of the differences, as `statistics.stdev` does. "
        "Multiply it by 1.96, and divide by the square root of their number. Do not limit the ends."
    )
    return difference(seen, _expected(given), advice)


@rule("every question counts", "ties", if_crash="All the differences may be equal, or 0.")
def every_question(given: Given, seen: Seen) -> Finding:
    return difference(seen, _expected(given), _("Count every question, even with no difference."))


@rule("a gain can be negative", "worse", if_crash="Two questions are enough.")
def may_be_negative(given: Given, seen: Seen) -> Finding:
    advice = _("Keep the sign, and do not limit the results to any range.")
    return difference(seen, _expected(given), advice)


@rule(
    "refuses what it cannot pair", "refused", if_crash="Test the lengths, and raise `ValueError`."
)
def refuses(given: Given, seen: Seen) -> Finding:
    if seen["numbers"] is None:
        return None
    return _(
        "It returned a result. Raise `ValueError` unless the lengths are equal, and 2 or more."
    )


@rule("leaves the lists unchanged", guard=True)
def unchanged(given: Given, seen: Seen) -> Finding:
    return _("It changed `before` or `after`. Work on a new list.") if seen["changed"] else None


EXERCISE = Exercise(
    id="paired_gain",
    name="paired_gain",
    title="The gain",
    points=2,
    cases=cases,
    drive=drive,
    rules=(the_gain, paired_margin, every_question, may_be_negative, refuses, unchanged),
    hints=(
        "First make one list: for each question, its recall after minus its recall before.",
        "`zip(before, after)` gives the pairs. It stops at the shorter list, so test the lengths.",
        "Give that one list to `statistics.fmean` for the gain, and to `statistics.stdev` for `s`.",
    ),
    off_limits=("memorylab.worked.measuring:paired_gain",),
    explanation="You can now tell an improvement from luck with the questions.",
)
