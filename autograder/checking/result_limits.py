"""Limits on what an answer returns, so that no value can stop or stall the grader."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from autograder.language import _

# For the result of one case.
MAX_VALUES = 1_000_000
MAX_CHARACTERS = 5_000_000
MAX_TEXT = 100_000
MAX_DEPTH = 50
MAX_DIGITS = 100
_MAX_NUMBER = 10**MAX_DIGITS
_CONTAINERS, _NUMBERS = (dict, list, tuple), (int, float)  # `|` would build a union for each value
JUDGING_SECONDS = 10.0  # of processor time, for all the rules and pictures of one exercise


class OverLimit(Exception):
    """The message is for the learner."""


class JudgingTooSlow(BaseException):
    """Not an Exception, so that no rule or library catches it."""


def texts_within_limits(value: object, convert: Callable[[Any], object] = repr) -> list[str]:
    """Every text in a value, or OverLimit. It stops early, however large the value is.

    convert: makes plain data of anything else.
    """
    texts: list[str] = []
    level, counted = [value], 0
    for _depth in range(MAX_DEPTH + 1):
        below: list[object] = []
        for item in level:
            if isinstance(item, str):
                texts.append(item)
            elif isinstance(item, _CONTAINERS):
                if (counted := counted + len(item)) > MAX_VALUES:
                    limit = MAX_VALUES
                    raise OverLimit(_(t"The result holds more than {limit:,} values."))
                below += item
                if isinstance(item, dict):
                    below += item.values()
            elif isinstance(item, _NUMBERS):
                if not -_MAX_NUMBER < item < _MAX_NUMBER:
                    raise OverLimit(_about_number(item))
            elif item is not None:
                below.append(convert(item))
        if not (level := below):
            _check_lengths(texts)
            return texts
    limit = MAX_DEPTH
    raise OverLimit(_(t"The result is more than {limit} levels deep. Does a list hold itself?"))


def _about_number(number: float) -> str:
    if isinstance(number, float):
        return _(t"The result holds the number {number}, which cannot be checked.")
    limit = MAX_DIGITS
    return _(t"The result holds a number of more than {limit} digits.")


def _check_lengths(texts: list[str]) -> None:
    if (size := max(map(len, texts), default=0)) > MAX_TEXT:
        limit = MAX_TEXT
        raise OverLimit(
            _(t"The result holds a text of {size:,} characters; the limit is {limit:,}.")
        )
    if (size := sum(map(len, texts))) > MAX_CHARACTERS:
        limit = MAX_CHARACTERS
        raise OverLimit(_(t"The result holds {size:,} characters in all; the limit is {limit:,}."))


def check_result(seen: object, given: object) -> None:
    """Raises OverLimit. A case may itself hold half a character, and then its result may too."""
    if not _is_unicode("".join(texts_within_limits(seen))) and "\\ud" not in ascii(given):
        raise OverLimit(_("The result holds half of a character (a lone surrogate)."))


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


@contextmanager
def judging_time_limit() -> Iterator[None]:
    """Raises JudgingTooSlow. Only a signal interrupts a regular expression, and Windows has none."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not (hasattr(signal, "setitimer") and in_main_thread):
        yield
        return

    def expire(*_arguments: object) -> None:
        raise JudgingTooSlow

    previous = signal.signal(signal.SIGPROF, expire)
    try:
        signal.setitimer(signal.ITIMER_PROF, JUDGING_SECONDS, 1)
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
