"""Picks the statements that make an answer out of all the cells that have been run."""

import ast
import re
import sys
from collections.abc import Collection, Iterator
from typing import TypedDict

from IPython.core.getipython import get_ipython

from autograder.checking import cell_history
from autograder.notebooks.statements import Statement, parse, statements

# The calls that configure a library. Others, such as `os.remove(...)`, must not happen twice.
_SETTING = re.compile(r"[\w.]*\b(?:seed|register\w*|set_\w+|setattr|setdefault|enable\w*)\(")
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)
_MAX_PADDING = 1000


class Source(TypedDict):
    statements: list[str]
    name: str  # which they give to the answer


def source_of(answer: object, usual_name: str, demonstrations: Collection[str]) -> Source | None:
    """None if neither a cell nor a module gives the answer a name."""
    namespace = getattr(get_ipython(), "user_ns", {})
    for name in (usual_name, *namespace):
        if namespace.get(name) is answer and (
            needed := needed_statements(cell_history.cells(), name, demonstrations)
        ):
            return Source(statements=needed, name=name)
    module, name = getattr(answer, "__module__", ""), getattr(answer, "__name__", "")
    if module != "__main__" and getattr(sys.modules.get(module), name, None) is answer:
        return Source(statements=[f"from {module} import {name}"], name=name)
    return None


def needed_statements(cells: list[str], name: str, demonstrations: Collection[str]) -> list[str]:
    """In the order in which they ran, each padded so that an error names the line of its cell."""
    shown = {
        statement.code
        for cell in demonstrations
        for statement in statements(cell)
        if not (statement.is_import or statement.is_definition)
    }
    run = [s for cell in cells for s in statements(cell) if s.kind and s.code not in shown]
    end = len(run)
    needed: set[int] = set()
    seen: set[tuple[str, int]] = set()
    waiting = [(name, end)]  # a name, and the moment at which its value is read
    while waiting:
        if (wanted := waiting.pop()) in seen:
            continue
        seen.add(wanted)
        for place in _makers(run, *wanted):
            needed.add(place)
            at_once, later = _uses(run[place])
            waiting += [(used, place) for used in at_once]
            waiting += [(used, moment) for used in later for moment in (wanted[1], end)]
    if needed:
        needed.update(place for place, s in enumerate(run) if "*" in s.names.binds)
    return ["#\n" * min(run[p].line, _MAX_PADDING) + run[p].text for p in sorted(needed)]


def _makers(run: list[Statement], name: str, moment: int) -> list[int]:
    """The statements that gave a name the value that it had at that moment."""
    binders, changers = [], []
    for place in reversed(range(moment)):
        statement = run[place]
        if name in statement.names.binds:
            binders.append(place)
            # An import may have failed, and an `if` may have bound nothing.
            if statement.is_definition or statement.kind in _ASSIGNMENTS:
                break
        elif name in statement.names.alters:
            changers.append(place)
    if any(run[place].is_import for place in binders):
        changers = [
            p for p in changers if run[p].kind in _ASSIGNMENTS or _SETTING.match(run[p].code)
        ]
    return binders + changers if binders else []


def _uses(statement: Statement) -> tuple[set[str], set[str]]:
    """The names that it reads as it runs, and those that it may read when its code is called."""
    uses = statement.names.uses
    if not uses:
        return uses, uses
    nodes = list(_outside_functions(parse(statement.code) or []))
    defers = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.GeneratorExp
    if not any(isinstance(node, defers) for node in nodes):
        return uses, set()
    return uses & {node.id for node in nodes if isinstance(node, ast.Name)}, uses


def _outside_functions(body: list[ast.stmt]) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [*body]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            waiting += [node.args, *getattr(node, "decorator_list", [])]
        else:
            waiting += ast.iter_child_nodes(node)
