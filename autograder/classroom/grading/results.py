"""Where each student stands: the grader's results, with the instructor's marks applied."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from autograder.checking.verdict import Verdict
from autograder.classroom.folder import Classroom
from autograder.classroom.grading.gradebook import Book, Mark, auto_score, open_book
from autograder.classroom.grading.submissions import Result, Submission
from autograder.course import Lesson
from autograder.grading.job import GradedLesson, missing_lesson
from autograder.notebooks.files import read_notebook
from autograder.reporting.wording import figure

State = Literal[
    "graded",
    "missing",  # nothing was handed in
    "unreadable",  # what was handed in is no copy of the lesson
    "ungraded",  # never graded, or the work or a check has changed since
    "not_graded",  # the grader lacked something
]
_UNGRADED = "This has not been graded in its present state. Run `autograder class grade`."
_GONE = "It has gone from submitted/. Collect it again, or delete it from autograded/ too."


@dataclass(frozen=True)
class Standing:
    student: str
    state: State
    graded: GradedLesson
    problem: str = ""
    marked: frozenset[str] = frozenset()  # the exercises that were marked by hand
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def blank(self) -> bool:
        """Whether there is no grade to give yet."""
        return self.state in ("ungraded", "not_graded")


def standings(
    classroom: Classroom, lessons: Sequence[Lesson] = ()
) -> Iterator[tuple[str, list[Standing]]]:
    """Each student, with a standing for each lesson (by default, all that are assigned)."""
    lessons = classroom.assigned(lessons)
    with open_book(classroom) as book:
        for student in all_students(classroom, book):
            submissions = [Submission.of(classroom, student, lesson) for lesson in lessons]
            yield student, [_standing(submission, book) for submission in submissions]


def all_students(classroom: Classroom, book: Book) -> list[str]:
    folders = (classroom.root / "submitted").glob("[!.]*")
    return sorted({*book.students(), *(folder.name for folder in folders if folder.is_dir())})


def recorded_result(submission: Submission, marks: dict[str, Mark]) -> Result | None:
    """The result, if it is up to date and the gradebook holds the same points."""
    result = submission.current_result()
    points = {verdict.id: auto_score(verdict) for verdict in result.verdicts} if result else None
    return result if points == {exercise: mark.auto for exercise, mark in marks.items()} else None


def _standing(submission: Submission, book: Book) -> Standing:
    student, lesson = submission.student, submission.lesson
    if not (submission.submitted.is_dir() or submission.autograded.is_dir()):
        return Standing(student, "missing", missing_lesson(lesson), "Nothing was handed in.")
    marks = book.marks(student, lesson)
    result = recorded_result(submission, marks)
    if result is None:
        problem = _UNGRADED if submission.submitted.is_dir() else _GONE
        graded = submission.unjudged("not_graded", problem)
        return Standing(student, "ungraded", graded, problem)

    verdicts = [_with_mark(verdict, marks[verdict.id]) for verdict in result.verdicts]
    faults = [verdict.message for verdict in verdicts if verdict.status == "not_graded"]
    return Standing(
        student,
        "not_graded" if faults else "unreadable" if result.unreadable else "graded",
        GradedLesson(lesson, verdicts, result.repairs, read_notebook(submission.graded_notebook)),
        faults[0] if faults else result.unreadable,
        frozenset(e for e, mark in marks.items() if mark.manual is not None or mark.extra),
        {exercise: mark.comment for exercise, mark in marks.items() if mark.comment},
    )


def _with_mark(verdict: Verdict, mark: Mark) -> Verdict:
    """As in nbgrader: a manual mark replaces the automatic one, and extra credit adds to either."""
    verdict, remarks = verdict.model_copy(), []
    if mark.manual is not None:
        remarks.append(f"Marked by hand: {figure(mark.manual)} of {figure(verdict.max_points)}.")
        if verdict.status in ("not_graded", "not_attempted"):
            verdict.message = ""
        verdict.points = mark.manual
        verdict.status = "passed" if mark.manual >= verdict.max_points else "failed"
    if mark.extra:
        remarks.append(f"Extra credit: {figure(mark.extra)}.")
        verdict.points += mark.extra
    if mark.comment:
        remarks.append(f"Your instructor writes: {mark.comment}")
    verdict.message = "\n".join(filter(None, [*remarks, verdict.message]))
    return verdict
