"""Pairs students whose answers are alike in ways that few others' are.

An answer becomes the set of its expressions and statements, without its own names, comments, types
or order. Text fingerprinting, as copy detectors for prose and code do it, breaks under reordering.
"""

import ast
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

# Two answers are alike when they share this much of all their parts, and some rare parts.
ALIKE = 0.6
RARE_SHARE = 0.04  # of the class, or fewer, wrote a rare part. Three students always count as few
# A pair is shown when its alike answers share this many rare parts in all.
EVIDENCE = 10
_IGNORED = ("annotation", "returns", "type_comment", "type_params", "ctx", "kind", "simple")


@dataclass(frozen=True)
class Pair:
    students: tuple[str, str]
    exercises: list[str]


def similar_pairs(
    answers: Mapping[str, Mapping[str, str]], given: Mapping[str, Iterable[str]]
) -> list[Pair]:
    """The most alike first.

    answers: each exercise's answers, by student. given: its stub and its published solution.
    """
    evidence: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for exercise, sources in answers.items():
        for students, shared in _alike(sources, given[exercise]):
            evidence[students][exercise] = shared
    totals = Counter({students: sum(found.values()) for students, found in evidence.items()})
    return [
        Pair(students, list(evidence[students]))
        for students, total in totals.most_common()
        if total >= EVIDENCE
    ]


def _alike(
    sources: Mapping[str, str], given: Iterable[str]
) -> Iterator[tuple[tuple[str, str], int]]:
    """Only those who share a rare part are compared, so the cost grows with the class's size."""
    parts = {student: parts_of(source) for student, source in sorted(sources.items())}
    known = {part for source in given for part in parts_of(source)}
    writers = defaultdict(list)
    for student, own in parts.items():
        for part in own - known:
            writers[part].append(student)
    few = max(3, min(RARE_SHARE * len(parts), 12))
    rare = Counter(
        pair
        for students in writers.values()
        if len(students) <= few
        for pair in combinations(students, 2)
    )
    for (one, other), shared in rare.items():
        if len(parts[one] & parts[other]) >= ALIKE * len(parts[one] | parts[other]):
            yield (one, other), shared


def parts_of(source: str) -> set[int]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        parts: set[int] = set()
        _shape(tree, _own_names(tree), parts)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return set()
    return parts


def _own_names(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.Attribute(attr=name, ctx=ast.Store())
                | ast.arg(arg=name)
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.ExceptHandler(name=str(name))
            ):
                names.add(name)
    return names


def _shape(node: object, own: set[str], parts: set[int]) -> int:
    """A digest of the node, which is also added to `parts` with that of everything in it."""
    match node:
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            return _shape(ast.Assign([target], value), own, parts)
        case ast.Constant(value=value):
            return hash(repr(value))
        case list() if node and isinstance(node[0], ast.stmt):
            return hash(
                tuple(sorted(_shape(each, own, parts) for each in node if _does_work(each)))
            )
        case list():
            return hash(tuple(_shape(each, own, parts) for each in node))
        case ast.AST():
            fields = (value for name, value in ast.iter_fields(node) if name not in _IGNORED)
            shape = hash((type(node).__name__, *(_shape(value, own, parts) for value in fields)))
            if isinstance(node, ast.expr | ast.stmt | ast.comprehension):
                parts.add(shape)
            return shape
    return hash(None if node in own else node)


def _does_work(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))):
            return False
    return True
