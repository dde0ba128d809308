"""Lesson 10: the cosine of the angle between two vectors."""

import math
from numbers import Real
from random import Random
from typing import Any, TypedDict

import numpy as np

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import N_, _
from solutions.shared.awkward import PAST_A_THOUSAND

from ._scores import SHORT_LIST, close

NO_DIRECTION = N_("A vector of zeros has length 0, so test for that before you divide.")
OUT_OF_RANGE = N_("Does a step overflow, or round to 0? A smaller type of float does so sooner.")


class Seen(TypedDict):
    cosine: float
    inputs: list[list[float]]  # the two arrays, after the call


def cases(random: Random) -> list[Case]:
    def vector(size: int) -> list[int]:
        return [random.randint(1, 9) for _item in range(size)]

    a, (x, y), size = vector(3), vector(2), PAST_A_THOUSAND
    pairs: list[tuple[str, list[Any], list[Any]]] = [
        ("angles", vector(2), vector(2)),
        ("angles", vector(6), vector(6)),
        ("angles", a, [3 * value for value in a]),
        ("angles", [x / 1e5, y / 1e5], [y / 1e5, 0]),
        ("apart", [x, y], [-y, x]),
        ("apart", a, [-value for value in a]),
        ("apart", [x, -x], [-y, 0]),
        ("apart", [x], [-y]),
        ("zero", [0, 0, 0], a),
        ("zero", a, [0, 0, 0]),
        ("zero", [0, 0], [0, 0]),
        # The square of a product of these lengths is still within the range of a float.
        ("angles", [3e-60, 4e-60], [4e-60, 3e-60]),
        ("angles", [3e60, 4e60], [4e60, 3e60]),
        ("angles", [3e-60, 4e-60], [4e60, 3e60]),
        ("angles", [1, 0], [3, 4]),
        ("angles", [0.6, 0.8], [0.800004, 0.600003]),  # one length is nearly 1
        ("angles", [2, 0], [2, 0.001]),  # the cosine is nearly 1
        ("apart", [2, 0], [1e-10, 3]),  # the cosine is nearly 0
    ]
    return [
        *(Case(kind, _(t"For {a} and {b}:"), {"a": a, "b": b}) for kind, a, b in pairs),
        Case(
            "angles",
            _(t"For two arrays of {size:,} numbers, which differ only in the last:"),
            {"a": [1] * size, "b": [1] * (size - 1) + [50]},
        ),
        *(_in_float32(scale) for scale in (2.0**27, 2.0**-32)),
    ]


def _in_float32(scale: float) -> Case:
    """A power of two is stored exactly, and the product of the squared lengths still fits."""
    a, b = [3 * scale, 4 * scale], [4 * scale, 3 * scale]
    call = _(t"For {a} and {b}, as arrays of `float32`:")
    return Case("angles", call, {"a": a, "b": b, "dtype": "float32"})


def drive(answer: Any, a: list[float], b: list[float], dtype: str = "float64") -> Seen:
    arrays = np.array(a, dtype=dtype), np.array(b, dtype=dtype)
    result = answer(*arrays)
    if isinstance(result, np.ndarray) and not result.ndim:
        result = result.item()
    value = brief(result)
    if not isinstance(result, Real):
        raise WrongResult(_(t"`cosine_similarity` returned {value}, not one number."))
    if not math.isfinite(result):
        likely = _(OUT_OF_RANGE) if any(a) and any(b) else _(NO_DIRECTION)
        raise WrongResult(_(t"It returned {result}.") + " " + likely)
    return {"cosine": float(result), "inputs": [array.tolist() for array in arrays]}


def right_cosine(given: Given, seen: Seen) -> Finding:
    a, b, cosine = given["a"], given["b"], seen["cosine"]
    dot, length_a, length_b = math.sumprod(a, b), math.hypot(*a), math.hypot(*b)
    shortest, longest = sorted([length_a, length_b])
    expected = dot / (length_a * length_b) if shortest else 0
    is_one_too_soon = cosine == 1 and expected < 1 - 1e-7
    if math.isclose(cosine, expected, rel_tol=1e-6, abs_tol=1e-12) and not is_one_too_soon:
        return None
    if not shortest:
        likely = _("A vector of zeros is similar to nothing.")
    elif shortest < 1e-3:
        likely = _("A short vector still has a direction. Only a length of exactly 0 is special.")
    elif close([cosine], [expected], within=0.005):
        likely = _("That is close, but not exact. Do not round, and add nothing to the lengths.")
    elif cosine == 0 and 0 in (*a, *b, sum(a), sum(b)):
        likely = _("Neither is a vector of zeros. Test the length, not the items or their sum.")
    elif close([cosine], [dot]):
        likely = _("That is the dot product. Divide it by both lengths.")
    elif close([cosine], [1 - expected]):
        likely = _("That is the distance, 1 minus the similarity.")
    elif expected < 0 <= cosine:
        likely = _("Vectors that point apart have a negative cosine.")
    elif len(a) > SHORT_LIST or longest > 1e9:
        likely = _("Use every number of both arrays, as it is, however many or large they are.")
    else:
        likely = _("Divide the dot product by the product of the lengths, each a square root.")
    digits = 10 if close([cosine], [expected], within=0.005) else 4
    return _(t"It returned {cosine:.{digits}g}; expected {expected:.{digits}g}.") + " " + likely


@rule("inputs unchanged", guard=True)
def unchanged(given: Given, seen: Seen) -> Finding:
    if seen["inputs"] == [given["a"], given["b"]]:
        return None
    return _(
        "It changed an array that it was given. `a /= x` works in place; `a = a / x` does not."
    )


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
