"""`autograder build`: everything that is generated from solutions/."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from autograder.building.lessons import learner_notebook
from autograder.building.source import solution_path, solved_notebook, with_ids
from autograder.building.stills import redraw_stills
from autograder.building.worked import worked_modules
from memorylab.errors import BadInput
from memorylab.notebooks.cells import Notebook
from memorylab.notebooks.editions import outlived, recorded
from memorylab.notebooks.files import notebook_text, read_notebook, write_whole
from memorylab.paths import LESSONS, SOLUTIONS


def lesson_names(numbers: Iterable[str] = ()) -> list[str]:
    names = [path.stem for path in sorted(SOLUTIONS.glob("[0-9]*.py"))]
    wanted = tuple(number.zfill(2) for number in numbers)
    for number in wanted:
        if not any(name.startswith(number) for name in names):
            raise BadInput(f"solutions/ has no lesson {number}.")
    return [name for name in names if name.startswith(wanted or "")]


def generated_files(lesson_name: str) -> dict[Path, str]:
    solved = solved_notebook(lesson_name)
    notebook = learner_notebook(solved)
    notebook.metadata.memorylab.fingerprint = _fingerprint(notebook)
    source = solution_path(lesson_name)
    editions = source.with_suffix(".editions")
    record = recorded(editions.read_text(encoding="utf-8") if editions.exists() else "", notebook)
    if earlier := outlived(record, notebook):
        notebook.metadata.memorylab.earlier = earlier
    return {
        editions: record,
        source: with_ids(source.read_text(encoding="utf-8")),
        LESSONS / f"{lesson_name}.ipynb": notebook_text(notebook),
    } | worked_modules(solved)


def stale(files: dict[Path, str]) -> dict[Path, str]:
    return {
        path: text
        for path, text in files.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def build(lesson_name: str, *, pictures: bool = False) -> list[Path]:
    """Write whatever is out of date, and say what that was."""
    written = _write(generated_files(lesson_name))
    if pictures:  # after the first pass, because running a lesson needs its master
        written += _write(redraw_stills(solved_notebook(lesson_name)))
        written += _write(generated_files(lesson_name))
    return list(dict.fromkeys(written))


def _write(files: dict[Path, str]) -> list[Path]:
    changed = stale(files)
    for path in changed:
        if path.suffix == ".ipynb" and path.exists() and _was_edited(read_notebook(path)):
            raise BadInput(f"{path} has been answered or edited. Move it away, then build again.")
    for path, text in changed.items():
        write_whole(path, text)
    return list(changed)


def _fingerprint(notebook: Notebook) -> str:
    sources = [cell["source"] for cell in notebook["cells"] if cell["source"].strip()]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def _was_edited(notebook: Notebook) -> bool:
    return bool(
        notebook["metadata"].get("memorylab", {}).get("fingerprint") != _fingerprint(notebook)
    )
