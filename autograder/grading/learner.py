"""Grades one learner's files or folder."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course, Lesson
from autograder.errors import BadInput
from autograder.grading.copies import choose_copy
from autograder.grading.job import DEFAULT_LIMITS, grade_notebook, missing_lesson
from autograder.grading.report import Report
from autograder.notebooks.cells import Notebook
from autograder.notebooks.files import EARLIER_COPIES, read_notebook
from autograder.running.child import Limits
from autograder.running.isolation.sandbox import NoSandbox, Sandbox
from autograder.running.launchers import Launcher, fastest_launcher


@dataclass(frozen=True)
class Found:
    path: Path
    content: Notebook
    lesson: Lesson
    order = 0  # nothing says which came last

    @property
    def name(self) -> str:
        return str(self.path)

    def notebook(self) -> Notebook:
        return self.content


def grade_paths(
    course: Course,
    paths: Sequence[Path],
    limits: Limits = DEFAULT_LIMITS,
    *,
    isolate: bool = True,
    warn: Callable[[str], object] = lambda warning: None,
) -> Report:
    """Files are scored over their own lessons; a folder, over the whole course.

    Extra lessons are scored beside the others, unless there are no others.
    isolate: use the sandbox. Where there is none, `warn` is told why before any code runs.
    """
    chosen, notes = find_notebooks(course, paths)
    scope = course.lessons
    if not any(path.is_dir() for path in paths):
        scope = [lesson for lesson in scope if lesson in chosen]
    sandbox = None
    if isolate:
        files = [found.path for found in chosen.values()]
        try:
            sandbox = _working_sandbox([*chosen], [*paths, *files, *(f.parent for f in files)])
        except NoSandbox as error:
            warn(f"Not isolated, so the code runs with your permissions: {error.reason}")
    with sandbox or fastest_launcher(chosen) as launcher:
        graded = [
            grade_notebook(chosen[lesson].content, lesson, launcher, limits=limits)
            if lesson in chosen
            else missing_lesson(lesson)
            for lesson in scope
        ]
    main = [each for each in graded if not each.lesson.is_extra]
    extra = [each for each in graded if each.lesson.is_extra]
    beside = Report(extra) if main and any(each.begun for each in extra) else None
    return Report(main or extra, notes, isolated=sandbox is not None, extra=beside)


def _working_sandbox(lessons: list[Lesson], private: list[Path]) -> Launcher:
    """Tried before any notebook runs, so that no notebook can bring about its own release."""
    with ExitStack() as stack:
        sandbox = stack.enter_context(Sandbox(lessons, private))
        with sandbox.launch(lessons[0]):
            pass
        stack.pop_all()
    return sandbox


def find_notebooks(course: Course, paths: Sequence[Path]) -> tuple[dict[Lesson, Found], list[str]]:
    """One notebook a lesson, and a note on each file that was passed over."""
    notes: list[str] = []
    copies: dict[Lesson, dict[Path, Found]] = {}
    for path in paths:
        for found in _in_folder(course, path, notes) if path.is_dir() else [_read(course, path)]:
            copies.setdefault(found.lesson, {})[found.path.resolve()] = found
    return {lesson: _choose([*same.values()], notes) for lesson, same in copies.items()}, notes


def _read(course: Course, path: Path) -> Found:
    notebook = read_notebook(path)
    return Found(path, notebook, course.recognise(notebook, str(path)))


def _in_folder(course: Course, folder: Path, notes: list[str]) -> list[Found]:
    found = []
    for path in sorted(folder.rglob("*.ipynb")):
        if any(p.startswith(".") or p == EARLIER_COPIES for p in path.relative_to(folder).parts):
            continue
        try:
            found.append(_read(course, path))
        except BadInput as error:
            if any(x.name in path.name and not x.is_extra for x in course.lessons):
                raise  # a damaged lesson must not pass for one that was never attempted
            notes.append(f"Passed over: {error}")
    if not found:
        raise BadInput(f"{folder} holds no {course.title} lesson.")
    return found


def _choose(copies: list[Found], notes: list[str]) -> Found:
    lesson = copies[0].lesson
    best = choose_copy(copies, lesson)
    if copies[1:]:
        notes.append(f"Lesson {lesson.number} has {len(copies)} copies; graded {best.path}.")
    return best
