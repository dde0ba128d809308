"""From attempts, marks and deadlines to a grade: which attempt counts, and what it earns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from autograder.classroom.folder import COLLECT_FIRST
from autograder.classroom.scoring import StudentReport, penalised_report
from autograder.classroom.settings import Settings
from autograder.classroom.term.attempts import Attempt
from autograder.classroom.term.deadlines import Deadline
from autograder.classroom.term.gradebook import Entry
from autograder.classroom.term.marks import Mark, answer_digests, with_mark
from autograder.classroom.term.opening import Term
from autograder.classroom.term.results import Result, not_run
from autograder.classroom.term.submission import Submission
from autograder.course import Lesson
from autograder.errors import BadInput
from autograder.grading.job import GradedLesson, missing_lesson
from autograder.grading.responses import answers_in
from autograder.notebooks.files import read_notebook

State = Literal[
    "graded",
    "missing",  # nothing was handed in
    "excused",
    "draft",  # the LMS holds work that was never submitted
    "unreadable",  # what was handed in is no copy of the lesson
    "ungraded",  # never graded, or the work or a check has changed since
    "not_graded",  # the grader lacked something
    "pending",  # some of it is still to be marked by hand
    "time_unknown",  # it may have been late
]
_UNGRADED = "This has not been graded in its present state. Run `autograder class grade`."
_VANISHED = "It has gone from submitted/. Collect it again, or delete it from autograded/ too."
_DRAFT = "It was never submitted. To take it as it is, collect it with --drafts."
_NO_TIME = "When it was handed in is not known. Collect it again with --sheet, or with --time."
_ANOTHER_ATTEMPT = "Another attempt could still earn more. Run `autograder class grade` to show it."
_NO_DEADLINE = "Their own deadline in the LMS could not be read. Give it with `class extend`."


@dataclass(frozen=True)
class AttemptGrade:
    number: int
    attempt: Attempt
    result: Result
    answers: dict[str, str]  # a digest of each
    marks: dict[str, Mark]
    graded: GradedLesson  # with the marks
    days_late: int | None
    report: StudentReport  # of this lesson alone, and as if on time where that is not known


@dataclass(frozen=True)
class LessonGrade:
    submission: Submission
    state: State
    graded: GradedLesson
    problem: str = ""
    attempts: list[AttemptGrade] = field(default_factory=list)  # those that have a result
    counted: AttemptGrade | None = None
    set_aside: dict[str, Mark] = field(default_factory=dict)  # given for an answer that has changed

    @property
    def lesson(self) -> Lesson:
        return self.submission.lesson

    @property
    def marks(self) -> dict[str, Mark]:
        return self.counted.marks if self.counted else {}

    @property
    def is_blank(self) -> bool:
        """Whether a grade is still owed."""
        return self.state in ("ungraded", "not_graded", "time_unknown")

    @property
    def is_held_back(self) -> bool:
        """Whether its zero is for the instructor to decide on."""
        if self.state != "unreadable":
            return self.state == "draft"
        is_marked = any(mark.points is not None for mark in self.marks.values())
        return not (is_marked or (self.counted and self.counted.attempt.zeroed))


@dataclass(frozen=True)
class StudentGrade:
    student: str
    name: str
    lessons: list[LessonGrade]
    settings: Settings

    def over(self, lessons: Sequence[LessonGrade]) -> StudentReport:
        days = {x.lesson.name: x.counted.days_late or 0 for x in lessons if x.counted}
        return penalised_report(self.settings, [x.graded for x in lessons], days)

    @cached_property
    def report(self) -> StudentReport:
        """Excused lessons are left out, and the rest scale up to 100."""
        return self.over([x for x in self.lessons if x.state != "excused"] or self.lessons)

    @property
    def status(self) -> str:
        states = {lesson.state for lesson in self.lessons} - {"excused"}
        if any(lesson.is_blank for lesson in self.lessons):
            return "not graded"
        if "pending" in states:
            return "pending"
        if held := [state for state in ("unreadable", "draft") if state in states]:
            return held[0]
        return "graded" if "graded" in states else "missing" if states else "excused"

    @property
    def score(self) -> float | None:
        """The grade to give, if there is one yet."""
        is_open = self.status == "excused" or any(x.is_held_back for x in self.lessons)
        return None if is_open else self.report.total


def student_grades(term: Term, lessons: Sequence[Lesson]) -> Iterator[StudentGrade]:
    """One student at a time, so that a large class needs little more memory."""
    entries = {lesson: term.gradebook.entries(lesson) for lesson in lessons}
    for student in term.students:
        grades = [
            lesson_grade(term, term.submission(student, lesson), entries[lesson].get(student, {}))
            for lesson in lessons
        ]
        yield StudentGrade(student, term.roster.name_of(student), grades, term.classroom.settings)


def require_work(term: Term, lessons: Sequence[Lesson]) -> None:
    """Or a forgotten `collect` would give everyone zero."""
    if not set(lessons) & set(term.classroom.begun()):
        numbers = ", ".join(lesson.number for lesson in lessons)
        raise BadInput(f"No work is in submitted/ for lessons {numbers}. {COLLECT_FIRST}")


def candidates(submission: Submission) -> list[Attempt]:
    """The attempts that may count."""
    is_best = submission.classroom.settings.attempt == "best"
    return submission.attempts if is_best else submission.attempts[-1:]


def lesson_grade(term: Term, submission: Submission, entries: Mapping[str, Entry]) -> LessonGrade:
    lesson, student = submission.lesson, submission.student
    if lesson.name in term.roster.students[student].excused:
        return LessonGrade(submission, "excused", missing_lesson(lesson))
    if not submission.attempts:
        if submission.history.attempts:
            return LessonGrade(submission, "draft", not_run(lesson, "not_attempted", ""), _DRAFT)
        if not submission.autograded.is_dir():
            return LessonGrade(
                submission, "missing", missing_lesson(lesson), "Nothing was handed in."
            )
    if submission.has_vanished or not submission.attempts:
        return LessonGrade(
            submission, "ungraded", not_run(lesson, "not_graded", _VANISHED), _VANISHED
        )
    if not all(map(submission.result, candidates(submission))):
        return LessonGrade(
            submission, "ungraded", not_run(lesson, "not_graded", _UNGRADED), _UNGRADED
        )

    marks = marks_by_answer(submission, entries)
    deadline = Deadline.of(term.classroom.settings, term.roster, student, lesson)
    attempts = list(_attempt_grades(submission, marks, deadline))
    counted = max(attempts[-len(candidates(submission)) :], key=_rank)
    set_aside = {
        exercise: [*given.values()][-1]
        for exercise, given in marks.items()
        if given and exercise in counted.answers and exercise not in counted.marks
    }
    state: State = "unreadable" if counted.result.unreadable else "graded"
    graded, problem = counted.graded, counted.result.unreadable
    if faults := [v.message for v in graded.verdicts if v.status == "not_graded"]:
        state, problem = "not_graded", faults[0]
    elif counted.days_late is None and counted.report.supposing(1).total:
        state, problem = "time_unknown", _NO_DEADLINE if counted.attempt.time else _NO_TIME
        graded = not_run(lesson, "not_graded", problem)
    elif unmarked := counted.report.pending:
        state, problem = "pending", f"Mark {', '.join(unmarked)} in Formgrader."
        if submission.history.shown_answers != counted.answers:
            problem = f"{_ANOTHER_ATTEMPT} {problem}"
    return LessonGrade(submission, state, graded, problem, attempts, counted, set_aside)


def _rank(grade: AttemptGrade) -> tuple[bool, float, bool, bool, int]:
    """By the most that each could still earn. Of equals, the latest that is beyond doubt."""
    total, is_readable = grade.report.supposing(1).total, not grade.result.unreadable
    is_settled = grade.days_late is not None and not grade.report.pending
    return total is None, total or 0, is_settled, is_readable, grade.number


def _attempt_grades(
    submission: Submission, marks: Mapping[str, Mapping[str, Mark]], deadline: Deadline
) -> Iterator[AttemptGrade]:
    lesson, settings = submission.lesson, submission.classroom.settings
    for number, attempt in enumerate(submission.attempts, 1):
        if not (result := submission.result(attempt)):
            continue
        answers = answer_digests(result.answers, attempt.digest if result.unreadable else "")
        own = {e: mark for e, answer in answers.items() if (mark := marks.get(e, {}).get(answer))}
        verdicts = [with_mark(verdict, own.get(verdict.id)) for verdict in result.verdicts]
        graded = GradedLesson(lesson, verdicts, result.repairs, lesson.master)
        days = attempt.days_late(deadline)
        days = days if settings.late_penalty else days or 0
        report = penalised_report(settings, [graded], {lesson.name: days or 0})
        yield AttemptGrade(number, attempt, result, answers, own, graded, days, report)


def marks_by_answer(
    submission: Submission, entries: Mapping[str, Entry]
) -> dict[str, dict[str, Mark]]:
    """The stored marks, and over them whatever the gradebook now says of the answers that it shows."""
    marks = {exercise: dict(given) for exercise, given in submission.history.marks.items()}
    shown = submission.history.shown_answers
    if shown is None and any(entry.mark for entry in entries.values()):  # after stock `autograde`
        shown = dict.fromkeys(entries, "unknown")
        with suppress(BadInput):
            notebook = read_notebook(submission.autograded / submission.lesson.path.name)
            shown |= answer_digests(answers_in(notebook))
    for exercise, answer in (shown or {}).items():
        if exercise in entries:
            marks.get(exercise, {}).pop(answer, None)
            if entries[exercise].mark:
                marks.setdefault(exercise, {})[answer] = entries[exercise].mark
    return marks
