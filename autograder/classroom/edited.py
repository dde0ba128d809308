"""The course as one class has it: with the instructor's edits, as they were last handed out."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.classroom.settings import Record
from autograder.course import Course, Lesson, added_lessons, current_course, open_course
from autograder.manifest import QUESTIONS
from autograder.notebooks.cells import Notebook, graded_id, kind_of

if TYPE_CHECKING:
    from autograder.checking.exercise import Exercise

EDITIONS, EDITED_FILE, PUBLISHED_FILE = "editions", "edited.json", "published.json"


class Published(Record):
    source: str = ""  # a digest of the file, as is `handout`
    handout: str = ""
    editions: str = ""  # every handout so far, as in a lesson's own record

    @classmethod
    def of(cls, classroom: Path, lesson: Lesson) -> Published:
        path = classroom / EDITIONS / lesson.name / PUBLISHED_FILE
        return cls.load(path) if path.exists() else cls()


class Edits(Record):
    """What grading needs of a source that differs from the course's lesson."""

    master: Notebook  # it holds nothing that the handout does not
    hidden_tests: dict[str, str]
    files: dict[str, str | None]


@dataclass(frozen=True)
class EditedLesson(Lesson):
    course: EditedCourse

    @cached_property
    def _edits(self) -> Edits:
        return Edits.load(self.course.classroom / EDITIONS / self.name / EDITED_FILE)

    @property
    def unedited(self) -> Lesson:
        return self.course.unedited.lesson(self.name)

    @cached_property
    def master(self) -> Notebook:
        return self._edits.master

    def master_in(self, language: str) -> Notebook:
        return self.master

    @property
    def hidden_tests(self) -> Mapping[str, str]:
        return self._edits.hidden_tests

    @property
    def files(self) -> Mapping[str, str | None]:
        return self._edits.files

    def has_check(self, exercise_id: str) -> bool:
        return exercise_id in self._exercises and bool(self._exercises[exercise_id].rules)

    def exercise(self, exercise_id: str) -> Exercise:
        return self._exercises.get(exercise_id) or self.unedited.exercise(exercise_id)

    @cached_property
    def _exercises(self) -> dict[str, Exercise]:
        from autograder.checking.assertions import cell_exercise

        found, part = {}, part_for_additions(self.unedited)
        for cell in self.master["cells"]:
            if name := graded_id(cell):
                points = cell["metadata"]["nbgrader"]["points"]
                found[name] = (
                    cell_exercise(name, points, part)
                    if kind_of(cell)
                    else replace(self.unedited.exercise(name), points=points)
                )
        return found


def part_for_additions(lesson: Lesson) -> str:
    """An instructor's cells count in the same part of the score as the lesson's code."""
    parts = [*(lesson.exercise(e).part for e in lesson.coding_ids), *lesson.course.scheme.parts]
    return next((part for part in parts if part != QUESTIONS), QUESTIONS)


@dataclass(frozen=True, kw_only=True)
class EditedCourse(Course):
    classroom: Path
    edited: tuple[tuple[str, str], ...]  # each such lesson's name, and a digest of its edits

    @property
    def unedited(self) -> Course:
        return open_course(self.root, self.added)

    @cached_property
    def lessons(self) -> list[Lesson]:
        edited = dict(self.edited)
        return [
            EditedLesson(self, x.name) if x.name in edited else x for x in self.unedited.lessons
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        return _edited_course, (self.unedited, self.classroom, self.edited)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def unedited_course(classroom: Path) -> Course:
    return open_course(current_course().root, added_lessons(classroom))


def course_of(classroom: Path) -> Course:
    paths = sorted(classroom.glob(f"{EDITIONS}/*/{EDITED_FILE}"))
    edited = tuple((p.parent.name, digest(p.read_bytes())) for p in paths)
    course = unedited_course(classroom)
    return _edited_course(course, classroom, edited) if edited else course


@cache
def _edited_course(course: Course, classroom: Path, edited: tuple[tuple[str, str], ...]) -> Course:
    return EditedCourse(course.root, course.added, classroom=classroom, edited=edited)
