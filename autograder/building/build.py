"""`autograder build`: everything that is generated from a lesson's source."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from autograder.building import catalogues
from autograder.building.exports import exported_modules
from autograder.building.lessons import learner_notebook
from autograder.building.source import solved_notebook, with_ids
from autograder.building.stills import redraw_stills
from autograder.course import Lesson
from autograder.errors import BadInput
from autograder.language import ENGLISH, using_language
from autograder.notebooks.cells import Notebook
from autograder.notebooks.editions import outlived, recorded
from autograder.notebooks.files import notebook_text, read_notebook, write_whole


def generated_files(lesson: Lesson) -> dict[Path, str]:
    editions = lesson.source.with_suffix(".editions")
    record = editions.read_text(encoding="utf-8") if editions.exists() else ""
    notebooks = {}
    for language in lesson.languages:
        with using_language(lesson.course.language(language)):
            notebooks[lesson.path_in(language)] = notebook = learner_notebook(
                solved_notebook(lesson)
            )
        lesson.course.stamp(notebook)["fingerprint"] = _fingerprint(notebook)
        record = recorded(record, notebook)
    for notebook in notebooks.values():  # to each language, the others are earlier editions
        if earlier := outlived(record, notebook):
            notebook.metadata.autograder = {"earlier": earlier}
    return {
        editions: record,
        lesson.source: with_ids(lesson.source.read_text(encoding="utf-8")),
        **{path: notebook_text(notebook) for path, notebook in notebooks.items()},
        **exported_modules(solved_notebook(lesson), lesson),
    }


def catalogue_files(lessons: Sequence[Lesson]) -> tuple[dict[Path, str], list[str]]:
    """The text of each .po file, and what is wrong with the translations that it has now."""
    course, files, faults = lessons[0].course, dict[Path, str](), list[str]()
    for language in set(course.manifest.languages) - {ENGLISH}:
        sources = catalogues.course_sources(course, language)
        for lesson in lessons:
            sources |= catalogues.lesson_sources(lesson, language)
        files |= catalogues.updated(sources, language)
        faults += catalogues.faults(sources, language)
    return files, faults


def stale(files: dict[Path, str]) -> dict[Path, str]:
    return {
        path: text
        for path, text in files.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def build(lessons: Sequence[Lesson], *, pictures: bool = False) -> list[Path]:
    """Write whatever is out of date, and say what that was."""
    written = _write(catalogue_files(lessons)[0], lessons[0])
    for lesson in lessons:
        written += _write(generated_files(lesson), lesson)
        if pictures:  # after the first pass, because running a lesson needs its master
            for language in lesson.course.manifest.languages:
                with using_language(lesson.course.language(language)):
                    written += _write(redraw_stills(solved_notebook(lesson), lesson), lesson)
            written += _write(generated_files(lesson), lesson)
    return list(dict.fromkeys(written))


def _write(files: dict[Path, str], lesson: Lesson) -> list[Path]:
    changed = stale(files)
    for path in changed:
        if path.suffix == ".ipynb" and path.exists() and _was_edited(read_notebook(path), lesson):
            raise BadInput(f"{path} has been answered or edited. Move it away, then build again.")
    for path, text in changed.items():
        write_whole(path, text)
    return list(changed)


def _fingerprint(notebook: Notebook) -> str:
    sources = [cell["source"] for cell in notebook["cells"] if cell["source"].strip()]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def _was_edited(notebook: Notebook, lesson: Lesson) -> bool:
    return lesson.course.stamp(notebook).get("fingerprint") != _fingerprint(notebook)
