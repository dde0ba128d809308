"""Stock nbgrader's side: judges in its kernel, at the same points as `replay` does in a worker."""

from dataclasses import replace
from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.display import Markdown, display
from IPython.utils.capture import capture_output

from autograder.checking.assertions import Trial, cell_exercise, run_trial, without_details
from autograder.checking.judging import FIXED_SEED
from autograder.checking.verdict import Verdict
from autograder.course import Lesson, current_course
from autograder.interactive.checks import examine_here, verdict_card
from autograder.mode import mode
from autograder.running.shell import on_check, switch_off_set_up
from autograder.running.steps import counting, is_open

_shell = get_ipython()
_lesson: Lesson  # from `begin` on
_verdicts: dict[str, Verdict] = {}


def begin(lesson: str, classroom: str, points: dict[str, float]) -> None:
    """points: of each of the course's exercises that the class's lesson has."""
    global _lesson
    mode.classroom, mode.points = Path(classroom), points
    _lesson = current_course().lesson(lesson)
    switch_off_set_up(_shell)
    on_check(_shell, _lesson, judge)


def judge(exercise_id: str, asked: bool = True) -> None:
    assert _shell
    earlier = _verdicts.get(exercise_id)
    if exercise_id in mode.points and is_open(earlier, asked=asked):
        exercise = replace(_lesson.exercise(exercise_id), points=mode.points[exercise_id])
        verdict = examine_here(_lesson, exercise, _shell.user_ns, FIXED_SEED)
        _verdicts[exercise_id] = counting(earlier, verdict)


def test(exercise_id: str, points: float, python: str, is_hidden: bool) -> None:
    assert _shell
    exercise, trial = cell_exercise(exercise_id, points, ""), Trial.of(python)
    with _lesson.course.hooks.stand_ins(), capture_output():
        verdict = trial.verdict(exercise, run_trial(_shell.user_ns, **vars(trial)))
    _verdicts[exercise_id] = without_details(verdict) if is_hidden else verdict


def end() -> None:
    """nbgrader reads points from a cell's result, which the learner may have switched off."""
    assert _shell
    _shell.ast_node_interactivity = "last_expr"


def report(exercise_id: str) -> float:
    verdict = _verdicts[exercise_id]
    if verdict.variant:
        display(Markdown(_lesson.questions[exercise_id].worded_for(verdict.variant)))
    display(verdict_card(verdict))
    return float(verdict.points)
