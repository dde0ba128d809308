"""Which lessons one LMS assignment covers. A wrong guess is a wrong grade, so none is made."""

from collections.abc import Sequence

from autograder.classroom.folder import Classroom
from autograder.classroom.lms.roster import Download, Roster
from autograder.classroom.lms.sheets import Sheet
from autograder.course import Lesson
from autograder.errors import BadInput


def lessons_of_assignment(
    classroom: Classroom, chosen: Sequence[Lesson], sheet: Sheet | None = None
) -> list[Lesson]:
    if chosen:
        return classroom.assigned(chosen)
    downloads = Roster.of(classroom).downloads
    if sheet and sheet.system == "Moodle" and any(map(_from_moodle, downloads)):
        keys = {row.person.key for row in sheet.rows}
        downloads = [download for download in downloads if keys.intersection(download.keys)]
        if not downloads:
            raise BadInput("This worksheet's assignment has not been collected.")
    held = [[x for x in classroom.lessons if x.name in download.lessons] for download in downloads]
    sure = [lessons for lessons, each in zip(held, downloads, strict=True) if not each.rare]
    if not downloads:  # the work was placed by hand
        held = sure = [classroom.begun() or classroom.lessons]
    if classroom.lessons in sure:
        return classroom.lessons
    seen = [lesson for lesson in classroom.lessons if any(lesson in lessons for lessons in held)]
    if len(seen) == 1:
        return seen
    if not (downloads or sheet):  # no LMS is involved
        return classroom.lessons
    numbers = ",".join(lesson.number for lesson in seen)
    raise BadInput(
        f"Say which lessons this LMS assignment covers with --lessons. Collected so far: {numbers}."
    )


def _from_moodle(download: Download) -> bool:
    return any(key.startswith("Moodle:") for key in download.keys)
