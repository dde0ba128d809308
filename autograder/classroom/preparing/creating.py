"""`class init`: makes a course, or brings one up to date. Nothing in it is ever destroyed."""

import secrets
from datetime import UTC
from pathlib import Path
from typing import NamedTuple

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader.api import Base
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, create_engine
from traitlets.config.loader import Config, PyFileConfigLoader

from autograder.classroom.folder import SECRET_FILE, SETTINGS_FILE, Classroom
from autograder.classroom.preparing.adding import built_course, write_example
from autograder.classroom.preparing.choices import Choices
from autograder.classroom.preparing.publishing import planned, publish, require_unique_ids
from autograder.classroom.preparing.wheel import added_files, package_files, wheel_bytes, wheel_name
from autograder.classroom.preparing.withholding import without_answers
from autograder.classroom.settings import Settings
from autograder.classroom.term.opening import open_classroom
from autograder.classroom.term.roster import ROSTER_FILE
from autograder.errors import BadInput
from autograder.notebooks.files import write_whole

CONFIG_FILE = "nbgrader_config.py"
_STUDENTS_FOLDERS = ("attempts/", "submitted/", "autograded/", "feedback/", "exports/", "replaced/")
_CONFIG = """
from autograder.classroom.preparing.stock import configure

# Repairs notebooks before grading, and lets no check earn marks by saying nothing.
configure(get_config())
"""


class Created(NamedTuple):
    classroom: Classroom
    notes: list[str]
    conflicts: list[str]  # between the instructor's edits and the course's changes


def create_course(root: Path, choices: Choices) -> Created:
    if not (root / SETTINGS_FILE).exists():
        return _set_up(root, choices, None)
    _create_secret(root / SECRET_FILE)
    with open_classroom(root, to_change=True) as saved:
        return _set_up(root, choices, saved.settings)


def add_lesson(root: Path, name: str) -> tuple[Path, Created]:
    """Write an example of a lesson, and assign it. Gives its folder."""
    with open_classroom(root, to_change=True) as saved:
        for lesson in saved.lessons:  # so that an edit which is refused leaves no folder behind
            planned(saved, lesson, _config(root), renew=True)
        folder = write_example(saved, name)
        saved.settings.lessons.append(folder.name)
        return folder, _set_up(root, Choices(), saved.settings)


def _set_up(root: Path, choices: Choices, saved: Settings | None) -> Created:
    classroom = Classroom(root.resolve(), choices.applied_to(built_course(root.resolve()), saved))
    root.mkdir(parents=True, exist_ok=True)
    _create_secret(root / SECRET_FILE)
    config = _config(root)
    publications = [planned(classroom, x, config, renew=True) for x in classroom.lessons]
    require_unique_ids(classroom, publications)
    private = (SECRET_FILE, classroom.gradebook_path.name, ROSTER_FILE, *_STUDENTS_FOLDERS)
    _add_lines(root / ".gitignore", "\n".join(["", *private, ""]))
    _add_lines(root / CONFIG_FILE, _CONFIG)
    (root / "submitted").mkdir(exist_ok=True)
    if not classroom.gradebook_path.exists():
        _create_gradebook(classroom.gradebook_path)
    with classroom.gradebook() as gradebook:
        for lesson in classroom.lessons:
            due = classroom.settings.due.get(lesson.name)
            in_utc = due and due.astimezone(UTC).replace(tzinfo=None)
            gradebook.update_or_create_assignment(lesson.name, duedate=in_utc)
        recorded = {each.name for each in gradebook.assignments if each.notebooks}
    notes, conflicts = list[str](), list[str]()
    for each in publications:
        notes += publish(classroom, each, is_recorded=each.lesson.name in recorded)
        conflicts += [f"In {each.lesson.name}, {conflict}." for conflict in each.conflicts]
    classroom = Classroom(classroom.root, classroom.settings)  # with the edits as they are now
    if not classroom.settings.install or any(lesson.is_added for lesson in classroom.lessons):
        course = classroom.course
        added = added_files(course, classroom.lessons, without=course.private_paths)
        files, shipped = without_answers(package_files(course) | added, course, classroom.lessons)
        wheel = wheel_bytes(course, files)
        if shipped:
            notes.append(
                "The students' package holds the solutions of these exercises, because assigned "
                f"lessons build on them: {', '.join(shipped)}."
            )
        (root / "release" / wheel_name(classroom.course)).write_bytes(wheel)
    classroom.save()
    return Created(classroom, notes, conflicts)


def _config(root: Path) -> Config:
    """The instructor's settings for nbgrader, such as other stubs or other marker lines."""
    if not (root / CONFIG_FILE).exists():
        return Config()
    try:
        return PyFileConfigLoader(CONFIG_FILE, str(root)).load_config()
    except Exception as error:  # it is a program, which may raise anything
        raise BadInput(f"{root / CONFIG_FILE} cannot be used: {error!r}") from error


def _create_secret(path: Path) -> None:
    path.touch(mode=0o600)
    if not path.read_bytes().strip():
        path.write_text(secrets.token_hex(32) + "\n", encoding="ascii")


def _create_gradebook(path: Path) -> None:
    """nbgrader would start `alembic` to learn the schema's version: slow, and seldom on PATH."""
    draft = path.with_name(f".{path.name}.tmp")
    engine = create_engine(f"sqlite:///{draft}", poolclass=NullPool)
    with engine.begin() as connection:
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    draft.replace(path)


def _add_lines(path: Path, lines: str) -> None:
    """Add to a file that may be the instructor's own, unless its first line is there already."""
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    if lines.strip().splitlines()[0] not in text:
        write_whole(path, (text + lines).lstrip())
