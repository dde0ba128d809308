"""`class add-lesson`: an instructor's own lesson, in the same form as the course's."""

import re
from pathlib import Path
from string import Template

from autograder.building.build import generated_files, stale
from autograder.classroom.edited import part_for_additions, unedited_course
from autograder.classroom.folder import Classroom
from autograder.course import ADDED_LESSONS, Course, Lesson, forget_masters
from autograder.errors import BadInput
from autograder.notebooks.files import write_whole

_FIRST_NUMBER = 51  # which leaves room for the course to grow
_EXAMPLE = Path(__file__).with_name("example")


def write_example(classroom: Classroom, name: str) -> Path:
    """name: such as `dates`, `20_dates` or `Dates and times`."""
    course, words = classroom.course, re.split(r"[\s_-]+", name.strip().lower())
    taken = {int(lesson.number): lesson.name for lesson in course.lessons}
    number = max(_FIRST_NUMBER, max(taken) + 1)
    if re.fullmatch(r"[0-9]{1,3}", words[0]):
        number = int(words.pop(0))
    slug = "_".join(words)
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", slug):
        raise BadInput(
            f"{name!r} cannot name a lesson. Use up to 40 English letters, digits and spaces, "
            "such as `dates` or `20_dates`."
        )
    if same := taken.get(number) or next(
        (x for x in taken.values() if x.partition("_")[2] == slug), None
    ):
        raise BadInput(f"There is already a lesson {same}. Choose another name or number.")
    if not course.manifest.distribution:
        raise BadInput(f"{course.title} is not a package, so add the lesson to its own folder.")
    folder = classroom.root / ADDED_LESSONS / f"{number:02}_{slug}"
    if folder.exists():
        raise BadInput(f"{folder} already exists.")
    title, part = " ".join(words).capitalize(), part_for_additions(course.lessons[0].unedited)
    values = {"number": f"{number:02}", "title": title, "name": slug, "part": part}
    for path in _EXAMPLE.rglob("*.txt"):
        place = str(path.relative_to(_EXAMPLE).with_suffix("")).replace("NAME", slug)
        place = place.replace("KNOWN", "known_answers")  # no package holds a folder of that name
        write_whole(folder / place, Template(path.read_text(encoding="utf-8")).substitute(values))
    return folder


def built_course(classroom: Path) -> Course:
    """The course, once the master of each added lesson is up to date."""
    course = unedited_course(classroom)
    numbers = [lesson.number for lesson in course.lessons]
    for lesson in (lesson for lesson in course.lessons if lesson.folder in course.added):
        if numbers.count(lesson.number) > 1 or not lesson.is_added:
            raise BadInput(f"{lesson.folder} has the number of another lesson. Rename it.")
        _build(lesson)
    return unedited_course(classroom)


def _build(lesson: Lesson) -> None:
    try:
        files = generated_files(lesson)
        for exercise_id in (*lesson.coding_ids, *lesson.questions):
            lesson.exercise(exercise_id)
    except BadInput:
        raise
    except Exception as error:  # the instructor's own code, which may raise anything
        raise BadInput(
            f"{lesson.folder} cannot be built: {type(error).__name__}: {error}"
        ) from error
    if lesson.questions and not lesson.keys:
        raise BadInput(f"{lesson.folder} has questions, but no keys.py.")
    for path, text in stale(files).items():
        if path.is_relative_to(lesson.folder):  # it exports nothing into the course's package
            write_whole(path, text)
            forget_masters()
