"""What an instructor is told about a grade: why it is blank, which attempt counts, what was set aside."""

from collections.abc import Iterator

from autograder.classroom.term.grades import AttemptGrade, LessonGrade, State
from autograder.classroom.term.marks import Mark
from autograder.reporting.wording import figure

STATE_WORDS: dict[State, str] = {
    "graded": "graded",
    "missing": "not handed in",
    "excused": "excused",
    "draft": "draft (held back)",
    "unreadable": "unreadable (flagged)",
    "ungraded": "out of date (left blank)",
    "not_graded": "not graded (left blank)",
    "pending": "pending (left blank)",
    "time_unknown": "of unknown time (left blank)",
}


def remarks_on(grade: LessonGrade) -> Iterator[str]:
    number, counted = grade.lesson.number, grade.counted
    if grade.problem and grade.state != "missing":
        yield f"{number} {STATE_WORDS[grade.state]}: {grade.problem}"
    if counted and grade.attempts[1:] and not grade.is_blank:
        scores = "; ".join(f"attempt {each.number}: {outcome(each)}" for each in grade.attempts)
        yield f"{number} attempt {counted.number} of {grade.attempts[-1].number} counts ({scores})."
        later = grade.attempts[-1]
        if changed := [e for e in counted.marks if later.answers.get(e) != counted.answers[e]]:
            yield (
                f"{number} the manual mark or comment on {', '.join(changed)} stays with attempt "
                f"{counted.number}, and is set aside for attempt {later.number}, whose answer changed."
            )
    for exercise, mark in grade.set_aside.items():
        yield f"{number} set aside the manual mark on {exercise} ({_words(mark)}): its answer has changed."


def outcome(grade: AttemptGrade) -> str:
    if grade.report.pending:
        return "pending"
    if grade.result.unreadable or grade.report.total is None:
        return "unreadable" if grade.result.unreadable else "not graded"
    late = (
        f", after {figure(grade.report.late_penalty)} for lateness"
        if grade.report.penalties
        else ""
    )
    return figure(grade.report.total) + late


def _words(mark: Mark) -> str:
    points = None if mark.points is None else f"points: {figure(mark.points)}"
    extra = mark.extra and f"extra credit: {figure(mark.extra)}"
    return ", ".join(str(x) for x in (points, extra, mark.comment and repr(mark.comment)) if x)
