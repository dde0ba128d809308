"""Takes the answers out of the package that students install.

A finished piece stays only if an assigned lesson needs it for later use. Any other is replaced by
a stand-in that runs the student's own.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path

from autograder.building.source import solved_notebook
from autograder.course import Course, Lesson
from autograder.notebooks.cells import answer_id, is_demonstration
from autograder.notebooks.statements import statements

type _Name = tuple[str, str]  # a module, and a name in it. With no name, the module itself


@dataclass(frozen=True)
class _Piece:
    """The course's version of one answer, in each module that holds it."""

    lesson: Lesson
    exercise_id: str
    names: frozenset[_Name]


def without_answers(
    files: Mapping[str, bytes], course: Course, assigned: Sequence[Lesson]
) -> tuple[dict[str, bytes], list[str]]:
    """The package's files for students, and the assigned exercises whose solutions they still hold."""
    inside = f"{course.manifest.installed_in}/{course.root.name}"
    private = tuple(f"{inside}/{path.parent.name}/{path.name}/" for path in course.private_paths)
    kept = {name: data for name, data in files.items() if not f"{name}/".startswith(private)}

    pieces = [piece for lesson in course.lessons for piece in _pieces(lesson)]
    needed = _needed(pieces, course, assigned)
    withheld = {name for piece in pieces if piece not in needed for name in piece.names}
    for module in {module for module, _name in withheld}:
        path = f"{module.replace('.', '/')}.py"
        names = {name for holder, name in withheld if holder == module}
        kept[path] = _with_stand_ins(kept[path].decode(), names).encode()
    assigned_names = {lesson.name for lesson in assigned}
    return kept, [p.exercise_id for p in pieces if p in needed and p.lesson.name in assigned_names]


def _pieces(lesson: Lesson) -> Iterator[_Piece]:
    for cell in _solved_cells(lesson):
        if (exercise_id := answer_id(cell)) in lesson.coding_ids:
            places = [place.partition(":") for place in lesson.exercise(exercise_id).off_limits]
            written = [each for each in statements(cell["source"]) if "SOLUTION" in each.text]
            names = {name for each in written if each.is_definition for name in each.names.binds}
            names |= {name.partition(".")[0] for _module, _colon, name in places}
            if held := frozenset((module, name) for module, *_rest in places for name in names):
                yield _Piece(lesson, exercise_id, held)


@cache
def _solved_cells(lesson: Lesson) -> list[dict[str, str]]:
    return list(solved_notebook(lesson).cells)


def _needed(pieces: list[_Piece], course: Course, assigned: Sequence[Lesson]) -> set[_Piece]:
    """Graded code needs all that it reaches. A demonstration gets only what is not assigned."""
    graph = _Graph(course, {name for piece in pieces for name in piece.names})
    names = {lesson.name for lesson in assigned}
    needed = set()
    for lesson in map(course.lesson, names):
        cells = _solved_cells(lesson)
        graded = [cell for cell in cells if not is_demonstration(cell)]
        checks = [(f"{course.root.name}.{lesson.name}.checks.{e}", "") for e in lesson.coding_ids]
        used = graph.reach([*graph.in_cells(graded), *checks])
        shown = graph.reach(graph.in_cells(cells))
        for piece in pieces:
            if piece.names & used or (piece.names & shown and piece.lesson.name not in names):
                needed.add(piece)
    return needed


class _Graph:
    """Which names lead to which. A module that holds pieces is followed name by name."""

    def __init__(self, course: Course, pieces: set[_Name]) -> None:
        self._tops = {*course.manifest.packages, course.root.name}
        self._pieces, self._holders = pieces, {module for module, _name in pieces}
        self._edges: dict[_Name, list[_Name]] = {}

    def in_cells(self, cells: Iterable[Mapping[str, str]]) -> list[_Name]:
        """Prose counts for what it offers, such as `steps.share`, from a module that code imports."""
        text = "\n".join(cell["source"] for cell in cells)
        code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
        return [name for source in code for name in _imported(ast.parse(source), text, "")]

    def reach(self, start: Iterable[_Name]) -> set[_Name]:
        waiting, reached = list(start), set()
        while waiting:
            if (name := waiting.pop()) not in reached and name[0].partition(".")[0] in self._tops:
                reached.add(name)
                if name not in self._edges:
                    self._edges[name] = list(self._leads_to(*name))
                waiting += self._edges[name]
        return reached

    def _leads_to(self, module: str, name: str) -> Iterator[_Name]:
        spec = find_spec(module)
        if spec is None or spec.origin is None:
            return
        first, _dot, rest = name.partition(".")
        path, is_package = Path(spec.origin), spec.submodule_search_locations is not None
        if is_package and first and find_spec(f"{module}.{first}"):
            yield f"{module}.{first}", rest
        elif rest:
            yield module, first
        elif (stub := path.with_suffix(".pyi")).exists():  # names that load on first use
            yield from _imported(ast.parse(stub.read_bytes()), "", spec.parent or "", {first})
        elif module not in self._holders and first:
            yield module, ""
        elif module not in self._holders:
            source = path.read_text(encoding="utf-8")
            yield from _imported(ast.parse(source), source, spec.parent or "")
            # A picture asks for a piece by its name. A file that also says where it is only lists it.
            for holder, piece in self._pieces:
                places = (other.partition(".")[2] for other, same in self._pieces if same == piece)
                if f'"{piece}"' in source and not any(place in source for place in places):
                    yield holder, piece
        else:
            source = path.read_text(encoding="utf-8")
            for each in statements(source):
                if first in each.names.binds and not each.is_import:
                    yield from ((module, used) for used in each.names.uses)
                    yield from _imported(ast.parse(source), each.text, "", each.names.uses)


def _imported(
    tree: ast.Module, text: str, package: str, only: set[str] | None = None
) -> Iterator[_Name]:
    """What the code imports, and each attribute of that which `text` mentions."""
    dotted = set(re.findall(r"\b\w+(?:\.\w+)+", text))
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            module, name, bound = alias.name, "", alias.asname or alias.name
            if isinstance(node, ast.ImportFrom):
                module, name = (
                    resolve_name("." * node.level + (node.module or ""), package),
                    alias.name,
                )
            if only is None or bound in only:
                yield module, name
                for path in dotted:
                    if path.startswith(f"{bound}."):
                        yield module, f"{name}{path.removeprefix(bound)}".lstrip(".")


def _with_stand_ins(source: str, names: set[str]) -> str:
    lines = source.splitlines()
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in names:
            start = min(part.lineno for part in (node, *node.decorator_list))
            lines[start - 1 : node.end_lineno] = [
                "from autograder.own_version import OwnVersion",
                f'{node.name} = OwnVersion("{node.name}")',
            ]
    return "\n".join([*lines, ""])
