"""What the checks of the two intervals share: running one, and comparing its three numbers."""

import math
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Finding
from autograder.language import _

_TOLERANCE = 2e-5  # for the two ends, which allows 1.959964 for 1.96
_MEAN_TOLERANCE = 2e-7  # allows 32-bit floats
_SHOWN_WHOLE = 12


class Seen(TypedDict):
    numbers: list[float] | None  # None if it raised ValueError
    changed: bool


def shown(scores: list[float]) -> str:
    return repr(scores) if len(scores) <= _SHOWN_WHOLE else brief(scores)


def run(answer: Any, *lists: list[float], may_refuse: bool) -> Seen:
    handed = [list(scores) for scores in lists]
    try:
        result = snapshot(answer(*handed))
    except ValueError:
        if not may_refuse:
            raise
        return {"numbers": None, "changed": handed != list(lists)}
    if may_refuse:
        return {"numbers": [], "changed": handed != list(lists)}
    if not (isinstance(result, list) and len(result) == 3 and all(map(is_number, result))):
        got = brief(result)
        raise WrongResult(_(t"It returned {got}. Return three finite numbers."))
    return {"numbers": result, "changed": handed != list(lists)}


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and type(value) is not bool and abs(value) < 1e300


def difference(seen: Seen, expected: dict[str, float], advice: str, first: int = 0) -> Finding:
    """Compares the named numbers with those of the result, from its place `first`."""
    numbers = (seen["numbers"] or [])[first:] + [math.nan] * 3
    for (name, due), got in zip(expected.items(), numbers, strict=False):
        if not abs(got - due) <= (_TOLERANCE if name in ("low", "high") else _MEAN_TOLERANCE):
            fault = _(t"`{name}` is {got:.8f}; expected {due:.8f}.")
            return f"{fault} {advice}"
    return None
