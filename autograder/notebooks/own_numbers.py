"""Finds the `own_numbers` call, which must run before the questions wherever the student put it."""

import ast
from collections.abc import Iterator

from autograder.notebooks.cells import Cell
from autograder.notebooks.statements import Statement, parse, statements

CELL_ID = "own_numbers"
_IMPORT = "import autograder"


def without_calls(cells: list[Cell]) -> tuple[list[Cell], str | None]:
    """The other code, and the last call that names anyone, with what it needs."""
    if not any(CELL_ID in cell["source"] for cell in cells):
        return cells, None
    kept: list[Cell] = []
    above: list[Statement] = []
    source, is_named = None, False
    for cell in cells:
        found = statements(cell["source"]) if cell["cell_type"] == "code" else ()
        rest = []
        for statement in found:
            if not (call := _call_in(statement)):
                rest.append(statement)
                above.append(statement)
            elif not (is_named and _is_blank(call)):
                needed = reversed([*_needed(statement, above)])
                source = "\n".join(dict.fromkeys([_IMPORT, *needed, "", statement.code]))
                is_named = not _is_blank(call)
        if len(rest) == len(found):
            kept.append(cell)
        elif any(statement.code != _IMPORT for statement in rest):
            text = "\n".join(statement.text.rstrip() for statement in rest)
            is_its_cell = CELL_ID in (cell["id"], cell["metadata"].get("id"))
            kept.append(
                cell | {"source": text} | ({"id": "", "metadata": {}} if is_its_cell else {})
            )
    return kept, source


def _call_in(statement: Statement) -> ast.Call | None:
    match parse(statement.code) if CELL_ID in statement.code else None:
        case [ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name)) as call)]:
            return call if name == CELL_ID else None
    return None


def _is_blank(call: ast.Call) -> bool:
    return any(isinstance(arg, ast.Constant) and arg.value == "" for arg in call.args)


def _needed(call: Statement, above: list[Statement]) -> Iterator[str]:
    """Such as `me = "maya"`, the nearest first."""
    wanted = call.names.uses - {"autograder"}
    for statement in reversed(above):
        if statement.names.binds & wanted:
            wanted = (wanted - statement.names.binds) | statement.names.uses
            yield statement.code
