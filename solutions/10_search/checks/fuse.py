"""Lesson 10: two lists of scores, put on one scale and added."""

from random import Random
from typing import Any, TypedDict

import numpy as np

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import N_, _

from ._scores import SHORT_LIST, TOLERANCE, as_scores, close, is_rounded, mismatch

EQUAL_SCORES = N_("A list of equal scores has a deviation of 0, and its z-scores are all 0.")
EPSILON = 2e-8  # what an answer may add to a deviation, so that it never divides by 0
MANY = 210  # no more, since a right answer may work out the deviation again for each score


class Seen(TypedDict):
    fused: list[float]
    inputs: list[list[Any]]  # the two lists, after the call


def cases(random: Random) -> list[Case]:
    def scores(size: int, scale: float) -> list[float]:
        return [round(value * scale, 3) for value in random.sample(range(1, 30), size)]

    situations: list[tuple[str, list[float], list[float]]] = [
        ("scales", [0, *scores(3, 0.3)], scores(4, 0.03)),
        ("scales", [0, 0, *scores(1, 1), 0, 0], [-0.1, *scores(4, 0.01)]),
        ("scales", scores(2, 5), scores(2, 0.002)),
        ("scales", [1, 4, 2, 1], [-0.5, -0.25, 0, -0.5]),
        ("scales", [0, 3, 1], [-0.5, 0.5, 0]),
        ("scales", [0, 0.9, 0.2], [0, 0.9, 0.2]),
        ("equal", [0, 0, 0], scores(3, 0.03)),
        ("equal", scores(4, 0.3), [0.5] * 4),
        ("equal", scores(3, 0.3), [0.1] * 3),  # their mean is rounded, so the deviation is not 0
        ("equal", [0.7] * 3, scores(3, 0.03)),
        ("equal", [2, 2], [0.5, 0.5]),
        ("equal", [0, 0], [0.5, 0.500001]),
        ("equal", [3, 3.000001], [0, 0]),
        ("equal", [0, 0], [0.5, 0.5000000002]),
        ("few", scores(1, 0.3), scores(1, 0.03)),
        ("few", [], []),
    ]
    count = MANY
    return [
        *(
            Case(
                kind,
                _(t"For {keyword} and {semantic}:"),
                {"keyword": keyword, "semantic": semantic},
            )
            for kind, keyword, semantic in situations
        ),
        Case(
            "scales",
            _(t"For {count} documents, of which only the last matches a keyword:"),
            {"keyword": [0] * (count - 1) + [5], "semantic": [-0.5] + [0.25] * (count - 1)},
        ),
    ]


def drive(answer: Any, keyword: list[float], semantic: list[float]) -> Seen:
    return {"fused": as_scores(answer(keyword, semantic), "fuse"), "inputs": [keyword, semantic]}


def right_sums(given: Given, seen: Seen) -> Finding:
    fused, lists, count = (
        seen["fused"],
        [given["keyword"], given["semantic"]],
        len(given["keyword"]),
    )
    unequal = [np.array(scores) for scores in lists if len(set(scores)) > 1]
    total = sum(((s - s.mean()) / s.std() for s in unequal), start=np.zeros(count))
    expected = total.tolist()
    with_stdev = (total * np.sqrt(1 - 1 / max(count, 1))).tolist()
    deviation = min((scores.std() for scores in unequal), default=1)
    within = TOLERANCE + (EPSILON / deviation if deviation < 1e-4 else 0)

    if len(fused) != count:
        likely = _("Return one sum for each document.")
    elif deviation < 1e-4 and not fused[0] * expected[0] > 0:
        likely = _(
            "These scores are close, but not equal, so they have z-scores like any others. "
            "Test for equal scores exactly, with no tolerance."
        )
    elif is_rounded(fused, expected) or is_rounded(fused, with_stdev):
        expected = expected if is_rounded(fused, expected) else with_stdev
        likely = _("Do not round the scores.")
    elif close(fused, expected, within) or close(fused, with_stdev, within):
        return None
    else:
        likely = _likely_mistake(lists, fused, expected)
    return f"{mismatch(fused, expected)} {likely}"


def _likely_mistake(lists: list[list[float]], fused: list[float], expected: list[float]) -> str:
    has_equal_scores = any(len(set(scores)) == 1 for scores in lists)
    if close(fused, np.add(*lists).tolist()):
        return _(
            "Those are the raw scores added, in which keywords count for far more than cosines."
        )
    if close(fused, [score / 2 for score in expected]):
        return _("That is the mean of the two z-scores. Return their sum.")
    if close(sorted(fused), sorted(expected)):
        return _("Keep the scores in the order of the documents.")
    if has_equal_scores and close(abs(np.subtract(fused, expected)).tolist(), [1] * len(fused)):
        return _(
            "Rounding can leave equal scores with a tiny deviation, instead of 0. "
            "Test whether the scores themselves are equal."
        )
    if has_equal_scores:
        return _(EQUAL_SCORES) + " " + _("Any other list counts in full.")
    if len(fused) > SHORT_LIST:
        return _("Every score counts in the mean and the deviation, and a z-score has no limit.")
    return _("From each score subtract its own list's mean, then divide by that list's deviation.")


@rule("inputs unchanged", guard=True)
def unchanged(given: Given, seen: Seen) -> Finding:
    same = seen["inputs"] == [given["keyword"], given["semantic"]]
    return None if same else _("It changed a list that it was given. Build a new list.")


EXERCISE = Exercise(
    id="fuse",
    name="fuse",
    title="Fuse two lists of scores",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("one scale", "scales", weight=3)(right_sums),
        rule("equal scores", "equal", if_crash=EQUAL_SCORES)(right_sums),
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
