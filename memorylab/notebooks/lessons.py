"""The course's lessons, and which of them a notebook is."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from memorylab.errors import BadInput
from memorylab.notebooks.cells import (
    Notebook,
    answer_id,
    defined_name,
    definition_pattern,
    grade_id,
)
from memorylab.notebooks.files import read_notebook
from memorylab.paths import LESSONS


@dataclass(frozen=True)
class Lesson:
    path: Path  # of the master: the learner's notebook, untouched

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def number(self) -> str:
        return self.name.partition("_")[0]

    @property
    def title(self) -> str:
        return str(self.master["metadata"]["memorylab"]["title"])

    @cached_property
    def master(self) -> Notebook:
        return read_notebook(self.path)

    @cached_property
    def exercise_ids(self) -> list[str]:
        """Its exercises and questions, in order."""
        return [found for cell in self.master["cells"] if (found := answer_id(cell))]


@cache
def all_lessons() -> list[Lesson]:
    return [Lesson(path) for path in sorted(LESSONS.glob("*.ipynb"))]


def find_lesson(name: str) -> Lesson:
    """The lesson called `3`, `03`, `03_window` or `03_window.ipynb`."""
    for lesson in all_lessons():
        if name.zfill(2) in (lesson.number, lesson.name, lesson.path.name):
            return lesson
    raise BadInput(f"There is no lesson {name!r}: they run from 01 to {all_lessons()[-1].number}.")


def lesson_of(exercise_id: str) -> Lesson:
    return next(lesson for lesson in all_lessons() if exercise_id in lesson.exercise_ids)


def recognise(notebook: Notebook, name: str) -> Lesson:
    """The lesson that a notebook is a copy of, whatever its file is called."""
    marks = {
        mark for c in notebook["cells"] for mark in (grade_id(c), c["id"], c["source"].strip())
    }
    code = "\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")

    def likeness(lesson: Lesson) -> int:
        cells = lesson.master["cells"]
        kept = sum(cell["id"] in marks or cell["source"].strip() in marks for cell in cells)
        mentioned = [c for c in cells if answer_id(c) and defined_name(c) in code]
        return kept + sum(bool(definition_pattern(cell).search(code)) for cell in mentioned)

    best = max(all_lessons(), key=likeness)
    if likeness(best) < 2:  # any notebook might happen to define one of our names
        raise BadInput(f"{name} is a notebook, but not a Memory Lab lesson.")
    return best
