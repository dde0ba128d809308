"""Reading, comparing and quoting lists of scores."""

import math
from collections.abc import Sequence
from numbers import Real

import numpy as np

from autograder.checking.driving import WrongResult, brief


def as_scores(result: object, name: str) -> list[float]:
    if not isinstance(result, list | tuple | np.ndarray) or not all(
        isinstance(score, Real) for score in result
    ):
        raise WrongResult(f"`{name}` returned {brief(result)}, not a list of numbers.")
    if not all(map(math.isfinite, result)):
        raise WrongResult(f"`{name}` returned {brief(result)}. Did it divide by zero?")
    return [float(score) for score in result]


def close(scores: Sequence[float], expected: Sequence[float]) -> bool:
    return len(scores) == len(expected) and np.allclose(scores, expected, rtol=0, atol=1e-4)


def mismatch(scores: Sequence[float], expected: Sequence[float]) -> str:
    got, wanted = ([round(float(score), 3) for score in each[:12]] for each in (scores, expected))
    return f"It returned {got}; expected {wanted}."
