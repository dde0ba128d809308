"""Which lessons one LMS assignment covers. A wrong guess is a wrong grade, so none is made."""

from collections.abc import Sequence

from autograder.classroom.lms.adapter import Sheet
from autograder.classroom.term.opening import Term
from autograder.course import Lesson
from autograder.errors import BadInput


def lessons_of_assignment(
    term: Term, chosen: Sequence[Lesson], sheet: Sheet | None = None
) -> list[Lesson]:
    classroom, assignments = term.classroom, term.roster.assignments
    if chosen:
        return classroom.assigned(chosen)
    if sheet and sheet.lms.sheet_is_one_assignment and any(x.participants for x in assignments):
        numbers = {row.person.identities[0].value for row in sheet.rows}
        assignments = [each for each in assignments if numbers.intersection(each.participants)]
        if not assignments:
            raise BadInput("This worksheet's assignment has not been collected.")
    if not (assignments or sheet):  # no LMS is involved
        return classroom.so_far()
    held = [[x for x in classroom.lessons if x.name in each.lessons] for each in assignments]
    sure = [lessons for lessons, each in zip(held, assignments, strict=True) if not each.rare]
    if not assignments:  # the work was placed by hand
        held = sure = [classroom.so_far()]
    if classroom.lessons in sure:
        return classroom.lessons
    seen = [lesson for lesson in classroom.lessons if any(lesson in lessons for lessons in held)]
    if len(seen) == 1:
        return seen
    so_far = ",".join(lesson.number for lesson in seen)
    raise BadInput(
        f"Say which lessons this LMS assignment covers with --lessons. Collected so far: {so_far}."
    )
