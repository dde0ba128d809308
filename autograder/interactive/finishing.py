"""`finish`: grades the saved file afresh, exactly as it would be graded when handed in."""

import inspect
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from IPython.display import display

from autograder.course import Lesson, current_course
from autograder.errors import BadInput
from autograder.grading.job import GradedLesson
from autograder.grading.learner import grade_paths
from autograder.grading.report import Report
from autograder.interactive import progress, tracking
from autograder.language import _
from autograder.manifest import QUESTIONS
from autograder.mode import mode
from autograder.reporting.html import card


def finish(lesson_number: str, *, course: bool = False) -> None:
    """Score this lesson as it is saved on disk. With `course`, score every lesson beside it too."""
    if mode.replaying or mode.nbgrader:
        return
    lesson = current_course().lesson(lesson_number)
    caller = inspect.currentframe().f_back.f_globals  # type: ignore[union-attr]
    try:
        path = _saved_file(lesson, caller)
        report = grade_paths(lesson.course, [path])
        _show_lesson(report)
        if course and not mode.handout:
            _show_course(grade_paths(lesson.course, [path.parent]))
    except BadInput as error:
        advice = _("Save this notebook, then run `autograder grade` on it.")
        display(card("note.html", f"{error}\n{advice}"))


def _saved_file(lesson: Lesson, namespace: Mapping[str, Any]) -> Path:
    """VS Code and Jupyter each tell a kernel its notebook's name, in their own way."""
    told = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    path = tracking.FOLDER / Path(told).name
    return path if path.is_file() else tracking.FOLDER / lesson.path.name


def _show_lesson(report: Report) -> None:
    [graded] = report.lessons
    kept = [v.out_of(mode.points.get(v.id, v.max_points)) for v in graded.verdicts]
    graded = replace(graded, verdicts=[verdict for verdict in kept if verdict.max_points])
    number = graded.lesson.number
    title = _(t"Lesson {number}, as saved")
    unsaved = _compare_with_kernel(graded)
    if mode.handout:
        asked = [verdict for verdict in graded.verdicts if verdict.part == QUESTIONS]
        answered = sum(verdict.status != "not_attempted" for verdict in asked)
        report = Report([graded.without(QUESTIONS)])
        title, total = _(t"Lesson {number}, as saved, exercises only"), len(asked)
        advice = [
            *unsaved,
            *report.obstacles,
            _(t"{answered} of {total} questions are answered. Hand in this file."),
        ]
    else:
        done = report.score.passed and not graded.lost
        advice = unsaved or report.advice + ([_what_follows(graded.lesson)] if done else [])
    text = "\n".join([report.as_text(), *unsaved])
    display(card("report.html", text, report=report, title=title, advice=advice))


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


def _what_follows(lesson: Lesson) -> str:
    following = lesson.course.lessons[lesson.course.lessons.index(lesson) + 1 :]
    if not following:
        return _("That was the last lesson.")
    title, file = following[0].title, following[0].path.name
    return _(t"Next: {title}, in `{file}`.")
