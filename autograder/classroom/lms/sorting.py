"""Sorts a download's files by content, and picks each sender's notebook for each lesson."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.classroom.lms.archives import File, unpacked
from autograder.classroom.lms.senders import Sender
from autograder.course import Lesson
from autograder.errors import BadInput
from autograder.notebooks.cells import Notebook, answer_id
from autograder.notebooks.files import parse_notebook
from autograder.notebooks.repair import repair


@dataclass(frozen=True)
class Copy:
    """A file that is a copy of a lesson."""

    file: File
    sender: Sender
    lesson: Lesson
    digest: str

    def notebook(self) -> Notebook:
        """Read afresh, so that a whole class's notebooks are never in memory."""
        return parse_notebook(self.file.read(), self.file.name)

    @cached_property
    def answered(self) -> int:
        master = self.lesson.master
        stubs = {answer_id(cell): cell["source"].split() for cell in master["cells"]}
        answers = filter(answer_id, repair(self.notebook(), master).notebook["cells"])
        return sum(cell["source"].split() != stubs[answer_id(cell)] for cell in answers)

    @property
    def rank(self) -> tuple[bool, int, int, list[int]]:
        """The latest upload with work in it. Where the LMS gives no order, the fullest."""
        numbers = [int(digits) for digits in re.findall(r"[0-9]{1,20}", self.file.name)]
        return self.answered > 0, self.sender.attempt or 0, self.answered, numbers


def copies_among(
    files: list[File],
    sender_of: Callable[[File], Sender | None],
    lessons: Sequence[Lesson],
    unplaced: list[str],
) -> Iterator[Copy]:
    """Why a file is not among them goes into `unplaced`."""
    for outer in files:
        try:
            inside = unpacked(outer)
        except BadInput as error:
            unplaced.append(str(error))
            continue
        for file in inside:
            try:
                yield _copy(file, sender_of(outer), lessons)
            except BadInput as error:
                unplaced.append(str(error))


def _copy(file: File, sender: Sender | None, lessons: Sequence[Lesson]) -> Copy:
    data = file.read()
    try:
        notebook = parse_notebook(data, file.name)
    except BadInput as error:
        if ".ipynb" in file.name.lower():
            raise
        raise BadInput(f"{file.name} is not a notebook.") from error
    lesson = lessons[0].course.recognise(notebook, file.name)
    if lesson not in lessons:
        raise BadInput(f"{file.name} is lesson {lesson.number}, which is not being collected.")
    if sender is None:
        raise BadInput(f"{file.name} does not say whose it is.")
    return Copy(file, sender, lesson, hashlib.sha256(data).hexdigest())


def best_of(copies: list[Copy], notes: list[str]) -> Copy:
    best = max(copies, key=lambda copy: copy.rank) if copies[1:] else copies[0]
    if others := [copy.file.name for copy in copies if copy.digest != best.digest]:
        notes.append(f"Took {best.file.name}, and not {' or '.join(others)}.")
    return best
