"""Hints, one at a time, and then the solution."""

from IPython.display import Code, display

from autograder.course import Lesson
from autograder.interactive.calling import find_exercise, notice_handout, without_tracebacks
from autograder.interactive.tracking import tracked
from autograder.language import _
from autograder.manifest import QUESTIONS
from autograder.mode import mode
from autograder.reporting.html import card


def hint(exercise_id: str) -> None:
    """Show one more hint than last time."""
    if mode.replaying or mode.nbgrader:
        return
    with without_tracebacks():
        _hint(*find_exercise(exercise_id))


def _hint(lesson: Lesson, exercise_id: str) -> None:
    notice_handout(lesson, {})
    hints = [_(text) for text in lesson.exercise(exercise_id).hints]
    with tracked(lesson, exercise_id) as attempt:
        attempt.hints_seen = seen = min(attempt.hints_seen + 1, len(hints))
    total, call = len(hints), f'solution("{exercise_id}")'
    text = "\n".join(_(t"Hint {n} of {total}: {words}") for n, words in enumerate(hints[:seen], 1))
    after = _("Run this cell again for the next hint.")
    if seen == len(hints):
        after = "" if mode.handout else _(t"If you still need help, `{call}` shows our answer.")
    display(card("note.html", text, next_step=after))


def solution(exercise_id: str) -> None:
    """Show the course's answer, after a pass or, when learning alone, after the last hint."""
    if mode.replaying or mode.nbgrader:
        return
    with without_tracebacks():
        _solution(*find_exercise(exercise_id))


def _solution(lesson: Lesson, exercise_id: str) -> None:
    notice_handout(lesson, {})
    exercise = lesson.exercise(exercise_id)
    with tracked(lesson, exercise_id) as attempt:
        passed, out_of_hints = attempt.status == "passed", attempt.hints_seen >= len(exercise.hints)
    if not lesson.source.exists():
        display(card("note.html", _("Your class's package holds no solutions.")))
    elif mode.handout and (not passed or exercise.part == QUESTIONS):
        display(card("note.html", _("In a class, an exercise's solution opens once you pass it.")))
    elif not (passed or out_of_hints):
        call = f'hint("{exercise_id}")'
        text = _(t"The solution opens after a pass, or after the last `{call}`.")
        display(card("note.html", text))
    else:
        from autograder.building.source import solved_answer

        display(Code(solved_answer(lesson, exercise_id), language="python"))
        asked = lesson.questions.get(exercise_id)
        why = lesson.keys[exercise_id](**asked.today).why if asked else _(exercise.explanation)
        if why:
            display(card("note.html", why))
