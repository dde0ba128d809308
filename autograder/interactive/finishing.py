"""`finish`: grades the saved file afresh, exactly as it would be graded when handed in."""

import inspect
from contextlib import suppress
from dataclasses import replace

from IPython.display import display

from autograder.course import Lesson, current_course
from autograder.errors import BadInput
from autograder.grading.job import GradedLesson
from autograder.grading.learner import grade_paths
from autograder.grading.report import Report
from autograder.interactive import progress, tracking
from autograder.interactive.calling import notice_handout, saved_file, without_tracebacks
from autograder.language import _
from autograder.manifest import QUESTIONS
from autograder.mode import mode
from autograder.reporting.html import card
from autograder.reporting.wording import STATUS_MARKS, STATUS_WORDS, figure


def finish(lesson_number: str | int, *, course: bool = False) -> None:
    """Score this lesson as it is saved on disk. With `course`, score every lesson beside it too."""
    if mode.replaying or mode.nbgrader:
        return
    caller = inspect.currentframe().f_back.f_globals  # type: ignore[union-attr]
    with without_tracebacks():
        lesson = current_course().lesson(str(lesson_number))
        notice_handout(lesson, caller)
        path = saved_file(lesson, caller)
        try:
            report = grade_paths(lesson.course, [path])
        except BadInput as error:
            advice = _("Save this notebook, then run `autograder grade` on it.")
            raise BadInput(f"{error}\n{advice}") from error
        if mode.handout:
            _show_handout(report)
            return
        _show_lesson(report)
        if course:
            _show_course(grade_paths(lesson.course, [path.parent]))
        _show_what_follows(lesson)


def _show_lesson(report: Report) -> None:
    [graded] = report.lessons
    number, unsaved = graded.lesson.number, _compare_with_kernel(graded)
    text, title = "\n".join([report.as_text(), *unsaved]), _(t"Lesson {number}, as saved")
    display(card("report.html", text, report=report, title=title, advice=unsaved or report.advice))


def _show_handout(report: Report) -> None:
    """It gives no score and no pass: those depend on the questions, whose verdicts come later."""
    [graded] = report.lessons
    kept = [v.out_of(mode.points.get(v.id, v.max_points)) for v in graded.verdicts]
    graded = replace(graded, verdicts=[verdict for verdict in kept if verdict.max_points])
    asked = [verdict for verdict in graded.verdicts if verdict.part == QUESTIONS]
    blank = ", ".join(f"`{v.id}`" for v in asked if v.status == "not_attempted")
    coded = graded.without(QUESTIONS).verdicts
    number, total = graded.lesson.number, len(asked)
    points, most = figure(sum(v.points for v in coded)), figure(sum(v.max_points for v in coded))
    lines = [
        _(t"Lesson {number}, as saved: the exercises earn {points} of {most} points."),
        *(f"{STATUS_MARKS[v.status]} {v.title}: {_(STATUS_WORDS[v.status])}" for v in coded),
        *_compare_with_kernel(graded),
        _(t"These questions have no answer yet: {blank}.")
        if blank
        else _(t"All {total} questions are answered. Hand in this file."),
        _("Your score comes with your class's feedback."),
    ]
    display(card("note.html", "\n".join(lines)))


def _show_course(whole: Report) -> None:
    reports = {_("The whole course"): replace(whole, extra=None), whole.extra_title: whole.extra}
    for title, report in reports.items():
        if report:
            text = f"{title}\n{report.as_text()}" if report is whole.extra else report.as_text()
            display(card("report.html", text, report=report, title=title, advice=report.advice))


def _compare_with_kernel(graded: GradedLesson) -> list[str]:
    """Record the passes, and warn of any that the kernel had and the saved file has not."""
    saved = progress.load(tracking.FOLDER, graded.lesson)
    lost = []
    for verdict in graded.verdicts:
        attempt = saved.of(verdict.id)
        if attempt.status == "passed" and verdict.status not in ("passed", "not_graded"):
            lost.append(f"`{verdict.id}`")
        elif not (mode.handout and verdict.part == QUESTIONS):
            attempt.status = verdict.status
    with suppress(OSError):
        progress.save(tracking.FOLDER, graded.lesson, saved)
    answers = ", ".join(lost)
    warning = _(
        t"{answers} passed earlier, but not in the saved file. Save (Ctrl+S or Cmd+S) and run this "
        t"cell again. If that does not help, the answer needs a cell that you have changed since, "
        t"or one further down."
    )
    return [warning] if lost else []


def _show_what_follows(lesson: Lesson) -> None:
    lessons = lesson.course.lessons
    following = next(iter(lessons[lessons.index(lesson) + 1 :]), None)
    done = [
        (each, len(each.exercise_ids) - len(progress.load(tracking.FOLDER, each).remaining(each)))
        for each in lessons
    ]
    text = (
        f"{_('Next lesson:')} {following.path.name}"
        if following
        else _("That was the last lesson.")
    )
    display(card("onward.html", text, following=following, progress=done))
