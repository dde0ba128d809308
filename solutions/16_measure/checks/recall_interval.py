"""Mean recall, with the plus four interval."""

from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from solutions.shared.awkward import PAST_A_THOUSAND

from ._intervals import Seen, difference, run, shown


def cases(rng: Random) -> list[Case]:
    def case(kind: str, scores: list[float]) -> Case:
        return Case(kind, f"`recall_interval({shown(scores)})`:", {"scores": scores})

    def hits(found: int, missed: int) -> list[float]:
        return [1, *rng.sample([1] * (found - 1) + [0] * missed, found + missed - 1)]

    return [
        case("whole", hits(rng.randint(5, 7), rng.randint(3, 4))),
        case("whole", hits(rng.randint(5, 9), rng.randint(30, 40))),
        case("whole", [1, 0, 0]),
        case("parts", [0.5, 1, 0, 0.25, 1 / 3, *rng.choices([0.75, 1.0], k=rng.randint(2, 6))]),
        case("parts", [0.5] * rng.randint(3, 9)),
        case("ends", [1] * rng.randint(3, 9)),
        case("ends", [0] * rng.randint(3, 9)),
        case("ends", [1.0]),
        case("ends", [0]),
        case("ends", [0, *[1] * 40]),
        case("empty", []),
        case("whole", [1.0] * PAST_A_THOUSAND + [0.0] * 200),
    ]


def drive(recall_interval: Any, scores: list[float]) -> Seen:
    return run(recall_interval, scores, may_refuse=not scores)


def _recall(given: Given) -> dict[str, float]:
    return {"recall": sum(given["scores"]) / len(given["scores"])}


def _ends(given: Given) -> dict[str, float]:
    scores = [*given["scores"], 1, 1, 0, 0]
    p = sum(scores) / len(scores)
    margin = 1.96 * (p * (1 - p) / len(scores)) ** 0.5
    return {"low": max(p - margin, 0), "high": min(p + margin, 1)}


@rule("the mean", "whole")
def the_mean(given: Given, seen: Seen) -> Finding:
    advice = _("It comes first, and is the mean of all the real scores alone. Do not round it.")
    return difference(seen, _recall(given), advice)


@rule("plus four", "whole", weight=2)
def plus_four(given: Given, seen: Seen) -> Finding:
    advice = _(
        "Add 2 to the sum and 4 to the count, in the margin too. The middle of the interval is "
        "that new mean. Use 1.96, and do not round."
    )
    return difference(seen, _ends(given), advice, first=1)


@rule("partial recall counts", "parts")
def partial_recall(given: Given, seen: Seen) -> Finding:
    advice = _("Add the scores as they are: 0.5 is half of a hit. Use the same margin as always.")
    return difference(seen, _recall(given) | _ends(given), advice)


@rule("stays between 0 and 1", "ends", if_crash="One score is enough, and all may be equal.")
def stays_in_range(given: Given, seen: Seen) -> Finding:
    advice = _("Use the plus four method here too, then limit each end to the range from 0 to 1.")
    return difference(seen, _recall(given) | _ends(given), advice)


@rule(
    "refuses no scores", "empty", if_crash="Test for an empty list first, and raise `ValueError`."
)
def refuses_nothing(given: Given, seen: Seen) -> Finding:
    if seen["numbers"] is None:
        return None
    return _("It returned a result. With no scores there is no recall, so raise `ValueError`.")


@rule("leaves the list unchanged", guard=True)
def unchanged(given: Given, seen: Seen) -> Finding:
    return _("It changed `scores`. Work on a new list.") if seen["changed"] else None


EXERCISE = Exercise(
    id="recall_interval",
    name="recall_interval",
    title="Recall with an interval",
    points=2,
    cases=cases,
    drive=drive,
    rules=(the_mean, plus_four, partial_recall, stays_in_range, refuses_nothing, unchanged),
    hints=(
        "You need two means: one of the real scores, and one with the four imaginary questions.",
        "With those four, `n` is `len(scores) + 4`, and the sum of the scores is 2 larger.",
        "Compute the margin from that `p` and `n`. Then use `max(0, ...)` and `min(1, ...)`.",
    ),
    off_limits=("memorylab.worked.measuring:recall_interval",),
    explanation="Your recall now says how much it could change with other questions.",
)
