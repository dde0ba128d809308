"""Which of several copies of a lesson is graded. Every route asks here."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Protocol

from autograder.course import Lesson
from autograder.notebooks.cells import Notebook, answer_id, kind_of
from autograder.notebooks.repair import has_work, repair


class Copy(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def order(self) -> int:
        """Grows with each upload. It is 0 where nothing says which came last."""

    def notebook(self) -> Notebook: ...


def choose_copy[C: Copy](copies: Sequence[C], lesson: Lesson) -> C:
    """Of those with work in them: the last uploaded, else the lesson's own name, else the fullest."""
    stubs = {cell["id"]: cell["source"].split() for cell in lesson.master["cells"]}

    def rank(copy: C) -> tuple[bool, bool, int, bool, int, list[int]]:
        notebook = copy.notebook()
        cells = repair(notebook, lesson.master).notebook["cells"]
        answers = [cell for cell in cells if answer_id(cell) or kind_of(cell)]
        answered = sum(cell["source"].split() != stubs[cell["id"]] for cell in answers)
        worked = answered > 0 or has_work(notebook, lesson.master)
        named = PurePath(copy.name).name == lesson.path.name
        version = [int(digits) for digits in re.findall(r"[0-9]{1,20}", copy.name)]
        return answered > 0, worked, copy.order, named, answered, version

    return max(copies, key=rank) if copies[1:] else copies[0]
