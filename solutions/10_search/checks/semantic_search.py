"""Lesson 10: the rows that are nearest to a query, down to a floor."""

from numbers import Integral
from random import Random
from typing import Any

import numpy as np

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.embeddings import practice_vectors
from memorylab.word_vectors import DIMENSIONS
from solutions.shared.awkward import PAST_A_THOUSAND

from ._scores import SHORT_LIST, close

QUERY = "Where is my parcel?"
LONG_QUERY = "I have waited for a long time now. " * 320 + "Is my kettle lost?"
AXES = {QUERY: 0, LONG_QUERY: DIMENSIONS - 1}  # the direction of each query's vector
NEARLY_EQUAL = 1e-3


def cases(random: Random) -> list[Case]:
    mixed = [value / 100 for value in random.sample(range(31, 95, 4), 5)]
    mixed.insert(2, mixed.pop(mixed.index(max(mixed))))  # so that no order is right by chance
    # Only 0, 1 and -1 stand exactly on a floor, because any formula gives those without error.
    situations: list[tuple[str, list[float], int, float]] = [
        ("order", mixed, 3, -1),
        ("order", [0, 1, -0.9, 0.2], 2, -1),
        ("order", [0.5, 0.1, 0.5, 0.9], 3, -1),
        ("order", [0.5, 0.9, 0.5, 0.5], 2, -1),
        ("order", [-0.6, -0.2, -0.8, -0.4], 3, -1),
        ("order", [0.25, 0.2500004, 0.25], 1, -1),
        ("floor", [0.1, *mixed[:2], 0.2], 4, 0.25),
        ("floor", mixed, 2, 0.25),
        ("floor", [0.1, 0, 0.2], 2, 0.25),
        ("floor", [-0.5, 0, 1], 3, 0),
        ("floor", [-0.7, 0.1, -0.3], 3, -0.5),
        ("floor", [0.9, 1], 2, 1),
        ("floor", [0.2499996, 0.2500004], 2, 0.25),
        ("edges", [-0.4, *mixed[:2]], 9, -1),
        ("edges", mixed, 0, -1),
        ("edges", [], 3, 0.25),
        ("edges", mixed, len(mixed), -1),
        ("edges", [0.5], 1, 0.25),
        ("floor", [0.1], 1, 0.25),
        ("edges", [], 0, 0.25),
    ]
    count, length = PAST_A_THOUSAND, len(LONG_QUERY)
    return [
        *(
            Case(
                kind,
                _(t"With similarities of {similarities}, `k={k}` and `floor={floor}`:"),
                {"similarities": similarities, "k": k, "floor": floor},
            )
            for kind, similarities, k, floor in situations
        ),
        Case(
            "edges",
            _(
                t"With another query, of {length:,} characters, and similarities of [0.3, 0.9, 0.6]:"
            ),
            {"similarities": [0.3, 0.9, 0.6], "k": 2, "floor": 0.25, "query": LONG_QUERY},
        ),
        Case(
            "edges",
            _(t"With {count:,} rows, each nearer than the one before, `k={count}` and `floor=-1`:"),
            {"similarities": [row / 2048 for row in range(count)], "k": count, "floor": -1},
        ),
    ]


def drive(
    answer: Any, similarities: list[float], k: int, floor: float, query: str = QUERY
) -> list[int]:
    vectors = np.zeros((len(similarities), DIMENSIONS), dtype=np.float32)
    vectors[:, AXES[query]], vectors[:, 1] = similarities, np.sqrt(1 - np.square(similarities))
    with practice_vectors({query: [0] * AXES[query] + [1]}):
        result = answer(query, vectors, k, floor)
    if not close(vectors[:, AXES[query]].tolist(), similarities):
        raise WrongResult(_("It changed `vectors`, so the next search would find other rows."))
    rows = result.tolist() if isinstance(result, np.ndarray) else result
    if not isinstance(rows, list | tuple) or not all(isinstance(row, Integral) for row in rows):
        value = brief(result)
        raise WrongResult(_(t"`semantic_search` returned {value}, not a list of row numbers."))
    return [int(row) for row in rows]


def right_rows(given: Given, seen: list[int]) -> Finding:
    similarity, k, floor = dict(enumerate(given["similarities"])), given["k"], given["floor"]
    ranked = sorted(similarity, key=lambda row: -similarity[row])
    passing = [row for row in ranked if similarity[row] >= floor]
    expected = passing[:k]
    if not set(seen) <= similarity.keys():
        return _mismatch(seen, expected) + " " + _("Not all of those are rows. The first row is 0.")
    found, best = ([similarity[row] for row in rows] for rows in (seen, expected))
    if len(set(seen)) < len(seen):
        likely = _("Two documents tie, and one of them is returned twice.")
    elif found == best:
        return None
    elif seen == [row + 1 for row in expected] and len(seen) > 1:
        likely = _("Each is 1 too high. The first row is 0.")
    elif len(seen) > k == 0:
        likely = _("That is more than k. A slice `[-0:]` keeps everything.")
    elif len(seen) > k:
        likely = _("That is more than k.")
    elif found and floor - NEARLY_EQUAL < min(found) < floor:
        likely = _("One is just below the floor. Compare the similarities without rounding.")
    elif found and close(found, best, within=NEARLY_EQUAL):
        likely = _("These are close, but they do not tie. Sort the similarities without rounding.")
    elif seen == np.searchsorted(sorted(passing), expected).tolist():
        likely = _("Those are places among the rows that are left. Return the rows' own numbers.")
    elif found and min(found) < floor:
        likely = _("Nearest is not the same as near: leave out whatever is below the floor.")
    elif found == best[: len(found)] and best[len(found)] == floor:
        likely = _("A similarity equal to the floor is kept.")
    elif len(found) < len(best):
        likely = _(
            "That is too few. Embed the whole query, and let only k and the floor leave a row out."
        )
    else:
        likely = _("The highest similarity comes first. Sorting puts the lowest first by default.")
    return f"{_mismatch(seen, expected)} {likely}"


def _mismatch(rows: list[int], expected: list[int]) -> str:
    count, due = len(rows), len(expected)
    if max(count, due) <= SHORT_LIST:
        return _(t"It returned the rows {rows}; expected {expected}.")
    if count != due:
        return _(t"It returned a list of length {count:,}; expected length {due:,}.")
    index = next(at for at in range(count) if rows[at] != expected[at])
    row, right = rows[index], expected[index]
    return _(t"At index {index} it returned the row {row}; expected {right}.")


EXERCISE = Exercise(
    id="semantic_search",
    name="semantic_search",
    title="Semantic search",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("nearest first", "order", weight=2)(right_rows),
        rule("a floor", "floor", weight=2)(right_rows),
        rule("any k", "edges", if_crash="There may be fewer than k rows, or none.")(right_rows),
    ),
    hints=(
        "Start from the similarities of all the rows, as in the cell above the exercise.",
        "`np.argsort(x)` lists the positions from the smallest value up. What about `-x`?",
        "Take the first `k` positions, and keep those whose similarity reaches the floor.",
    ),
    off_limits=("memorylab.worked.search:semantic_search",),
)
