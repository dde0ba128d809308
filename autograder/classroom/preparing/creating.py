"""`class init`: makes a course, or brings one up to date. Nothing in it is ever destroyed."""

import secrets
from datetime import UTC
from pathlib import Path

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader.api import Base
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells
from sqlalchemy import NullPool, create_engine

from autograder.building.lessons import learner_notebook
from autograder.classroom.backups import back_up
from autograder.classroom.folder import SECRET_FILE, SETTINGS_FILE, Classroom
from autograder.classroom.preparing.choices import Choices
from autograder.classroom.preparing.handouts import source_notebook, stamp
from autograder.classroom.preparing.wheel import package_files, wheel_bytes, wheel_name
from autograder.classroom.settings import Settings
from autograder.classroom.term.opening import open_classroom
from autograder.classroom.term.roster import ROSTER_FILE
from autograder.course import Lesson, current_course
from autograder.errors import BadInput
from autograder.notebooks.files import notebook_text, read_notebook, write_whole

CONFIG_FILE = "nbgrader_config.py"
_STUDENTS_FOLDERS = ("attempts/", "submitted/", "autograded/", "feedback/", "exports/", "replaced/")
_CONFIG = """
from autograder.classroom.preparing.stock import configure

# Repairs notebooks before grading, and lets no check earn marks by saying nothing.
configure(get_config())
"""


def create_course(root: Path, choices: Choices) -> tuple[Classroom, list[str]]:
    """Gives the course, and a note on each file that was set aside."""
    if not (root / SETTINGS_FILE).exists():
        return _set_up(root, choices, None)
    _create_secret(root / SECRET_FILE)
    with open_classroom(root, to_change=True) as saved:
        return _set_up(root, choices, saved.settings)


def _set_up(root: Path, choices: Choices, saved: Settings | None) -> tuple[Classroom, list[str]]:
    classroom = Classroom(root.resolve(), choices.applied_to(current_course(), saved))
    root.mkdir(parents=True, exist_ok=True)
    _create_secret(root / SECRET_FILE)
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
    notes = []
    for lesson in classroom.lessons:
        notes += _prepare(classroom, lesson, recorded=lesson.name in recorded)
    if not classroom.settings.install:
        wheel = wheel_bytes(classroom.course, package_files(classroom.course))
        (root / "release" / wheel_name(classroom.course)).write_bytes(wheel)
    classroom.save()
    return classroom, notes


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


def _prepare(classroom: Classroom, lesson: Lesson, *, recorded: bool) -> list[str]:
    """Write the lesson's source and handout. One that is current stays, with any edits."""
    current = stamp(lesson, classroom.settings.install)
    paths = classroom.source(lesson), classroom.release(lesson)
    stale = [path for path in paths if _stamp_of(path, lesson) != current]
    if recorded and not stale:
        return []
    source = source_notebook(lesson, classroom.settings.install)
    release = learner_notebook(source)
    _record_cells(classroom, lesson, release)
    notes = []
    for path, notebook in zip(paths, (source, release), strict=True):
        if path in stale:
            if path.exists():
                notes.append(f"Renewed {path}. The old one is {back_up(classroom, path)}.")
            write_whole(path, notebook_text(notebook))
    return notes


def _stamp_of(path: Path, lesson: Lesson) -> object:
    try:
        return lesson.course.stamp(read_notebook(path)).get("handout")
    except BadInput:
        return None


def _record_cells(classroom: Classroom, lesson: Lesson, release: NotebookNode) -> None:
    names = {"notebook": lesson.name, "assignment": lesson.name, "db_url": classroom.db_url}
    try:
        SaveCells().preprocess(release, {"nbgrader": names})
    except RuntimeError as error:
        raise BadInput(
            f"Lesson {lesson.number} has other exercises in this version of the course, and work "
            "on the old ones is already graded. Go back to the version named in its handout."
        ) from error
