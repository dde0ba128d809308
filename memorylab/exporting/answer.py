"""Takes a learner's memory out of their notebook, by reading its code and never running it."""

import ast
from collections.abc import Iterator
from pathlib import Path

from autograder.course import current_course
from autograder.errors import BadInput
from autograder.language import _
from autograder.notebooks.cells import Notebook, check_id, is_demonstration
from autograder.notebooks.files import read_notebook
from autograder.notebooks.repair import repair
from autograder.notebooks.statements import Statement, statements

CLASS = "ThreeLayerMemory"
_EXERCISE = "three_layer_memory"


def learners_module(path: Path) -> str:
    """The learner's class, with the imports, helpers and constants that it uses."""
    course, notebook = current_course(), read_notebook(path)
    lesson = course.lesson_of(_EXERCISE)
    if course.recognise(notebook, str(path)).name != lesson.name:
        capstone = lesson.name
        raise BadInput(_(t"{path} is not a copy of {capstone}, where you write {CLASS}."))
    available = list(_before_the_check(repair(notebook, lesson.master).notebook))

    needed, count = {CLASS}, 0
    while count != len(needed):
        count = len(needed)
        kept = [statement for statement in available if _supplies(statement, needed)]
        needed = needed.union(*(statement.names.uses for statement in kept))
    for statement in kept:
        name = min(statement.names.binds & needed, default=CLASS)
        if not statement.kind:
            raise BadInput(_(t"In {path}, the cell that defines {name} has a syntax error."))
        if statement.is_definition and "raise NotImplementedError" in statement.code:
            raise BadInput(_(t"In {path}, {name} is not finished: it raises NotImplementedError."))
    imports = [_narrowed(statement.code, needed) for statement in kept if statement.is_import]
    code = [statement.text.strip() for statement in kept if not statement.is_import]
    head = '"""The memory that you wrote in the capstone."""\n\n' + "\n".join(imports)
    return "\n\n\n".join([head, *code]) + "\n"


def _before_the_check(notebook: Notebook) -> Iterator[Statement]:
    for cell in notebook["cells"]:
        if check_id(cell) == _EXERCISE:
            return
        if cell["cell_type"] == "code" and not is_demonstration(cell):
            yield from statements(cell["source"])


def _supplies(statement: Statement, needed: set[str]) -> bool:
    """Whether it defines a needed name, or changes one as `SHARES["working"] = 0.5` does."""
    names = statement.names
    return "*" in names.binds or bool((names.binds | names.alters) & needed)


def _narrowed(code: str, needed: set[str]) -> str:
    (node,) = ast.parse(code).body
    assert isinstance(node, ast.Import | ast.ImportFrom)
    wanted = needed | {"*"}
    node.names = [a for a in node.names if (a.asname or a.name.partition(".")[0]) in wanted]
    return ast.unparse(node)
