"""A code cell's top-level statements, and the names that each one binds and uses."""

import ast
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate

MAX_STATEMENTS = 500  # a longer cell is taken as one statement
MAX_MAGICS = 25  # likewise: IPython reads the whole cell again for each one

_MAGIC = re.compile(r"^[ \t]*[%!?,;/]|=[ \t]*[%!]|\?$", re.MULTILINE)
_WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(?:time|capture|prun)\b.*")  # these only run the cell
_BARE_PIP = re.compile(r"^([ \t]*)(pip install )", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*(?::[^=\n]+)?=(?!=))", re.M)
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_SCOPES = _DEFINITIONS | _COMPREHENSIONS | ast.Lambda
_BINDERS = ast.alias | ast.arg | ast.ExceptHandler | ast.MatchAs
_LEAVES = ast.Constant | ast.expr_context


@dataclass
class Names:
    binds: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)  # at once, or when what it defines is called
    alters: set[str] = field(default_factory=set)  # perhaps, as `a.b = c` and `a.b(c)` alter `a`


@dataclass(frozen=True)
class Statement:
    text: str  # with the comments above and beside it, and with magics turned into Python
    code: str  # without them
    line: int  # of its cell, from 0, on which `text` starts
    names: Names
    kind: type[ast.stmt] | None = None  # None for a cell that could not be taken apart
    checks: str | None = None  # the exercise, if this is `check("id")` and no more
    span: range = range(0)  # the lines of `code`

    @property
    def is_definition(self) -> bool:
        return self.kind is not None and issubclass(self.kind, _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return self.kind in (ast.Import, ast.ImportFrom)


def parse(source: str) -> list[ast.stmt] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[Statement, ...]:
    """Their texts make up the whole cell, unless it holds nothing but comments."""
    python, nodes = source, parse(source)
    if nodes is None:
        python = _as_python(source)
        nodes = parse(python)
    if nodes is None:
        binds = {defined or assigned for defined, assigned in _DEFINITION.findall(source)}
        return (Statement(source, source, 0, Names(binds)),)
    if len(nodes) > MAX_STATEMENTS:
        return (Statement(source, source, 0, _names(nodes)),)
    return tuple(_cut(python, nodes))


def python_of(source: str) -> str:
    """A cell, with any magics turned into Python."""
    return "".join(statement.text for statement in statements(source))


def parses(source: str) -> bool:
    return all(statement.kind for statement in statements(source))


def _as_python(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    source = _BARE_PIP.sub(r"\1%\2", _WRAPPING_MAGIC.sub(r"\1", source))
    if len(_MAGIC.findall(source)) > MAX_MAGICS:
        return source
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(TransformerManager().transform_cell(source))
    except Exception:  # IPython's own shell expects any kind here
        return source


def _cut(python: str, nodes: list[ast.stmt]) -> Iterable[Statement]:
    data = python.encode()  # the tree's columns count bytes
    starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]
    cut = line = 0
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        assert node.end_lineno and node.end_col_offset is not None
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        code = data[
            starts[first - 1] + node.col_offset : starts[node.end_lineno - 1] + node.end_col_offset
        ]
        if following is None:
            end = len(data)
        elif following.lineno == node.end_lineno:
            end = starts[following.lineno - 1] + following.col_offset
        else:
            end = starts[node.end_lineno]
        text = data[cut:end].decode()
        span = range(first - 1, node.end_lineno)
        yield Statement(text, code.decode(), line, _names([node]), type(node), _checked(node), span)
        cut, line = end, line + text.count("\n")


def _checked(node: ast.stmt) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(exercise_id))], [])):
            return exercise_id
    return None


def _names(nodes: Iterable[ast.AST], depth: int = 0) -> Names:
    """The names of one scope. Only nested scopes recurse, since an expression can be very deep."""
    names, outer = Names(), set[str]()
    waiting = list(nodes) if depth < 50 else []
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            (names.binds if isinstance(node.ctx, ast.Store) else names.uses).add(node.id)
        elif isinstance(node, _SCOPES):
            inner = _names(ast.iter_child_nodes(node), depth + 1)
            names.uses |= inner.uses if isinstance(node, ast.ClassDef) else inner.uses - inner.binds
            names.binds.update([node.name] if isinstance(node, _DEFINITIONS) else [])
            waiting += _evaluated_outside(node)
        elif isinstance(node, ast.Global):
            outer.update(node.names)
        elif not isinstance(node, _LEAVES):
            if not depth or isinstance(node, _BINDERS):
                _note(node, names, depth)
            waiting += ast.iter_child_nodes(node)
    names.binds -= outer
    return names


def _evaluated_outside(scope: ast.AST) -> list[ast.AST]:
    if isinstance(scope, _COMPREHENSIONS):
        return [scope.generators[0].iter]
    if isinstance(scope, ast.ClassDef):
        return [*scope.decorator_list]
    assert isinstance(scope, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    defaults = [*scope.args.defaults, *filter(None, scope.args.kw_defaults)]
    return [*defaults, *getattr(scope, "decorator_list", [])]


def _note(node: ast.AST, names: Names, depth: int) -> None:
    match node:
        case ast.alias(name, asname):
            names.binds.add(asname or name.partition(".")[0])
        case ast.arg(name) | ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            names.binds.add(name)
        case ast.AugAssign(ast.Name(name)):
            names.uses.add(name)
        case ast.Attribute(value, ctx=ast.Store()) | ast.Subscript(value, ctx=ast.Store()):
            names.alters |= _root(value)
        case ast.Call(
            ast.Attribute(attr="run_line_magic"), [ast.Constant("time"), ast.Constant(str(timed))]
        ):
            inner = _names(parse(timed) or [], depth + 1)
            names.binds |= inner.binds
            names.uses |= inner.uses
        case ast.Expr(ast.Call(ast.Attribute(value)) | ast.Call(ast.Name("setattr"), [value, *_])):
            names.alters |= _root(value)


def _root(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
