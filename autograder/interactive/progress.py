"""A learner's progress: one small file a lesson, so that open notebooks never write over each other."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from autograder.course import Course, Lesson
from autograder.notebooks.files import write_whole


class Attempt(BaseModel):
    status: str = "not_attempted"
    hints_seen: int = 0


class Progress(BaseModel):
    format: int = 1
    exercises: dict[str, Attempt] = {}

    def of(self, exercise_id: str) -> Attempt:
        return self.exercises.setdefault(exercise_id, Attempt())

    def remaining(self, lesson: Lesson) -> list[str]:
        return [e for e in lesson.exercise_ids if self.of(e).status not in ("passed", "not_graded")]


def progress_path(folder: Path, lesson: Lesson) -> Path:
    return folder / f".{lesson.course.manifest.id}" / f"{lesson.name}.json"


def load(folder: Path, lesson: Lesson) -> Progress:
    try:
        return Progress.model_validate_json(progress_path(folder, lesson).read_bytes())
    except (
        OSError,
        ValidationError,
    ):  # the answers are in the notebook; checking them refills this
        return Progress()


def save(folder: Path, lesson: Lesson, progress: Progress) -> None:
    write_whole(progress_path(folder, lesson), progress.model_dump_json(indent=1))


def lesson_to_resume(folder: Path, course: Course) -> Lesson:
    """The lesson last worked on or, once that is finished, the next one that is not."""
    lessons = course.lessons
    begun = [lesson for lesson in lessons if progress_path(folder, lesson).exists()]
    last = max(begun, key=lambda b: progress_path(folder, b).stat().st_mtime, default=lessons[0])
    start = lessons.index(last)
    in_turn = lessons[start:] + lessons[:start]
    return next((lesson for lesson in in_turn if load(folder, lesson).remaining(lesson)), last)
