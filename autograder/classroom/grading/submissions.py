"""One student's work on one assignment: its files, and the result stored beside the graded copy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from autograder.checking.verdict import Status, Verdict, verdict_on
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import fingerprints
from autograder.classroom.grading.seeds import seeds_for
from autograder.classroom.lateness import RECEIPT_FILE
from autograder.classroom.lms.archives import is_clutter
from autograder.course import Lesson
from autograder.grading.job import GradedLesson

RESULT_FILE = "result.json"


class Basis(BaseModel):
    """What a result rests on. When any of it changes, the submission is graded again."""

    submission: str
    checks: str
    seeds: tuple[int, ...]


class Result(BaseModel):
    """The grader's own findings. Manual marks and comments live in the gradebook."""

    format: Literal[1] = 1
    basis: Basis
    isolated: bool
    verdicts: list[Verdict]
    repairs: list[str]
    unreadable: str = ""  # why the file could not be graded at all


@dataclass(frozen=True)
class Submission:
    student: str
    lesson: Lesson
    submitted: Path
    autograded: Path
    seeds: tuple[int, ...]

    @classmethod
    def of(cls, classroom: Classroom, student: str, lesson: Lesson) -> Submission:
        return cls(
            student,
            lesson,
            classroom.submitted(student, lesson),
            classroom.autograded(student, lesson),
            seeds_for(classroom.secret, student, lesson),
        )

    @property
    def graded_notebook(self) -> Path:
        return self.autograded / self.lesson.path.name

    @property
    def result_file(self) -> Path:
        return self.autograded / RESULT_FILE

    def basis(self) -> Basis:
        files = [
            path
            for path in sorted(self.submitted.rglob("*"))
            if path.is_file() and not path.is_symlink() and path.name != RECEIPT_FILE
            if not is_clutter(path.relative_to(self.submitted).parts)
        ]
        checks = fingerprints.of_checks(self.lesson)
        return Basis(submission=fingerprints.of_files(files), checks=checks, seeds=self.seeds)

    def unjudged(self, status: Status, reason: str) -> GradedLesson:
        """The untouched lesson, with the same verdict on every exercise."""
        verdicts = [
            verdict_on(self.lesson.exercise(e), status, reason) for e in self.lesson.exercise_ids
        ]
        return GradedLesson(self.lesson, verdicts, [], self.lesson.master)

    def current_result(self) -> Result | None:
        """The stored result, unless it is absent or out of date."""
        try:
            result = Result.model_validate_json(self.result_file.read_bytes())
            current = result.basis == self.basis() and self.graded_notebook.is_file()
        except OSError, ValidationError:
            return None
        return result if current else None
