"""Each message lends part of its score to the messages around it."""

from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from solutions.shared.awkward import PAST_A_HUNDRED, PAST_A_THOUSAND

_TOLERANCE = 1e-6  # of the sizes that were added up; 32-bit floats are within it
_SHOWN_WHOLE = 10


def cases(rng: Random) -> list[Case]:
    def case(kind: str, scores: list[float], shares: list[float]) -> Case:
        call = f"`lend_to_neighbours({_shown(scores)}, {_shown(shares)})`:"
        return Case(kind, call, {"scores": scores, "shares": shares})

    def score() -> int:
        return rng.randrange(3, 20, 2)

    return [
        case("middle", [0, 0, score(), 0, 0], [0.5]),
        case("middle", [0, 0, 0, score(), 0, 0, 0], [0.25, 0.5]),
        case("middle", [0, 0, 0, score(), 0, 0, 0], [0, 0.5, 0.25]),
        case("several", [0, 0, score(), score(), -score(), score(), 0, 0], [0.5, 0.25]),
        case("several", [0, score() / 32, score() / 32, 0], [0.25]),
        case("ends", [score(), 0, 0, 0, 0, score()], [0.5, 0.25]),
        case("ends", [score(), score()], [0.5, 0.25, 0.125]),
        case("ends", [score(), score()], []),
        case("ends", [], [0.5]),
        case("ends", [score()], [0.5]),
        case("ends", [0, 0], [0.5]),
        case("middle", [0, 0, 0, 0, score(), 0, 0, 0, 0], [0.25, 0.25, 1, 1.5]),
        case("several", [0, 0, -3, -3, -3, 0, 0], [0.5, -0.25]),
        case("several", [0, 1e-13, 3e-13, 0, 0, 0, 1 / 3, 0, 7e9, 0], [1 / 3]),
        case("ends", [3, 3, 3], [0.5, 0.5]),
        case("ends", [5, *[0] * PAST_A_HUNDRED], [0.001] * PAST_A_HUNDRED),
        case("several", [0, *(n % 7 for n in range(PAST_A_THOUSAND)), 0], [0.5]),
    ]


def _shown(numbers: list[float]) -> str:
    return repr(numbers) if len(numbers) <= _SHOWN_WHOLE else brief(numbers)


def drive(lend_to_neighbours: Any, scores: list[float], shares: list[float]) -> list[float]:
    before, handed = list(scores), list(shares)
    returned = lend_to_neighbours(scores, handed)
    result = snapshot(returned)
    if scores != before:
        raise WrongResult(_("It changed `scores`, so a loan is lent again. Add up in a new list."))
    if returned is scores:
        raise WrongResult(
            _("It returned `scores` itself. Return a new list, even with nothing to lend.")
        )
    if not (
        isinstance(result, list)
        and len(result) == len(scores)
        and all(type(total) in (int, float) for total in result)
    ):
        shown = brief(result)
        raise WrongResult(_(t"It returned {shown}. Return one number for each score."))
    if snapshot(lend_to_neighbours(before, tuple(shares))) != result or handed != shares:
        raise WrongResult(
            _(
                "It changed `shares`, or a second call gave another result. Keep nothing between calls."
            )
        )
    return result


def _unless_right(given: Given, seen: list[float], advice: str) -> Finding:
    scores, weights = given["scores"], [1, *given["shares"]]
    if len(seen) != len(scores):
        return _("Return one number for each score.")
    parts = [
        [
            weights[abs(i - j)] * scores[j]
            for j in range(max(0, i - len(weights) + 1), min(len(scores), i + len(weights)))
        ]
        for i in range(len(scores))
    ]
    for place, (got, added) in enumerate(zip(seen, parts, strict=True)):
        if abs(got - (due := sum(added))) > _TOLERANCE * sum(map(abs, added)) + 1e-15:
            shown = _shown(seen)
            fault = _(t"It returned {shown}. At index {place} that is {got}; expected {due}.")
            return f"{fault} {advice}"
    return None


@rule("lends both ways", "middle")
def both_ways(given: Given, seen: list[float]) -> Finding:
    advice = _("A lender keeps its score, and `shares[0]` of it goes one step to each side.")
    if len(given["shares"]) > 1:
        advice = _("Each later share goes one step further, whatever the shares before it.")
    return _unless_right(given, seen, advice)


@rule("loans add up", "several")
def adds_up(given: Given, seen: list[float]) -> Finding:
    advice = _(
        "Add every loan, negative ones too. Lend only from the original scores, and do not round."
    )
    return _unless_right(given, seen, advice)


@rule("stops at the ends", "ends", if_crash="The list may be shorter than `shares`, or empty.")
def stops_at_ends(given: Given, seen: list[float]) -> Finding:
    advice = _(
        "Do the first and last messages lend, with every share? Does a negative index wrap round "
        "to the far end?"
    )
    return _unless_right(given, seen, advice)


EXERCISE = Exercise(
    id="lend_to_neighbours",
    name="lend_to_neighbours",
    title="Lend to the neighbours",
    points=2,
    part="capstone",
    cases=cases,
    drive=drive,
    rules=(both_ways, adds_up, stops_at_ends),
    hints=(
        "Start from a copy of `scores`. Read from the original and add to the copy.",
        "`enumerate(shares, start=1)` gives each distance with its share.",
        "For each `i` in `range(len(scores) - distance)`, the messages `i` and `i + distance` "
        "lend to each other.",
    ),
    off_limits=(
        "memorylab.worked.capstone_steps:lend_to_neighbours",
        "memorylab.layers.steps:lend_to_neighbours",
    ),
    explanation="A reply can now be found by the words of the question that it answers.",
)
