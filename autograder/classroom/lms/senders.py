"""Whose each file is, from the names that Canvas, Moodle or an instructor gave it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.classroom.lms.archives import File
from autograder.classroom.lms.roster import Person
from autograder.course import current_course

_CANVAS = re.compile(
    r"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)_(?P<attempt>[1-9]\d{0,18})_(?P<file>.+)"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_.*")
_WRAPPERS = ("submissions", "submitted")


@dataclass(frozen=True)
class Sender:
    person: Person
    flagged_late: bool = False
    attempt: int | None = None
    feedback_name: str = ""


def sender_reader(files: list[File], download_name: str) -> Callable[[File], Sender | None]:
    """One download comes from one system, so its files decide together how they are read."""
    files = [file for file in files if not file.refusal]
    if any(map(_moodle, files)):
        return _moodle
    in_one_folder = len({file.parts[:-1] for file in files}) == 1
    if in_one_folder and 2 * sum(bool(_canvas(file)) for file in files) >= len(files):
        return _canvas
    depth = 0
    while _is_wrapper(files, depth, download_name):
        depth += 1
    return lambda file: _plain(file.parts[depth:])


def sent_by(student: str) -> Callable[[File], Sender]:
    """For a download that is all one student's, whatever its names say."""
    return lambda _: Sender(Person("folder", student, student))


def _canvas(file: File) -> Sender | None:
    found = _CANVAS.fullmatch(file.parts[-1])
    # ana_2027_10_search.ipynb is an instructor's own naming of lesson 10, not attachment 10.
    if not found or _lesson_names().match(file.parts[-1], found.start("attempt")):
        return None
    person = Person("Canvas", found["id"], found["name"], aliases=(found["id"],))
    return Sender(person, bool(found["late"]), int(found["attempt"]), file.parts[-1])


def _moodle(file: File) -> Sender | None:
    found = next(filter(None, map(_MOODLE.fullmatch, file.parts)), None)
    if not found:
        return None
    name = found["name"].replace("_", " ")  # Moodle finds the id after the first underscore
    feedback_name = f"{name}_{found['id']}_assignsubmission_file_feedback.html"
    return Sender(Person("Moodle", found["id"], name), feedback_name=feedback_name)


def _plain(parts: tuple[str, ...]) -> Sender | None:
    """The first folder that is not named after a lesson; failing that, the file's own name."""
    if not parts:
        return None
    *folders, file_name = parts
    labels = [folder for folder in folders if not _lesson_names().fullmatch(folder)]
    stem = _lesson_names().sub("", PurePosixPath(file_name).stem)
    label = labels[0] if labels else re.sub(r"\(\d+\)$|-Copy\d+$", "", stem).strip(" _-")
    return Sender(Person("folder", label, label, aliases=(label,))) if label else None


def _is_wrapper(files: list[File], depth: int, download_name: str) -> bool:
    """Whether everything lies in one folder that only holds the students' own."""
    tops = {file.parts[depth] if len(file.parts) > depth + 1 else None for file in files}
    if len(tops) != 1 or None in tops:
        return False
    below = [_plain(file.parts[depth + 1 :]) for file in files]
    named_for_it = str(tops.pop()).casefold() in (*_WRAPPERS, download_name.casefold())
    several = len({sender.person.id for sender in below if sender}) > 1
    return any(below) and (named_for_it or (several and all(below)))


def _lesson_names() -> re.Pattern[str]:
    return re.compile("|".join(lesson.name for lesson in current_course().lessons))
