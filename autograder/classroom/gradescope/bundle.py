"""`class gradescope`: the zip that Gradescope builds its image from."""

import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from packaging.utils import canonicalize_name

from autograder.checking.verdict import verdict_on
from autograder.classroom.edited import EDITED_FILE, EDITIONS, EditedLesson
from autograder.classroom.folder import SECRET_FILE, SETTINGS_FILE, Classroom, label
from autograder.classroom.preparing.wheel import (
    added_files,
    package_files,
    wheel_bytes,
    wheel_name,
    zip_bytes,
)
from autograder.course import Lesson
from autograder.environment import requirements
from autograder.errors import BadInput
from autograder.grading.score import score
from autograder.notebooks.cells import kind_of


def write_bundle(classroom: Classroom, lessons: Sequence[Lesson]) -> Path:
    course = classroom.course
    if changed := classroom.unpublished(lessons):
        raise BadInput(f"{changed[0]} has changed. Run `autograder class init` first.")
    # Gradescope keeps its own due dates and extensions.
    changes = {"lessons": [lesson.name for lesson in lessons], "due": {}, "extensions": {}}
    exercises = [lesson.exercise(id_) for lesson in lessons for id_ in lesson.exercise_ids]
    servers = {server for exercise in exercises for server in exercise.needs}
    texts = {
        # Read as text, so that a checkout with Windows line ends still gives scripts that run.
        **{
            name: Path(__file__).with_name(name).read_text(encoding="utf-8")
            for name in ("setup.sh", "run_autograder")
        },
        SETTINGS_FILE: classroom.settings.model_copy(update=changes).model_dump_json(indent=1),
        SECRET_FILE: classroom.secret,
        "python-version.txt": f"{sys.version_info.major}.{sys.version_info.minor}",
        "packages.txt": "\n".join(sorted(course.manifest.servers[server] for server in servers)),
        "constraints.txt": "\n".join(installed_versions(course.manifest.distribution)),
    }
    path = classroom.export_path(f"gradescope-{label(lessons)}.zip")
    path.touch(mode=0o600)
    files = {name: text.encode() for name, text in texts.items()}
    for lesson in (lesson for lesson in lessons if isinstance(lesson, EditedLesson)):
        for own in (
            classroom.root / EDITIONS / lesson.name / EDITED_FILE,
            classroom.source(lesson),
        ):
            files[own.relative_to(classroom.root).as_posix()] = own.read_bytes()
    files[wheel_name(course)] = wheel_bytes(
        course, package_files(course) | added_files(course, lessons)
    )
    path.write_bytes(zip_bytes(files))
    return path


def marked_by_hand(classroom: Classroom, lessons: Sequence[Lesson]) -> dict[str, float]:
    """What each cell that a person marks is worth, of the 100. The autograder gives it nothing."""
    blank = [verdict_on(x.exercise(e), "failed") for x in lessons for e in x.exercise_ids]
    scheme = classroom.course.scheme.with_weights(classroom.settings.weights)

    def worth(name: str) -> float:
        alone = [
            v.model_copy(update={"points": v.max_points}) if v.id == name else v for v in blank
        ]
        return score(alone, scheme).total

    cells = [cell for lesson in lessons for cell in lesson.master["cells"]]
    return {cell["id"]: worth(cell["id"]) for cell in cells if kind_of(cell) in ("manual", "task")}


def installed_versions(distribution: str) -> list[str]:
    """A pin for each library that the course needs, directly or not, so Gradescope grades alike."""
    seen: set[tuple[str, str]] = set()
    waiting = [(distribution, "")]
    while waiting:
        for needed in requirements(*waiting.pop()):
            new = {(canonicalize_name(needed.name), extra) for extra in ("", *needed.extras)} - seen
            seen |= new
            waiting += new
    return sorted({f"{name}=={version(name)}" for name, _ in seen})
