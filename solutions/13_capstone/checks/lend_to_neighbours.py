"""Each message lends part of its score to the messages around it."""

import math
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Given, rule


def cases(rng: Random) -> list[Case]:
    def case(kind: str, scores: list[float], shares: list[float]) -> Case:
        given = {"scores": scores, "shares": shares}
        return Case(kind, f"`lend_to_neighbours({scores}, {shares})`", given)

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
    ]


def drive(lend_to_neighbours: Any, scores: list[float], shares: list[float]) -> Any:
    before = list(scores)
    returned = lend_to_neighbours(scores, shares)
    result = snapshot(returned)
    if scores != before:
        raise WrongResult("changed `scores`, so a loan gets lent again. Add up in a new list.")
    if returned is scores:
        raise WrongResult("returned `scores` itself. Return a new list, even with nothing to lend.")
    if not isinstance(result, list) or len(result) != len(scores):
        raise WrongResult(f"returned {brief(result)}. Return one number for each score.")
    return result


def _unless_right(given: Given, seen: list[float], advice: str) -> str | None:
    scores, weights = given["scores"], [1, *given["shares"]]
    expected = [
        sum(
            weights[abs(i - j)] * score
            for j, score in enumerate(scores)
            if abs(i - j) < len(weights)
        )
        for i in range(len(scores))
    ]
    if all(math.isclose(a, b, abs_tol=1e-4) for a, b in zip(seen, expected, strict=True)):
        return None
    return f"returned {seen}, not {expected}. {advice}"


@rule("lends both ways", "middle")
def both_ways(given: Given, seen: list[float]) -> str | None:
    advice = "A lender keeps its score, and `shares[0]` of it goes one step to each side."
    if len(given["shares"]) > 1:
        advice = "Each later share goes one step further, whatever the shares before it."
    return _unless_right(given, seen, advice)


@rule("loans add up", "several")
def adds_up(given: Given, seen: list[float]) -> str | None:
    advice = (
        "Add every loan, negative ones too. Lend only from the original scores, and do not round."
    )
    return _unless_right(given, seen, advice)


@rule("stops at the ends", "ends", if_crash="The list may be shorter than `shares`, or empty.")
def stops_at_ends(given: Given, seen: list[float]) -> str | None:
    advice = "Do the first and last messages lend? Does a negative index wrap round to the far end?"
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
