"""Reading, comparing and quoting lists of scores."""

import math
from collections.abc import Sequence
from numbers import Real

import numpy as np

from autograder.checking.driving import WrongResult, brief
from autograder.language import _

TOLERANCE = 1e-4
SHORT_LIST = 12  # a longer list is not quoted whole


def as_scores(result: object, name: str) -> list[float]:
    scores, value = result.tolist() if isinstance(result, np.ndarray) else result, brief(result)
    if not isinstance(scores, list | tuple) or not all(isinstance(s, Real) for s in scores):
        raise WrongResult(_(t"`{name}` returned {value}, not a list of numbers."))
    if not all(map(math.isfinite, scores)):
        raise WrongResult(_(t"`{name}` returned {value}. Did it divide by zero?"))
    return [float(score) for score in scores]


def close(scores: Sequence[float], expected: Sequence[float], within: float = TOLERANCE) -> bool:
    return len(scores) == len(expected) and all(
        abs(score - wanted) <= within for score, wanted in zip(scores, expected, strict=True)
    )


def is_rounded(scores: Sequence[float], expected: Sequence[float]) -> bool:
    """Whether the scores are the expected ones, less their last decimal places."""
    places = next((n for n in range(1, 9) if all(s == round(s, n) for s in scores)), None)
    return bool(
        places
        and close(scores, expected, within=10**-places)
        and not close(scores, expected, within=1e-12)
        and any(abs(wanted - round(wanted, 3)) > 1e-5 for wanted in expected)
    )


def mismatch(scores: Sequence[float], expected: Sequence[float]) -> str:
    """Both lists, with as many digits as tell them apart. Of long lists, the largest difference."""
    count, documents = len(scores), len(expected)
    is_long = max(count, documents) > SHORT_LIST
    if is_long and count != documents:
        return _(t"It returned a list of length {count:,}; expected length {documents:,}.")
    for places in (3, 6, 10):
        got, wanted = ([round(float(s), places) + 0 for s in each] for each in (scores, expected))
        if not close(got, wanted, within=2 * 10**-places):
            break
    if not is_long:
        return _(t"It returned {got}; expected {wanted}.")
    index = max(range(count), key=lambda at: abs(got[at] - wanted[at]))
    score, right = got[index], wanted[index]
    return _(t"At index {index} it returned {score}; expected {right}.")
