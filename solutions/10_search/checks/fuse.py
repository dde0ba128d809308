from random import Random
from typing import Any

import numpy as np

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule

from ._scores import as_scores, close, mismatch

NO_OPINION = "A list of equal scores has a deviation of 0, and its z-scores are all 0."


def cases(random: Random) -> list[Case]:
    def scores(size: int, scale: float) -> list[float]:
        return [round(value * scale, 3) for value in random.sample(range(1, 30), size)]

    situations: list[tuple[str, list[float], list[float]]] = [
        ("scales", [0, *scores(3, 0.3)], scores(4, 0.03)),
        ("scales", [0, 0, *scores(1, 1), 0, 0], [-0.1, *scores(4, 0.01)]),
        ("scales", scores(2, 5), scores(2, 0.002)),
        ("equal", [0, 0, 0], scores(3, 0.03)),
        ("equal", scores(4, 0.3), [0.5] * 4),
        ("equal", scores(3, 0.3), [0.1] * 3),  # their mean is rounded, so the deviation is not 0
        ("few", scores(1, 0.3), scores(1, 0.03)),
        ("few", [], []),
    ]
    return [
        Case(kind, f"For {keyword} and {semantic}:", {"keyword": keyword, "semantic": semantic})
        for kind, keyword, semantic in situations
    ]


def drive(answer: Any, keyword: list[float], semantic: list[float]) -> dict[str, Any]:
    return {"fused": as_scores(answer(keyword, semantic), "fuse"), "inputs": [keyword, semantic]}


def _summed(given: Given, ddof: int) -> Any:
    total = np.zeros(len(given["keyword"]))
    for scores in map(np.array, (given["keyword"], given["semantic"])):
        if scores.size and np.ptp(scores):
            total += (scores - scores.mean()) / scores.std(ddof=ddof)
    return total


def right_sums(given: Given, seen: Any) -> Finding:
    fused, expected = seen["fused"], _summed(given, 0)
    if close(fused, expected) or close(fused, _summed(given, 1)):
        return None
    if len(fused) != len(expected):
        likely = "Return one sum for each document."
    elif close(fused, np.add(given["keyword"], given["semantic"])):
        likely = "Those are the raw scores added, in which keywords drown the cosines."
    elif close(fused, expected / 2):
        likely = "That is the mean of the two z-scores. Return their sum."
    elif close(sorted(fused), sorted(expected)):
        likely = "Keep the scores in the order of the documents."
    elif len(set(given["semantic"])) == 1 and close(np.abs(fused - expected), [1] * len(fused)):
        likely = (
            "Rounding can leave equal scores with a tiny deviation, instead of 0. "
            "Test whether the scores themselves are equal."
        )
    elif 1 in (len(set(given["keyword"])), len(set(given["semantic"]))):
        likely = f"{NO_OPINION} The other list still counts."
    else:
        likely = (
            "From each score subtract its own list's mean, then divide by that list's deviation."
        )
    return f"{mismatch(fused, expected)} {likely}"


@rule("inputs unchanged", guard=True)
def unchanged(given: Given, seen: Any) -> Finding:
    same = seen["inputs"] == [given["keyword"], given["semantic"]]
    return None if same else "It changed a list that it was given."


EXERCISE = Exercise(
    id="fuse",
    name="fuse",
    title="Fuse two lists of scores",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("one scale", "scales", weight=3)(right_sums),
        rule("equal scores", "equal", if_crash=NO_OPINION)(right_sums),
        rule(
            "one document or none",
            "few",
            guard=True,
            if_crash="A list may have one score, or none.",
        )(right_sums),
        unchanged,
    ),
    hints=(
        "Write a helper that turns one list into its z-scores, and call it twice.",
        "`len(set(scores)) < 2` covers equal scores, a single score and an empty list at once.",
        "`zip` pairs up the two lists of z-scores, ready to add.",
    ),
    off_limits=("memorylab.worked.search:fuse",),
)
