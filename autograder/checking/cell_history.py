"""The cells that the learner has run, which tell their own code from code made in other ways."""

import __future__

import ast
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from textwrap import dedent
from types import CodeType
from typing import Any

from IPython.core.getipython import get_ipython

from autograder.checking.code_objects import functions_in, is_same_function

_cells: list[str] = []
_compiled: set[CodeType] = set()
_depth = 0


def record(cell: str) -> None:
    _cells.append(cell)


def cells() -> list[str]:
    return list(_cells)


@contextmanager
def running(statement: CodeType) -> Iterator[None]:
    """A shell that reports what it runs spares `was_typed` from compiling the cells again."""
    global _depth
    if _depth == 0:
        _compiled.update(functions_in(statement))
    _depth += 1
    try:
        yield
    finally:
        _depth -= 1


def follow_kernel() -> None:
    """Record the cells that this kernel has run so far, and each one from now on."""

    def before_cell(info: Any) -> None:
        # A cell can hand any text to `run_cell`, and that text was not typed.
        if not any(frame.f_code.co_name == "run_code" for frame, _ in traceback.walk_stack(None)):
            record(info.raw_cell)

    if shell := get_ipython():
        _cells.extend(shell.history_manager.input_hist_raw if shell.history_manager else ())
        shell.events.register("pre_run_cell", before_cell)


def is_known_for(namespace: Mapping[str, Any]) -> bool:
    """Whether this namespace was filled by the recorded cells. A script's was not."""
    return bool(_cells) and namespace is getattr(get_ipython(), "user_ns", None)


def was_typed(code: CodeType) -> bool:
    """Whether a cell holds this function's text. What file the code names does not count."""
    future = code.co_flags & __future__.annotations.compiler_flag
    return code in _compiled or any(
        is_same_function(code, typed)
        for cell in reversed(_cells)
        if _may_define(cell, code.co_name)
        for whole in (False, True)
        for typed in _functions_of(cell, whole, future)
    )


def _may_define(cell: str, name: str) -> bool:
    # Python changes how some letters outside ASCII are spelt.
    return "def" in cell and (name in cell or not cell.isascii())


@lru_cache(maxsize=256)
def _functions_of(cell: str, whole: bool, future: int) -> list[CodeType]:
    """IPython compiles a statement at a time, and `%%time` the whole. The bytecode can differ."""
    found: list[CodeType] = []
    with warnings.catch_warnings(action="ignore"):
        for tree in _trees(cell):
            for body in [tree.body] if whole else [[statement] for statement in tree.body]:
                flags = future | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
                with suppress(SyntaxError, ValueError):
                    code = compile(ast.Module(body, []), "<cell>", "exec", flags, True)
                    found += functions_in(code)
    return found


def _trees(text: str) -> Iterator[ast.Module]:
    """A cell as Python. The body of a cell magic becomes a string in it, as does text for `exec`."""
    shell = get_ipython()
    assert shell
    try:
        tree = shell.transform_ast(ast.parse(shell.transform_cell(dedent(text))))
    except SyntaxError, ValueError, RecursionError:
        return
    yield tree
    for node in ast.walk(tree):
        inner = node.value if isinstance(node, ast.Constant) else None
        if isinstance(inner, str) and "def" in inner and len(inner) < len(text):
            yield from _trees(inner)
