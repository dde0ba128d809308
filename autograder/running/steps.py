"""The steps in which every route runs a repaired notebook, and which verdict counts."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from autograder.checking.verdict import Verdict
from autograder.manifest import QUESTIONS
from autograder.notebooks.cells import (
    Cell,
    answer_id,
    check_id,
    defined_name,
    is_course_cell,
    is_demonstration,
    kind_of,
)
from autograder.notebooks.statements import Names, Statement, parse, python_of, statements

_MAX_PADDING = 1000


@dataclass(frozen=True, eq=False)
class Run:
    """One of the learner's statements, so that its failure stops no other; or a course cell."""

    cell: Cell
    code: str
    names: Names
    line: int = 0
    is_python: bool = True  # or else it may hold magics

    @property
    def source(self) -> str:
        """Padded, so that an error names the line of the cell."""
        return "#\n" * min(self.line, _MAX_PADDING) + self.code


@dataclass(frozen=True, eq=False)
class Judge:
    exercise_id: str
    asked: bool = True  # by a check, and not just because the answer changed below its check


@dataclass(frozen=True, eq=False)
class Test:
    """An instructor's test cell."""

    exercise_id: str
    visible: str  # the part that students see, as Python


type Step = Run | Judge | Test


def steps(cells: list[Cell]) -> list[Step]:
    names = {cell["id"]: defined_name(cell) for cell in cells if answer_id(cell)}
    found: list[Step] = []
    uses: dict[str, set[str]] = defaultdict(set)
    checked = []
    for cell in cells:
        if cell["cell_type"] != "code" or is_demonstration(cell):
            continue
        if (exercise_id := check_id(cell)) and exercise_id in names:
            found.append(Judge(exercise_id))
            checked.append(exercise_id)
        elif kind_of(cell) == "test":
            found.append(Test(cell["id"], python_of(cell["source"])))
        elif is_course_cell(cell):
            found.append(Run(cell, cell["source"], Names(), is_python=_is_python(cell["source"])))
        else:
            runs = [run for each in statements(cell["source"]) for run in _runs(cell, each)]
            found += runs
            changed = set[str]()
            for run in runs:
                changed |= run.names.binds | run.names.alters
                for name in run.names.binds | run.names.alters:
                    uses[name] |= run.names.uses
            stale = [e for e in checked if not changed.isdisjoint(_reach(names[e], uses))]
            found += [Judge(exercise_id, asked=False) for exercise_id in stale]
    return found


@cache
def _is_python(course_code: str) -> bool:
    return parse(course_code) is not None


def _runs(cell: Cell, statement: Statement) -> Iterator[Run]:
    """`import a, b` is two steps: only one of them may be missing here."""
    if not statement.is_import or len(statement.names.binds) < 2:
        yield Run(cell, statement.text, statement.names, statement.line, statement.kind is not None)
        return
    [node] = parse(statement.code) or []
    assert isinstance(node, ast.Import | ast.ImportFrom)
    for alias in list(node.names):
        node.names = [alias]
        [single] = statements(ast.unparse(node))
        yield Run(cell, single.text, single.names, statement.line)


def _reach(name: str, uses: dict[str, set[str]]) -> set[str]:
    reached, waiting = {name}, [name]
    while waiting:
        new = uses.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached


def is_open(verdict: Verdict | None, *, asked: bool = True) -> bool:
    """Whether judging again could replace this verdict."""
    if verdict is None:
        return True
    if verdict.part == QUESTIONS:
        return asked or verdict.status == "not_attempted"
    return verdict.status not in ("passed", "not_graded")


def counting(earlier: Verdict | None, later: Verdict) -> Verdict:
    """An exercise's best verdict. A question's last, or one could check every option in turn."""
    if earlier is None or earlier.status == "not_attempted":
        return later
    if later.status == "not_attempted":
        return earlier
    return later if later.part == QUESTIONS or later.points >= earlier.points else earlier
