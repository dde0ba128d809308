"""Stock nbgrader's side: judges in its kernel, at the same points as `replay` does in a worker."""

from IPython.core.getipython import get_ipython
from IPython.display import display

from autograder.checking.judging import FIXED_SEED
from autograder.checking.verdict import Verdict
from autograder.course import Lesson, current_course
from autograder.interactive.checks import examine_here, verdict_card
from autograder.running.shell import on_check, switch_off_set_up
from autograder.running.steps import counting, is_open

_shell = get_ipython()
_lesson: Lesson  # from `begin` on
_verdicts: dict[str, Verdict] = {}


def begin(lesson: str) -> None:
    global _lesson
    _lesson = current_course().lesson(lesson)
    switch_off_set_up(_shell)
    on_check(_shell, _lesson, judge)


def judge(exercise_id: str, asked: bool = True) -> None:
    assert _shell
    earlier = _verdicts.get(exercise_id)
    if exercise_id in _lesson.exercise_ids and is_open(earlier, asked=asked):
        exercise = _lesson.exercise(exercise_id)
        verdict = examine_here(_lesson, exercise, _shell.user_ns, FIXED_SEED)
        _verdicts[exercise_id] = counting(earlier, verdict)


def end() -> None:
    """nbgrader reads points from a cell's result, which the learner may have switched off."""
    assert _shell
    _shell.ast_node_interactivity = "last_expr"


def report(exercise_id: str) -> float:
    display(verdict_card(_verdicts[exercise_id]))
    return float(_verdicts[exercise_id].points)
