import math
from numbers import Real
from random import Random
from typing import Any

import numpy as np

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule

from ._scores import close

NO_DIRECTION = "A vector of zeros has length 0, so test for that before you divide."


def cases(random: Random) -> list[Case]:
    def vector(size: int) -> list[int]:
        return [random.randint(1, 9) for _ in range(size)]

    a, (x, y) = vector(3), vector(2)
    pairs: list[tuple[str, list[Any], list[Any]]] = [
        ("angles", vector(2), vector(2)),
        ("angles", vector(6), vector(6)),
        ("angles", a, [3 * value for value in a]),
        ("angles", [x / 1e5, y / 1e5], [y / 1e5, 0]),
        ("apart", [x, y], [-y, x]),
        ("apart", a, [-value for value in a]),
        ("apart", [x, -x], [-y, 0]),
        ("zero", [0, 0, 0], a),
        ("zero", a, [0, 0, 0]),
    ]
    return [Case(kind, f"For {a} and {b}:", {"a": a, "b": b}) for kind, a, b in pairs]


def drive(answer: Any, a: list[float], b: list[float]) -> dict[str, Any]:
    arrays = np.array(a, dtype=float), np.array(b, dtype=float)
    result = answer(*arrays)
    if not isinstance(result, Real):
        raise WrongResult(f"`cosine_similarity` returned {brief(result)}, not one number.")
    if not math.isfinite(result):
        raise WrongResult(f"It returned {result}. {NO_DIRECTION}")
    return {"cosine": float(result), "inputs": arrays}


def right_cosine(given: Given, seen: Any) -> Finding:
    a, b, cosine = given["a"], given["b"], seen["cosine"]
    dot, lengths = float(np.dot(a, b)), math.hypot(*a) * math.hypot(*b)
    expected = dot / lengths if lengths else 0
    if close([cosine], [expected]):
        return None
    if not lengths:
        likely = "A vector of zeros is similar to nothing."
    elif cosine == 0 and 0 in (*a, *b, sum(a), sum(b)) and lengths > 1e-6:
        likely = "Neither is a vector of zeros. Test the length, not the items or their sum."
    elif lengths < 1e-6:
        likely = "A short vector still has a direction. Only a length of exactly 0 is special."
    elif close([cosine], [dot]):
        likely = "That is the dot product. Divide it by both lengths."
    elif close([cosine], [1 - expected]):
        likely = "That is the distance, 1 minus the similarity."
    elif expected < 0 <= cosine:
        likely = "Vectors that point apart have a negative cosine."
    else:
        likely = "Divide the dot product by the product of the lengths, each a square root."
    return f"It returned {cosine:.4g}; expected {expected:.4g}. {likely}"


@rule("inputs unchanged", guard=True)
def unchanged(given: Given, seen: Any) -> Finding:
    if seen["inputs"] == [given["a"], given["b"]]:
        return None
    return "It changed an array that it was given. `a /= x` works in place; `a = a / x` does not."


EXERCISE = Exercise(
    id="cosine_similarity",
    name="cosine_similarity",
    title="Cosine similarity",
    points=1,
    cases=cases,
    drive=drive,
    rules=(
        rule("any length", "angles", weight=2)(right_cosine),
        rule("right angles and opposites", "apart")(right_cosine),
        rule("a vector of zeros", "zero", guard=True, if_crash=NO_DIRECTION)(right_cosine),
        unchanged,
    ),
    hints=(
        "`a @ b` is the dot product, and `np.linalg.norm(a)` is the length.",
        "Multiply the two lengths first. If that is 0, return 0; otherwise divide by it.",
    ),
    off_limits=("memorylab.worked.search:cosine_similarity",),
)
