"""Finds the functions in compiled code, and compares them."""

from collections.abc import Iterator
from inspect import CO_OPTIMIZED
from opcode import opmap
from types import CodeType

# These come and go with the code around a function, such as whether a name was imported.
_INCIDENTAL = bytes(opmap[name] for name in ("CACHE", "NOP", "PUSH_NULL", "EXTENDED_ARG"))
_DISTINCTIVE_STEPS = 16


def is_function(code: CodeType) -> bool:
    """Made by `def`: not a module, a class's body, an annotation, a lambda or a generator expression."""
    named = code.co_name.isidentifier() and code.co_name != "__annotate__"
    return named and bool(code.co_flags & CO_OPTIMIZED)


def functions_in(code: CodeType) -> Iterator[CodeType]:
    if is_function(code):
        yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from functions_in(constant)


def outline(code: CodeType) -> object:
    """What a function keeps when its names are changed. A short one is known by its names too."""
    steps = code.co_code[::2].translate(None, _INCIDENTAL)
    return steps if len(steps) >= _DISTINCTIVE_STEPS else (steps, code.co_names)


def is_same_function(one: CodeType, other: CodeType) -> bool:
    """Whatever file and line each came from."""
    return _content(one) == _content(other)


def _content(code: CodeType) -> object:
    # By repr, since a constant can be NaN.
    constants = [repr(value) for value in code.co_consts if not isinstance(value, CodeType | str)]
    # Not the spaces in texts, which differ with the indentation of the whole cell.
    texts = [value.split() for value in code.co_consts if isinstance(value, str)]
    return code.co_code, code.co_names, constants, texts
