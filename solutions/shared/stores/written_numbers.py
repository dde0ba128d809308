"""The numbers in an answer's source, which say how far a check must go to pass any cap.

A thousand appends cost more than the rest of a check, and most answers hold no such number.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dis import get_instructions
from types import CodeType

from autograder.checking.needed_source import source_of


def written_numbers(answer: object) -> set[int] | None:
    """Those in texts too, such as SQL. None if the source cannot be seen."""
    source = source_of(answer, getattr(answer, "__name__", ""), ())
    if source is None or getattr(answer, "__module__", "") != "__main__":
        return None
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        # Compiled, so that `10**3` is one number.
        compiled = [compile(statement, "<cell>", "exec") for statement in source["statements"]]
        return {number for code in compiled for number in _numbers(code)}
    return None


def _numbers(value: object) -> Iterator[int]:
    if isinstance(value, CodeType):
        # Small integers are loaded by an instruction of their own, and are not among the constants.
        yield from (i.argval for i in get_instructions(value) if i.opname == "LOAD_SMALL_INT")
        yield from _numbers(value.co_consts)
    elif isinstance(value, tuple | frozenset):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, slice):
        yield from _numbers((value.start, value.stop))
    elif isinstance(value, str):
        yield from map(int, re.findall(r"\b\d{1,9}\b", value))
    elif isinstance(value, int | float) and abs(value) < 10**9:
        yield abs(int(value))
