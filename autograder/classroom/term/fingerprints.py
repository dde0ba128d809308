"""Digests of everything that a result depends on, which tell when it is out of date."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import autograder
from autograder.course import Course, Lesson
from autograder.notebooks.cells import Cell, graded_id, is_demonstration, kind_of
from autograder.notebooks.files import MAX_BYTES
from autograder.notebooks.statements import parse, python_of, statements

_GRADER = Path(autograder.__path__[0])
_SCORING = ("checking/*.py", "notebooks/*.py", "running/replay.py", "running/worker.py")
_PICTURES = "widgets"  # a check may draw with them, but they change no score


def of_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            content = file.read(min(path.stat().st_size, MAX_BYTES + 1))
        digest.update(path.name.encode(errors="replace") + hashlib.sha256(content).digest())
    return digest.hexdigest()


@cache
def of_checks(lesson: Lesson) -> str:
    """The lesson's graded code, checks and keys, all that those use, and the grader's scoring."""
    cells = lesson.master["cells"]
    code = [c["source"] for c in cells if c["cell_type"] == "code" and not is_demonstration(c)]
    code += lesson.hidden_tests.values()
    edits = [
        *filter(None, (_edit(lesson, cell) for cell in cells)),
        *map(str, lesson.files.items()),
    ]
    whole = [*code, *edits, of_files(_inputs(lesson, code))]
    return hashlib.sha256("\0".join(whole).encode()).hexdigest()


def _edit(lesson: Lesson, cell: Cell) -> str:
    """Points are left out wherever a stored verdict can be scaled to new ones."""
    kind, points = kind_of(cell), cell["metadata"].get("nbgrader", {}).get("points")
    test = statements(lesson.hidden_tests.get(cell["id"], cell["source"])) if kind == "test" else ()
    may_give_points = test and test[-1].kind is ast.Expr
    if may_give_points or (graded_id(cell) and not points):
        return f"{cell['id']} {kind} {points}"
    return f"{cell['id']} {kind}" if kind else ""


def _inputs(lesson: Lesson, code: list[str]) -> list[Path]:
    course = lesson.course
    own = [
        p for kind in ("checks/*.py", "questions.py", "keys.py") for p in lesson.folder.glob(kind)
    ]
    waiting = [*own, *(p for source in code for p in _imported(course, source, lesson.folder))]
    used: set[Path] = set()
    while waiting:
        if (path := waiting.pop()) not in used:
            used.add(path)
            waiting += _imported_by(course, path)
    # Code names the data that it reads: the file itself, or the folder that holds it.
    text = "".join(path.read_text(encoding="utf-8") for path in used)
    named = [path for folder in course.data for path in folder.iterdir() if f'"{path.name}' in text]
    data = [p for path in named for p in (path, *path.rglob("*")) if p.suffix]
    scoring = [path for pattern in _SCORING for path in _GRADER.glob(pattern)]
    # By name, so that the digest is the same wherever the course is installed.
    return sorted({*used, *data, *scoring}, key=lambda path: (path.name, path.parent.name))


@cache
def _imported_by(course: Course, path: Path) -> list[Path]:
    source = path.read_text(encoding="utf-8") if path.suffix == ".py" else ""
    return list(_imported(course, source, path.parent))


def _imported(course: Course, source: str, folder: Path) -> Iterator[Path]:
    """The files of the course and its packages that this code imports."""
    tops = {path.name: path for path in (course.root, *course.packages) if path != _GRADER}
    for level, module, name in _imports(source):
        first, *rest = parts = [part for part in (*module.split("."), name) if part]
        if _PICTURES in parts or not (level or first in tops):
            continue
        start, steps = ((folder / "_").parents[level - 1], parts) if level else (tops[first], rest)
        yield from _files_along(course, start, steps)


def _files_along(course: Course, package: Path, steps: list[str]) -> Iterator[Path]:
    if (opening := package / "__init__.py").exists():
        yield opening
    if not steps:
        return
    if (package / steps[0]).is_dir():
        yield from _files_along(course, package / steps[0], steps[1:])
    elif (module := package / f"{steps[0]}.py").exists():
        yield module
    elif (stub := package / "__init__.pyi").exists():  # a name that loads on first use
        for line in stub.read_text(encoding="utf-8").splitlines():
            if line.endswith(f" as {steps[0]}"):
                yield from _imported(course, line, package)


def _imports(source: str) -> Iterator[tuple[int, str, str]]:
    for node in ast.walk(ast.Module(parse(source) or parse(python_of(source)) or [], [])):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name, "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, node.module or "", alias.name) for alias in node.names)
