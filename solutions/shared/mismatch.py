"""Says where two plain values first differ, so that feedback never shows two that look alike."""

from collections.abc import Sequence
from typing import Any

from autograder.checking.driving import brief
from autograder.language import _

_AROUND = 45  # characters shown on each side of the first difference


def mismatch(found: Any, expected: Any, place: str = "") -> str | None:
    """A sentence on the first difference, if any. As in JSON, `True` is not 1."""
    if isinstance(found, dict) and isinstance(expected, dict):
        if found.keys() == expected.keys():
            inside = (mismatch(found[k], expected[k], f"{place}[{k!a}]") for k in expected)
            return next(filter(None, inside), None)
        key = min(found.keys() ^ expected.keys())
        place += f"[{key!a}]"
        if key in found:
            return _(t"`{place}` should not be there.")
        return _(t"`{place}` is missing.")
    if isinstance(found, list) and isinstance(expected, list):
        if len(found) == len(expected):
            pairs = enumerate(zip(found, expected, strict=True))
            return next(filter(None, (mismatch(*pair, f"{place}[{n}]") for n, pair in pairs)), None)
        got, wanted, place = str(len(found)), str(len(expected)), f"len({place or '...'})"
    elif found == expected and isinstance(found, bool) == isinstance(expected, bool):
        return None
    elif isinstance(found, str) and isinstance(expected, str):
        got, wanted = contrasted(found, expected)
    else:
        got, wanted = brief(found), brief(expected)
    if len(place) > 2 * _AROUND:
        place = f"{place[:_AROUND]}..."
    if place:
        return _(t"`{place}` is {got}; expected {wanted}.")
    return _(t"It is {got}; expected {wanted}.")


def first_difference(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items the two share at their start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def contrasted(one: str, other: str) -> tuple[str, str]:
    """Both texts, quoted around their first difference, with escapes for all but ASCII."""
    first = first_difference(one, other)
    start, end = max(0, first - _AROUND), first + _AROUND

    def shown(text: str) -> str:
        return ascii("..." * (start > 0) + text[start:end] + "..." * (len(text) > end))

    return shown(one), shown(other)


def escaped(text: str) -> str:
    """A text in quotes, with escapes for all but ASCII, and without the middle of a long one."""
    return ascii(text if len(text) <= _AROUND else f"{text[:20]}...{text[-20:]}")
