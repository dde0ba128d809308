"""Digests of everything that a result depends on, which tell when it is out of date."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import autograder
import memorylab
from autograder.checking.questions import KEYS
from memorylab.notebooks.files import MAX_BYTES
from memorylab.notebooks.lessons import Lesson
from memorylab.paths import DATA

_NO_BEARING_ON_VERDICTS = {"classroom", "building", "reporting", "launcher", "widgets", "_course"}


def of_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            content = file.read(min(path.stat().st_size, MAX_BYTES + 1))
        digest.update(path.name.encode(errors="replace") + hashlib.sha256(content).digest())
    return digest.hexdigest()


@cache
def of_checks(lesson: Lesson) -> str:
    own = of_files([lesson.path, *KEYS.glob(f"{lesson.name}.toml")])
    return hashlib.sha256((_of_shared_code() + own).encode()).hexdigest()


@cache
def _of_shared_code() -> str:
    """Exercises share rules, scenarios and the kit, so a change to any of them counts for all."""
    packages = [Path(package.__path__[0]) for package in (autograder, memorylab)]
    code = [
        path
        for package in packages
        for path in sorted(package.rglob("*.py"))
        if path.relative_to(package).parts[0] not in _NO_BEARING_ON_VERDICTS
    ]
    data = [path for path in sorted(DATA.rglob("*")) if path.suffix in (".json", ".jsonl", ".toml")]
    return of_files(code + data)
