"""What `check`, `hint`, `solution` and `finish` share: finding what was meant, and failing calmly."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from IPython.display import display

from autograder.course import Lesson, current_course
from autograder.errors import BadInput, Unavailable
from autograder.interactive import tracking
from autograder.language import _
from autograder.mode import mode
from autograder.notebooks.cells import answer_id, defined_name
from autograder.notebooks.files import read_notebook
from autograder.reporting.html import card


@contextmanager
def without_tracebacks() -> Iterator[None]:
    """A slip or an interrupt gets a sentence. nbgrader must still see the cell fail."""
    try:
        yield
    except (BadInput, Unavailable, KeyboardInterrupt) as error:
        if mode.nbgrader:
            raise
        stopped = _("You stopped this cell. Nothing is lost: run it again when you are ready.")
        display(card("note.html", str(error) or stopped))


def find_exercise(asked: object) -> tuple[Lesson, str]:
    """By its id, or by the name that its answer defines, or by that function or class itself."""
    name = str(getattr(asked, "__name__", asked))
    known: dict[str, tuple[Lesson, str]] = {}
    for lesson in current_course().lessons:
        if name in lesson.exercise_ids:
            return lesson, name
        for cell in lesson.master["cells"]:
            if (found := answer_id(cell)) and found in lesson.coding_ids:
                known[defined_name(cell)] = lesson, found
        known |= {found: (lesson, found) for found in lesson.exercise_ids}
    if name in known:
        return known[name]
    for near in get_close_matches(name, known, n=1):
        meant = known[near][1]
        raise BadInput(_(t"There is no exercise called `{name}`. Did you mean `{meant}`?"))
    raise BadInput(_(t"There is no exercise called `{name}`. Its `check` cell shows its id."))


def saved_file(lesson: Lesson, namespace: Mapping[str, Any]) -> Path:
    """VS Code and Jupyter each tell a kernel its notebook's name, in their own way."""
    told = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    path = tracking.FOLDER / Path(told).name
    return path if path.is_file() else tracking.FOLDER / lesson.path.name


def notice_handout(lesson: Lesson, namespace: Mapping[str, Any]) -> None:
    """After a restart, the cell that marks a handout may not have been run again."""
    if not mode.handout:
        with suppress(BadInput):
            saved = read_notebook(saved_file(lesson, namespace))
            mode.handout = "handout" in lesson.course.stamp(saved)
