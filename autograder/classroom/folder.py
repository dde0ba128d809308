"""A class's folder: nbgrader's layout, with our settings and secret beside it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from autograder.classroom.edited import Published, course_of, digest
from autograder.classroom.settings import Settings
from autograder.course import Course, Lesson
from autograder.errors import BadInput

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

SETTINGS_FILE = "course.json"
COLLECT_FIRST = "Run `autograder class collect` first."
SECRET_FILE = "secret.key"
TIMESTAMP_FILE = "timestamp.txt"
EXCHANGE_SECRET_FILE = "submission_secret.txt"


@dataclass(frozen=True)
class Classroom:
    """Each lesson is one nbgrader assignment, with one notebook. All three share a name."""

    root: Path
    settings: Settings

    @classmethod
    def open(cls, root: Path) -> Self:
        if not (root / SETTINGS_FILE).is_file():
            raise BadInput(f"{root} is not a course. Make one with `autograder class init`.")
        return cls(root.resolve(), Settings.load(root / SETTINGS_FILE))

    def save(self) -> None:
        self.settings.save(self.root / SETTINGS_FILE)

    @cached_property
    def course(self) -> Course:
        return course_of(self.root)

    @cached_property
    def lessons(self) -> list[Lesson]:
        return [self.course.lesson(name) for name in self.settings.lessons]

    def assigned(self, chosen: Iterable[Lesson]) -> list[Lesson]:
        """The chosen lessons, which must all be assigned; if none is chosen, every one."""
        wanted = list(chosen)
        for lesson in wanted:
            if lesson not in self.lessons:
                raise BadInput(f"Lesson {lesson.number} is not assigned in {self.root}.")
        return wanted or self.lessons

    @cached_property
    def secret(self) -> str:
        """Hidden seeds derive from this, so it must never reach a student."""
        path = self.root / SECRET_FILE
        if not (path.is_file() and (secret := path.read_text(encoding="utf-8").strip())):
            raise BadInput(f"{path} is missing. Restore it, or run `autograder class init` again.")
        return secret

    @property
    def gradebook_path(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def db_url(self) -> str:
        return f"sqlite:///{self.gradebook_path}"

    def gradebook(self) -> Gradebook:
        from nbgrader.api import Gradebook

        return Gradebook(self.db_url)

    def source(self, lesson: Lesson) -> Path:
        return self.root / "source" / lesson.name / lesson.path.name

    def unpublished(self, lessons: Iterable[Lesson]) -> list[Path]:
        """The sources that have been saved since their handouts were made."""
        had = {self.source(lesson): Published.of(self.root, lesson).source for lesson in lessons}
        return [p for p in had if had[p] and p.exists() and had[p] != digest(p.read_bytes())]

    def release(self, lesson: Lesson) -> Path:
        return self.root / "release" / lesson.name / lesson.path.name

    def submitted(self, student: str, lesson: Lesson) -> Path:
        return self.root / "submitted" / student / lesson.name

    def attempts(self, student: str, lesson: Lesson) -> Path:
        return self.root / "attempts" / student / lesson.name

    def folders(self, student: str, lesson: Lesson) -> list[Path]:
        """Every place that holds this work."""
        return [
            place(student, lesson) for place in (self.attempts, self.submitted, self.autograded)
        ]

    def begun(self) -> list[Lesson]:
        """The lessons that anyone has handed in, if only as a draft."""
        places = ("submitted", "attempts")
        return [
            x for x in self.lessons if any(any(self.root.glob(f"{p}/*/{x.name}")) for p in places)
        ]

    def so_far(self) -> list[Lesson]:
        """What a command covers by default, so that lessons still to come count as nobody's zero."""
        return self.begun() or self.lessons

    def autograded(self, student: str, lesson: Lesson) -> Path:
        return self.root / "autograded" / student / lesson.name

    def export_path(self, name: str) -> Path:
        """Where to write a file that is made from the course, and can be made again."""
        (self.root / "exports").mkdir(exist_ok=True)
        return self.root / "exports" / name


def label(lessons: Sequence[Lesson]) -> str:
    """For the names of files: `03`, or `01-13`."""
    return "-".join(dict.fromkeys([lessons[0].number, lessons[-1].number]))
