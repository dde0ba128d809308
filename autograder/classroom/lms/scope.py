"""Which lessons one LMS assignment covers. A wrong guess is a wrong grade, so none is made."""

from collections.abc import Sequence

from autograder.classroom.course import Course
from autograder.classroom.lms.roster import Download, Roster
from autograder.classroom.lms.sheets import Sheet
from memorylab.errors import BadInput
from memorylab.notebooks.lessons import Lesson


def lessons_of_assignment(
    course: Course, chosen: Sequence[Lesson], sheet: Sheet | None = None
) -> list[Lesson]:
    if chosen:
        return course.assigned(chosen)
    downloads = Roster.of(course).downloads
    if sheet and sheet.system == "Moodle" and any(map(_from_moodle, downloads)):
        keys = {row.person.key for row in sheet.rows}
        downloads = [download for download in downloads if keys.intersection(download.keys)]
        if not downloads:
            raise BadInput("This worksheet's assignment has not been collected.")
    held = [[x for x in course.lessons if x.name in download.lessons] for download in downloads]
    sure = [lessons for lessons, each in zip(held, downloads, strict=True) if not each.rare]
    if not downloads:  # the work was placed by hand
        held = sure = [course.begun() or course.lessons]
    if course.lessons in sure:
        return course.lessons
    seen = [lesson for lesson in course.lessons if any(lesson in lessons for lessons in held)]
    if len(seen) == 1:
        return seen
    if not (downloads or sheet):  # no LMS is involved
        return course.lessons
    numbers = ",".join(lesson.number for lesson in seen)
    raise BadInput(
        f"Say which lessons this LMS assignment covers with --lessons. Collected so far: {numbers}."
    )


def _from_moodle(download: Download) -> bool:
    return any(key.startswith("Moodle:") for key in download.keys)
