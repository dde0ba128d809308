"""Finds the kit's modules that some code needs, and rewrites their imports for a new package."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import memorylab
from autograder.language import _
from memorylab.errors import BadInput

PACKAGE = "chat_memory"

_KIT = Path(memorylab.__file__).parent
_COURSE = {"autograder", "solutions", "IPython", "ipywidgets"}


def gathered(start: dict[str, str]) -> tuple[dict[str, str], set[str]]:
    """The modules of `start` and all that they import from the kit, and the libraries they use.

    Modules are given by path within the package. One in `start` replaces the kit's own.
    """
    modules, libraries = {}, set()
    waiting = [(path, "") for path in start]
    for path, wanted_by in waiting:
        if path in modules:
            continue
        source = _direct(start[path] if path in start else (_KIT / path).read_text("utf-8"))
        modules[path] = _renamed(source)
        for name in _imported(source):
            top = name.partition(".")[0]
            if top in _COURSE:
                module = wanted_by or name
                raise BadInput(
                    _(
                        t"The memory uses {module}, which needs the course or Jupyter. "
                        t"Remove that import, and export again."
                    )
                )
            if top == "memorylab":
                waiting += [(needed, wanted_by or name) for needed in _paths(name)]
            elif top not in sys.stdlib_module_names:
                libraries.add(top)
    return modules, libraries


def _imports(source: str) -> list[ast.Import | ast.ImportFrom]:
    found = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom))
    return sorted(found, key=lambda node: (node.lineno, node.col_offset), reverse=True)


def _imported(source: str) -> Iterator[str]:
    for node in _imports(source):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        yield from (prefix + alias.name for alias in node.names)


def _paths(name: str) -> Iterator[str]:
    """The files that Python runs to import a dotted name of the kit."""
    parts = name.split(".")[1:]
    for stem in ("/".join(parts[:end]) for end in range(1, len(parts) + 1)):
        yield from (p for p in (f"{stem}.py", f"{stem}/__init__.py") if (_KIT / p).is_file())


@cache
def _homes() -> dict[str, str]:
    """The module that each top-level name of the kit comes from."""
    stub = _imports((_KIT / "__init__.pyi").read_text("utf-8"))
    return {
        alias.name: f"memorylab.{node.module}"
        for node in stub
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }


def _direct(source: str) -> str:
    """`from memorylab import user` becomes `from memorylab.messages import user`."""
    lines = source.splitlines()
    for node in _imports(source):
        if isinstance(node, ast.Import):
            if any(a.name == "memorylab" or _binds_the_kit(a) for a in node.names):
                raise BadInput(
                    _("Write `from memorylab import ...` in place of `import memorylab`.")
                )
        elif node.module == "memorylab":
            names = [a for a in node.names if a.name != "*"]
            if not names:
                raise BadInput(_("Name what you need, in place of `from memorylab import *`."))
            indent = lines[node.lineno - 1][: node.col_offset]
            lines[node.lineno - 1 : node.end_lineno] = [
                f"{indent}from {_homes().get(a.name, 'memorylab')} import {ast.unparse(a)}"
                for a in names
            ]
    return "\n".join(lines) + "\n"


def _binds_the_kit(alias: ast.alias) -> bool:
    return alias.name.startswith("memorylab.") and not alias.asname


def _renamed(source: str) -> str:
    lines = source.splitlines(keepends=True)
    for node in _imports(source):
        for keyword in ("from", "import"):
            line = lines[node.lineno - 1]
            lines[node.lineno - 1] = line.replace(f"{keyword} memorylab", f"{keyword} {PACKAGE}")
    return "".join(lines)
