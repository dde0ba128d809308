"""Sorts handed-in files by their content: copies of lessons, and files that cannot be used."""

import codecs
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from autograder.classroom.archives import File, unpacked
from autograder.course import Course, Lesson
from autograder.errors import BadInput
from autograder.grading.copies import choose_copy
from autograder.language import _
from autograder.notebooks.cells import Notebook
from autograder.notebooks.files import parse_notebook


@dataclass(frozen=True)
class Copy:
    """A file that is a copy of a lesson."""

    file: File
    digest: str
    order: int = 0

    @property
    def name(self) -> str:
        return self.file.name

    def content(self) -> bytes:
        return self.file.read().removeprefix(codecs.BOM_UTF8)  # stock nbgrader cannot read one

    def notebook(self) -> Notebook:
        """Read afresh, so that a whole class's notebooks are never in memory."""
        return parse_notebook(self.file.read(), self.name)


@dataclass
class Sorted:
    """What one person handed in."""

    course: Course
    copies: dict[Lesson, list[Copy]] = field(default_factory=dict)
    unusable: dict[File, str] = field(default_factory=dict)  # and why

    @classmethod
    def of(cls, course: Course, files: Iterable[File]) -> Sorted:
        found = cls(course)
        for file in files:
            found.add(file)
        return found

    def add(self, outer: File, order: int = 0) -> None:
        try:
            inside = unpacked(outer)
        except BadInput as error:
            self.unusable[outer] = str(error)
            return
        for file in inside:
            try:
                data = file.read()
                lesson = self.course.recognise(_parsed(data, file), file.name)
            except BadInput as error:
                self.unusable[file] = str(error)
            else:
                copy = Copy(file, hashlib.sha256(data).hexdigest(), order)
                self.copies.setdefault(lesson, []).append(copy)

    def chosen(self, lesson: Lesson) -> tuple[Copy, list[str]]:
        """The copy to grade, and the names of those that differ from it."""
        best = choose_copy(self.copies[lesson], lesson)
        return best, [copy.name for copy in self.copies[lesson] if copy.digest != best.digest]

    def why_not(self, lesson: Lesson) -> tuple[File | None, str]:
        """The file that was most likely meant as a lesson that is not here, and what is wrong."""
        likeliest = sorted(
            self.unusable, key=lambda file: (lesson.name not in file.name, not is_work(file))
        )
        if likeliest and (is_work(likeliest[0]) or not self.copies):
            return likeliest[0], self.unusable[likeliest[0]]
        for other, (copy, *_others) in self.copies.items():
            return copy.file, f"{copy.name} is lesson {other.number}, not {lesson.number}."
        return None, "What was handed in holds no notebook."

    def of_other_lessons(self, wanted: Sequence[Lesson]) -> list[str]:
        return [
            f"{copy.name} is lesson {lesson.number}, which is not being collected."
            for lesson, copies in self.copies.items()
            for copy in copies
            if lesson not in wanted
        ]


def choice_note(copy: Copy, passed_over: Sequence[str]) -> str:
    name, others = copy.name, ", ".join(passed_over)
    if passed_over:
        return _(t"The file called {name} was graded, and not {others}.")
    return _(t"The file called {name} was graded.")


def is_work(file: File) -> bool:
    """Whether its name says that it should hold a notebook."""
    return ".ipynb" in file.name.lower() or file.name.lower().endswith(".zip")


def _parsed(data: bytes, file: File) -> Notebook:
    try:
        return parse_notebook(data, file.name)
    except BadInput as error:
        if is_work(file):
            raise
        raise BadInput(f"{file.name} is not a notebook.") from error
