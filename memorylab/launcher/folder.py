"""The learner's own copies of the lessons. Nothing here ever destroys one."""

import shutil
from itertools import count
from pathlib import Path

from autograder.course import Lesson, current_course
from autograder.interactive.progress import progress_path
from autograder.language import _
from autograder.notebooks.cells import Notebook
from autograder.notebooks.files import EARLIER_COPIES, notebook_text, read_notebook, write_whole
from autograder.notebooks.merging import merge
from memorylab.errors import BadInput


def chosen(folder: Path | None) -> Path:
    return (folder or Path.home() / "memory-lab-lessons").expanduser().resolve()


def to_update(folder: Path | None) -> Path:
    """The folder that was named, else the current one if it holds lessons, else the default."""
    if _holds_lessons(here := chosen(folder or Path.cwd())):
        return here
    if folder:
        problem = _(t"{here} holds no lessons.") if here.is_dir() else _(t"{here} does not exist.")
        advice = _("`memorylab start` copies the lessons to a new folder.")
        raise BadInput(f"{problem} {advice}")
    if not (default := chosen(None)).is_dir():
        raise BadInput(
            _(
                t"{here} holds no lessons, and {default} does not exist. "
                t"Name your folder: `memorylab update DIRECTORY`."
            )
        )
    return default


def _holds_lessons(folder: Path) -> bool:
    return any((folder / lesson.path.name).is_file() for lesson in current_course().lessons)


def add_missing_lessons(folder: Path) -> list[Lesson]:
    if folder.resolve() == current_course().notebooks:
        raise BadInput(
            _(t"{folder} holds the masters that grading relies on. Choose another folder.")
        )
    missing = [
        lesson for lesson in current_course().lessons if not (folder / lesson.path.name).exists()
    ]
    for lesson in missing:
        write_whole(folder / lesson.path.name, notebook_text(lesson.master))
    return missing


def outdated_lessons(folder: Path) -> list[Lesson]:
    outdated = []
    for lesson in current_course().lessons:
        try:
            theirs = read_notebook(folder / lesson.path.name)
        except BadInput:
            continue  # missing or damaged: `reset` deals with that, and an update could not
        if _edition(theirs) != _edition(lesson.master):
            outdated.append(lesson)
    return outdated


def update(folder: Path, lesson: Lesson) -> Path:
    """Bring a lesson up to date, with all that the learner added. Gives the old copy."""
    path = folder / lesson.path.name
    merged = merge(read_notebook(path, whole=True), lesson.master)
    kept = _keep_copy(path)
    write_whole(path, notebook_text(merged))
    return kept


def reset(folder: Path, lesson: Lesson) -> Path:
    """Replace a lesson with a fresh copy. Gives the old copy."""
    path = folder / lesson.path.name
    if not path.is_file():
        raise BadInput(_(t"{path} does not exist. `memorylab start` copies missing lessons."))
    kept = _keep_copy(path)
    write_whole(path, notebook_text(lesson.master))
    progress_path(folder, lesson).unlink(missing_ok=True)
    return kept


def _edition(notebook: Notebook) -> object:
    stamp = notebook["metadata"].get("memorylab")
    return stamp.get("fingerprint") if isinstance(stamp, dict) else None


def _keep_copy(path: Path) -> Path:
    copies = path.parent / EARLIER_COPIES
    copies.mkdir(exist_ok=True)
    names = (copies / f"{path.stem} ({number}).ipynb" for number in count(1))
    return Path(shutil.copy2(path, next(name for name in names if not name.exists())))
