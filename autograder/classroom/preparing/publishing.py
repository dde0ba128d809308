"""Turns source/ into release/, for `class init` and for stock `generate_assignment`.

editions/<lesson>/ keeps what that needs: the source as the course generated it, against which edits
are found; a record of every handout so far; and, for a lesson with edits, what it is graded by.
"""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files
from traitlets.config import Config

from autograder.classroom.backups import back_up
from autograder.classroom.edited import (
    EDITED_FILE,
    EDITIONS,
    PUBLISHED_FILE,
    Edits,
    Published,
    digest,
)
from autograder.classroom.folder import Classroom
from autograder.classroom.preparing.deriving import Derived, derived
from autograder.classroom.preparing.handouts import SWITCH_ID, source_notebook
from autograder.classroom.preparing.recording import record_cells
from autograder.classroom.preparing.sources import Refused, read_source
from autograder.classroom.preparing.upgrading import guessed_base, upgraded
from autograder.classroom.preparing.variants import give_own_numbers, salt_of
from autograder.course import Lesson
from autograder.errors import BadInput
from autograder.notebooks.cells import Cell, answer_id, defined_name, graded_id, is_demonstration
from autograder.notebooks.editions import outlived, recorded
from autograder.notebooks.files import notebook_text, read_notebook, write_whole
from autograder.notebooks.statements import statements
from autograder.running.surroundings import MAX_COPIED_BYTES, Files, content_of

_BASE_FILE = "generated.ipynb"


@dataclass
class Publication:
    """All that is to be written for one lesson, worked out before anything is."""

    lesson: Lesson
    derived: Derived
    files: Files
    source: NotebookNode | None = None  # if it is to be rewritten
    base: str = ""  # likewise
    conflicts: list[str] = field(default_factory=list)


def planned(classroom: Classroom, lesson: Lesson, config: Config, *, renew: bool) -> Publication:
    """renew: first bring the source up to date with the course and the settings."""
    try:
        return _planned(classroom, lesson.unedited, config, renew)
    except Refused as error:
        raise BadInput(f"In {classroom.source(lesson)}, {error}. Nothing was changed.") from error


def _planned(classroom: Classroom, lesson: Lesson, config: Config, renew: bool) -> Publication:
    path, kept = classroom.source(lesson), _folder(classroom, lesson) / _BASE_FILE
    files = _files_beside(path, config)
    base = nbformat.from_dict(read_notebook(kept, whole=True)).cells if kept.exists() else []
    if not renew:
        source = read_source(path, base or lesson.master["cells"])
        return Publication(lesson, derived(source, base, lesson, config), files)
    source = new = _generated(classroom, lesson)
    text, conflicts = notebook_text(new), list[str]()
    is_new = not kept.exists() or kept.read_text(encoding="utf-8") != text
    if path.exists():
        source = read_source(path, base or new.cells)
        if is_new:
            base = base or guessed_base(source, source_notebook(lesson, ""), lesson.master)
            source, conflicts = upgraded(source, base, new)
    result = derived(source, new.cells, lesson, config)
    switch = next(cell.source for cell in result.handout.cells if cell.id == SWITCH_ID)
    stale = [cell for cell in source.cells if cell.id == SWITCH_ID and cell.source != switch]
    for cell in stale:
        cell.source = switch
    rewritten = source if is_new or stale or not path.exists() else None
    return Publication(lesson, result, files, rewritten, text if is_new else "", conflicts)


def _generated(classroom: Classroom, lesson: Lesson) -> NotebookNode:
    notebook = source_notebook(lesson, classroom.settings.install)
    if classroom.settings.variants:
        give_own_numbers(notebook, lesson, salt_of(classroom.secret))
    return notebook


def _files_beside(source: Path, config: Config) -> Files:
    ignored = config.CourseDirectory.get("ignore", CourseDirectory.ignore.default())
    paths = sorted({*map(Path, find_all_files(str(source.parent), ignored))} - {source})
    if others := [path.name for path in paths if path.suffix == ".ipynb"]:
        raise Refused(f"the folder also holds {others[0]}, but a lesson is one notebook")
    if sum(path.stat().st_size for path in paths) > MAX_COPIED_BYTES:
        raise Refused(f"the files beside the notebook are over {MAX_COPIED_BYTES // 10**6} MB")
    names = [path.relative_to(source.parent) for path in paths]
    names += [folder for name in names for folder in name.parents[:-1]]
    return {name.as_posix(): content_of(source.parent / name) for name in sorted(set(names))}


def require_unique_ids(classroom: Classroom, publications: list[Publication]) -> None:
    """Results, and `check`, know an exercise by its id alone."""
    masters = {
        x.name: x.master for x in classroom.course.lessons if x.name in classroom.settings.lessons
    }
    masters |= {each.lesson.name: each.derived.master for each in publications}
    owners = {
        e: x.name
        for x in classroom.course.lessons
        if not x.is_added
        for e in x.unedited.exercise_ids
    }
    for name, master in masters.items():
        for exercise in filter(None, map(graded_id, master["cells"])):
            if owners.setdefault(exercise, name) != name:
                raise BadInput(
                    f"{owners[exercise]} and {name} both have a graded cell {exercise}. "
                    "Give one another ID. Nothing was changed."
                )


def publish(
    classroom: Classroom,
    publication: Publication,
    *,
    is_recorded: bool,
    writes_release: bool = True,
) -> list[str]:
    """Gives notes for the instructor. Stopped at any step, it is completed by the next run."""
    lesson, folder = publication.lesson, _folder(classroom, publication.lesson)
    source, release = classroom.source(lesson), classroom.release(lesson)
    state, notes = Published.of(classroom.root, lesson), []
    if publication.source:
        if publication.base and source.exists():
            notes.append(f"Renewed {source}. The old one is {back_up(classroom, source)}.")
        write_whole(source, notebook_text(publication.source))
    if publication.base:
        write_whole(folder / _BASE_FILE, publication.base)
    text = notebook_text(publication.derived.handout)
    is_new = digest(text.encode()) != state.handout
    if is_new or not is_recorded:
        notes += record_cells(classroom, lesson, publication.derived.handout)
    _save_edits(publication, state, folder / EDITED_FILE)
    if release.exists() and (is_new or not writes_release):
        notes.append(f"Renewed {release}. The old one is {back_up(classroom, release)}.")
    if writes_release:
        if is_new or not release.exists():
            write_whole(release, text)
        for name in (name for name, content in publication.files.items() if content is not None):
            (release.parent / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source.parent / name, release.parent / name)
    notes += _loose_ends(publication) if is_new else []
    state.source, state.handout = digest(source.read_bytes()), digest(text.encode())
    state.save(folder / PUBLISHED_FILE)
    return notes


def _save_edits(publication: Publication, state: Published, path: Path) -> None:
    """Earlier handouts, and the ordinary lesson in any edition, all count as the course's text."""
    master, usual = publication.derived.master, publication.lesson.master
    earlier = usual["metadata"].get("autograder", {}).get("earlier", {})
    lines = {*state.editions.splitlines(), *(f"{name} {had}" for name, had in earlier.items())}
    record = "".join(f"{line}\n" for line in sorted(lines))
    state.editions = recorded(recorded(record, usual), master)
    hidden = publication.derived.hidden_tests
    if [*map(_essence, master["cells"])] == [
        *map(_essence, usual["cells"])
    ] and not publication.files:
        path.unlink(missing_ok=True)
        return
    metadata = master["metadata"] | {"autograder": {"earlier": outlived(state.editions, master)}}
    Edits(
        master=master | {"metadata": metadata}, hidden_tests=hidden, files=publication.files
    ).save(path)


def _essence(cell: Cell) -> tuple[object, ...]:
    points = cell["metadata"].get("nbgrader", {}).get("points")
    return (
        cell["id"],
        cell["cell_type"],
        cell["source"],
        graded_id(cell),
        points,
        is_demonstration(cell),
    )


def _loose_ends(publication: Publication) -> list[str]:
    names = [found.names for code in publication.derived.solved_code for found in statements(code)]
    unbound = {n for each in names for n in each.uses} - {n for each in names for n in each.binds}
    return [
        f"In {publication.lesson.name}, {cell['id']} is dropped, but other cells use `{defined_name(cell)}`."
        for cell in publication.lesson.master["cells"]
        if answer_id(cell) and defined_name(cell) in unbound
    ]


def _folder(classroom: Classroom, lesson: Lesson) -> Path:
    return classroom.root / EDITIONS / lesson.name
