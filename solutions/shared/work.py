"""Measures work as function calls, which a busy machine does not change."""

import sys
from collections.abc import Callable


def calls_made(action: Callable[[], object]) -> int:
    count = 0

    def tally(frame: object, event: str, argument: object) -> None:
        nonlocal count
        count += event in ("call", "c_call")

    previous = sys.getprofile()
    sys.setprofile(tally)
    try:
        action()
    finally:
        sys.setprofile(previous)
    return count
