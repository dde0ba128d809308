"""A course and its lessons: all that the grader knows of what it grades."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import TYPE_CHECKING, Any

from autograder.errors import BadInput, Unavailable
from autograder.hooks import Hooks
from autograder.language import ENGLISH, PSEUDO, add_language, current_language, set_language
from autograder.manifest import MANIFEST_FILE, Manifest, Scheme, read_manifest
from autograder.mode import mode
from autograder.notebooks.cells import (
    Notebook,
    answer_id,
    defined_name,
    definition_pattern,
    grade_id,
    graded_id,
)
from autograder.notebooks.files import read_notebook

if TYPE_CHECKING:
    from autograder.checking.borrowing import Originals
    from autograder.checking.exercise import Exercise
    from autograder.checking.questions import Key, Question

COURSE_SETTING = "AUTOGRADER_COURSE"
ADDED_LESSONS = "lessons"  # in a class's folder
# Whatever else a lesson's folder holds, a learner's code may not read while it is graded.
_PUBLIC_IN_A_LESSON = ("checks", "widgets", "questions.py")


@dataclass(frozen=True)
class Lesson:
    course: Course
    name: str

    @property
    def folder(self) -> Path:
        added = (folder for folder in self.course.added if folder.name == self.name)
        return next(added, self.course.root / self.name)

    @property
    def is_added(self) -> bool:
        """By an instructor. Such a lesson has one language, and keeps its master in its folder."""
        return self.name not in self.course.manifest.lessons

    @property
    def languages(self) -> list[str]:
        return [ENGLISH] if self.is_added else self.course.manifest.languages

    @property
    def unedited(self) -> Lesson:
        """As the course has it, whatever an instructor has changed for a class."""
        return self

    @property
    def hidden_tests(self) -> Mapping[str, str]:
        """The whole of each test cell of which the master has only a part, as Python."""
        return {}

    @property
    def files(self) -> Mapping[str, str | None]:
        """What lies beside the notebook when it runs: base64 by path, or None for a folder."""
        return {}

    @property
    def source(self) -> Path:
        """The solved lesson, which everything else is generated from."""
        return self.folder / "lesson.py"

    @property
    def path(self) -> Path:
        """Of the master: the learner's notebook, untouched."""
        return (self.folder if self.is_added else self.course.notebooks) / f"{self.name}.ipynb"

    @property
    def number(self) -> str:
        return self.name.partition("_")[0]

    @property
    def is_extra(self) -> bool:
        return self.name in self.course.manifest.extra.lessons

    @property
    def title(self) -> str:
        return str(self.course.stamp(self.master_in(current_language()))["title"])

    def path_in(self, language: str) -> Path:
        return self.path if language == ENGLISH else self.path.parent / language / self.path.name

    def master_in(self, language: str) -> Notebook:
        """Translations have the same cells, ids and graded code as the English master."""
        if language == ENGLISH or language not in self.languages:
            return self.master
        return _read_once(self.path_in(language))

    @cached_property
    def master(self) -> Notebook:
        return read_notebook(self.path)

    @cached_property
    def exercise_ids(self) -> list[str]:
        """Its exercises and questions, in order."""
        return [found for cell in self.master["cells"] if (found := graded_id(cell))]

    @cached_property
    def coding_ids(self) -> list[str]:
        """The exercises that have a check. Modules that start with `_` are their shared parts."""
        return sorted(path.stem for path in self.folder.glob("checks/[!_]*.py"))

    @cached_property
    def questions(self) -> dict[str, Question]:
        from autograder.checking.questions import Question

        found = self._module("questions").values()
        return {each.id: each for each in found if isinstance(each, Question)}

    @cached_property
    def keys(self) -> dict[str, Callable[..., Key]]:
        """By question. A class's package has none."""
        found = self._module("keys")
        return {question_id: found[question_id] for question_id in self.questions if found}

    @cached_property
    def _question_exercises(self) -> dict[str, Exercise]:
        from autograder.checking.questions import as_exercise

        return {key: as_exercise(each, self.keys.get(key)) for key, each in self.questions.items()}

    def _module(self, name: str) -> dict[str, Any]:
        exists = (self.folder / f"{name}.py").exists()
        return vars(self.course.module(f"{self.name}.{name}")) if exists else {}

    def has_check(self, exercise_id: str) -> bool:
        """Whether `check` can judge it, as it cannot an instructor's test cell."""
        return exercise_id in self.coding_ids or exercise_id in self.questions

    def exercise(self, exercise_id: str) -> Exercise:
        """Imports only what is asked for."""
        if exercise_id in self.coding_ids:
            exercise: Exercise = self.course.module(f"{self.name}.checks.{exercise_id}").EXERCISE
            return exercise
        if exercise_id in self.questions:
            return self._question_exercises[exercise_id]
        raise BadInput(f"{self.folder} has no check and no question called {exercise_id!r}.")

    @cached_property
    def restarts(self) -> bool:
        """Whether one of its checks runs the answer in a second process."""
        return any(self.exercise(exercise_id).restarts for exercise_id in self.coding_ids)

    def originals(self, exercise: Exercise) -> Originals:
        """The course's own versions of an answer, which earn nothing."""
        from autograder.checking.borrowing import originals_of

        course = self.course
        return originals_of(exercise, self.source, course.root, *course.added, *course.packages)

    def __reduce__(self) -> tuple[Any, ...]:
        return Course.lesson, (self.course, self.name)


@dataclass(frozen=True)
class Course:
    """A folder with a course.toml. Make one with `open_course`."""

    root: Path
    added: tuple[Path, ...] = ()  # the folders of an instructor's own lessons

    @cached_property
    def manifest(self) -> Manifest:
        return read_manifest(self.root)

    @property
    def title(self) -> str:
        return self.manifest.title

    @cached_property
    def version(self) -> str:
        """Of its distribution. A course that is only a folder has none."""
        from importlib.metadata import version

        return version(self.manifest.distribution) if self.manifest.distribution else ""

    @property
    def scheme(self) -> Scheme:
        return self.manifest.scheme

    @property
    def is_installed_copy(self) -> bool:
        inside = self.manifest.installed_in
        return bool(inside) and self.root.parent.match(inside)

    @cached_property
    def notebooks(self) -> Path:
        return (self.root / self.manifest.notebooks).resolve()

    @cached_property
    def lessons(self) -> list[Lesson]:
        """A package carries an instructor's lessons among the course's own."""
        packed = [path for path in self.root.glob("*/") if (path / f"{path.name}.ipynb").exists()]
        added = sorted(folder.name for folder in (*self.added, *packed))
        return [Lesson(self, name) for name in dict.fromkeys([*self.manifest.lessons, *added])]

    def lesson(self, name: str) -> Lesson:
        """The lesson whose number, name or file name this is. A leading zero may be left out."""
        for lesson in self.lessons:
            if name.zfill(2) in (lesson.number, lesson.name, lesson.path.name):
                return lesson
        first, last = self.lessons[0].number, self.lessons[-1].number
        raise BadInput(f"There is no lesson {name!r}: they run from {first} to {last}.")

    def lesson_of(self, exercise_id: str) -> Lesson:
        for lesson in self.lessons:
            if exercise_id in lesson.exercise_ids:
                return lesson
        raise BadInput(f"There is no exercise called {exercise_id!r}.")

    def recognise(self, notebook: Notebook, name: str) -> Lesson:
        """The lesson that a notebook is a copy of, whatever its file is called."""
        marks = {
            mark for c in notebook["cells"] for mark in (grade_id(c), c["id"], c["source"].strip())
        }
        code = "\n".join(
            cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"
        )

        def likeness(lesson: Lesson) -> int:
            cells = lesson.master["cells"]
            kept = sum(cell["id"] in marks or cell["source"].strip() in marks for cell in cells)
            mentioned = [c for c in cells if answer_id(c) and defined_name(c) in code]
            return kept + sum(bool(definition_pattern(cell).search(code)) for cell in mentioned)

        best = max(self.lessons, key=likeness)
        if likeness(best) < 2:  # any notebook might happen to define one of our names
            raise BadInput(f"{name} is a notebook, but not a {self.title} lesson.")
        return best

    def stamp(self, notebook: Notebook) -> dict[str, Any]:
        """What the build recorded in a notebook's metadata, if it is still there."""
        found = notebook["metadata"].get(self.manifest.id)
        return found if isinstance(found, dict) else {}

    def language(self, name: str) -> str:
        """One of the course's languages, made ready for `set_language`."""
        if name not in self.manifest.languages:
            known = ", ".join(self.manifest.languages)
            raise BadInput(f"{self.title} has no language {name!r}. It has: {known}.")
        if name != ENGLISH:
            folders = [*self.packages, self.root, *(lesson.folder for lesson in self.lessons)]
            add_language(name, (f / f"{kind}{name}.po" for f in folders for kind in ("", "keys.")))
        return name

    def language_of(self, notebook: Notebook) -> str:
        """The one that the notebook carries, or else the one in use."""
        carried = self.stamp(notebook).get("language")
        return self.language(carried) if carried in self.manifest.languages else current_language()

    @cached_property
    def hooks(self) -> Hooks:
        own = (self.root / "hooks.py").exists()
        hooks: Hooks = self.module("hooks").Hooks() if own else Hooks()
        return hooks

    def module(self, name: str) -> ModuleType:
        """The course's folder is a package of that name, wherever it lies."""
        if self.root.name not in sys.modules:
            _make_package(self.root.name, self.root)
        for folder in self.added:
            package = f"{self.root.name}.{folder.name}"
            if getattr(sys.modules.get(package), "__path__", None) != [str(folder)]:
                _make_package(package, folder)
        return import_module(f"{self.root.name}.{name}")

    @property
    def packages(self) -> list[Path]:
        """The folders of the grader, and of the code that the lessons import."""
        return [_package_folder(name) for name in ("autograder", *self.manifest.packages)]

    @property
    def data(self) -> list[Path]:
        return [(self.root / folder).resolve() for folder in self.manifest.data]

    @property
    def exports(self) -> Path | None:
        """Where the solved pieces are, which later lessons import."""
        return _package_folder(self.manifest.exports) if self.manifest.exports else None

    @property
    def private_paths(self) -> list[Path]:
        """What gives answers away: solutions, keys and known answers."""
        public = [*_PUBLIC_IN_A_LESSON, *(f"{language}.po" for language in self.manifest.languages)]
        inside = [path for lesson in self.lessons for path in sorted(lesson.folder.glob("*"))]
        masters = [lesson.path for lesson in self.lessons]
        return [path for path in inside if path.name not in public and path not in masters]

    def __reduce__(self) -> tuple[Any, ...]:
        return open_course, (self.root, self.added)


def open_course(folder: Path, added: Iterable[Path] = ()) -> Course:
    if not (folder / MANIFEST_FILE).is_file():
        raise BadInput(f"{folder} has no {MANIFEST_FILE}, so it is not a course.")
    # A worker in the sandbox cannot see an added lesson's folder. It finds a copy in the course's.
    return _course_at(folder.resolve(), tuple(filter(Path.is_dir, added)))


def added_lessons(classroom: Path) -> list[Path]:
    return sorted(path.parent for path in classroom.glob(f"{ADDED_LESSONS}/[0-9]*_*/lesson.py"))


def forget_masters() -> None:
    """After one has been rebuilt."""
    _course_at.cache_clear()


def _make_package(name: str, folder: Path) -> None:
    for loaded in [each for each in sys.modules if each.startswith(f"{name}.")]:
        del sys.modules[loaded]
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = module_from_spec(spec)


_read_once = cache(read_notebook)
_course_at = cache(Course)  # so that each master is read once


def current_course() -> Course:
    """The course that AUTOGRADER_COURSE names, or else the one that is installed."""
    added = added_lessons(mode.classroom) if mode.classroom else []
    return open_course(Path(os.environ.get(COURSE_SETTING) or _installed_folder()), added)


def use_language(language: str) -> None:
    """Show this notebook's checks, hints and pictures in that language."""
    set_language(language if language == PSEUDO else current_course().language(language))


@cache
def _installed_folder() -> Path:
    from importlib.metadata import entry_points

    for entry in entry_points(group="autograder.course"):
        return Path(resolve_name(entry.value))
    raise Unavailable(f"No course is installed. Set {COURSE_SETTING} to a course's folder.")


def _package_folder(name: str) -> Path:
    return Path(import_module(name).__path__[0])
