from numbers import Integral
from random import Random
from typing import Any

import numpy as np

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.embeddings import embed
from solutions.shared.nearness import at_similarities

QUERY = "Where is my parcel?"


def cases(random: Random) -> list[Case]:
    mixed = [value / 100 for value in random.sample(range(31, 95, 4), 5)]
    mixed.insert(2, mixed.pop(mixed.index(max(mixed))))  # so that no order is right by chance
    situations: list[tuple[str, list[float], int, float]] = [
        ("order", mixed, 3, -1),
        ("order", [0, 1, -0.9, 0.2], 2, -1),
        ("order", [0.5, 0.1, 0.5, 0.9], 3, -1),
        ("floor", [0.1, *mixed[:2], 0.2], 4, 0.25),
        ("floor", mixed, 2, 0.25),
        ("floor", [0.1, 0, 0.2], 2, 0.25),
        ("floor", [-0.5, 0, 1], 3, 0),
        ("edges", [-0.4, *mixed[:2]], 9, -1),
        ("edges", mixed, 0, -1),
        ("edges", [], 3, 0.25),
    ]
    return [
        Case(
            kind,
            f"With similarities of {similarities}, k={k} and floor={floor}:",
            {"similarities": similarities, "k": k, "floor": floor},
        )
        for kind, similarities, k, floor in situations
    ]


def drive(answer: Any, similarities: list[float], k: int, floor: float) -> list[int]:
    documents = {f"Document {row}": value for row, value in enumerate(similarities)}
    with at_similarities(QUERY, documents):
        rows = answer(QUERY, embed(list(documents)), k, floor)
    if not isinstance(rows, list | tuple | np.ndarray) or not all(
        isinstance(row, Integral) for row in rows
    ):
        raise WrongResult(f"`semantic_search` returned {brief(rows)}, not a list of row numbers.")
    return [int(row) for row in rows]


def right_rows(given: Given, seen: Any) -> Finding:
    similarity, k, floor = dict(enumerate(given["similarities"])), given["k"], given["floor"]
    ranked = sorted(similarity, key=lambda row: -similarity[row])
    passing = [row for row in ranked if similarity[row] >= floor]
    expected = passing[:k]
    found, best = ([similarity[row] for row in rows] for rows in (seen, expected))
    if len(set(seen)) < len(seen):
        likely = "Two documents tie, and one of them is returned twice."
    elif found == best:
        return None
    elif len(seen) > k:
        likely = "That is more than k." + " A slice `[-0:]` keeps everything." * (k == 0)
    elif seen == [sorted(passing).index(row) for row in expected]:
        likely = "Those are places among the rows that are left. Return the rows' own numbers."
    elif found and min(found) < floor:
        likely = "Nearest is not the same as near: leave out whatever is below the floor."
    elif found == best[: len(found)]:
        exactly = best[len(found)] == floor
        likely = "A similarity equal to the floor is kept." if exactly else "That is too few."
    else:
        likely = "The highest similarity comes first. Sorting puts the lowest first by default."
    return f"It returned the rows {seen}; expected {expected}. {likely}"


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
