"""Sorts a download's files by content, and picks each sender's notebook for each lesson."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from autograder.classroom.lms.archives import File, unpacked
from autograder.classroom.lms.senders import Sender
from memorylab.errors import BadInput
from memorylab.notebooks.cells import answer_id
from memorylab.notebooks.files import parse_notebook
from memorylab.notebooks.lessons import Lesson, recognise
from memorylab.notebooks.repair import repair


@dataclass(frozen=True)
class Copy:
    """A file that is a copy of a lesson."""

    file: File
    sender: Sender
    lesson: Lesson
    answered: int
    digest: bytes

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
    notebook = parse_notebook(data, file.name)
    lesson = recognise(notebook, file.name)
    if lesson not in lessons:
        raise BadInput(f"{file.name} is lesson {lesson.number}, which is not being collected.")
    if sender is None:
        raise BadInput(f"{file.name} does not say whose it is.")
    stubs = {answer_id(cell): cell["source"].split() for cell in lesson.master["cells"]}
    answers = filter(answer_id, repair(notebook, lesson.master).notebook["cells"])
    answered = sum(cell["source"].split() != stubs[answer_id(cell)] for cell in answers)
    return Copy(file, sender, lesson, answered, hashlib.sha256(data).digest())


def best_of(copies: list[Copy], notes: list[str]) -> Copy:
    best = max(copies, key=lambda copy: copy.rank)
    if others := [copy.file.name for copy in copies if copy.digest != best.digest]:
        notes.append(f"Took {best.file.name}, and not {' or '.join(others)}.")
    return best
