"""`check`: drives and judges an answer in the learner's own kernel."""

import _thread
import inspect
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from IPython.display import display

from autograder.checking import cell_history
from autograder.checking.driving import Outcome
from autograder.checking.exercise import Exercise, Given
from autograder.checking.judging import FIXED_SEED, examine
from autograder.checking.needed_source import Source
from autograder.checking.restart import drive_with_restarts
from autograder.checking.verdict import Verdict, verdict_on
from autograder.course import Lesson
from autograder.interactive.asking import practice_variant
from autograder.interactive.calling import find_exercise, notice_handout, without_tracebacks
from autograder.interactive.restarting import restarts_for
from autograder.interactive.tracking import next_step, tracked
from autograder.language import _
from autograder.manifest import QUESTIONS
from autograder.mode import mode
from autograder.notebooks.cells import is_demonstration
from autograder.reporting.html import card
from autograder.reporting.wording import STATUS_WORDS
from autograder.running.waiting import alarm_after

PATIENCE_SECONDS = 20  # under nbgrader's own 30, so that the cell still yields its points

cell_history.follow_kernel()


class _OutOfPatience(Exception):
    pass


def check(
    exercise_id: str, *, seed: int = FIXED_SEED, answer: Any = None, variant: int | None = None
) -> float | None:
    """Check your answer to an exercise or question.

    seed: try other conversations, or replay a failure that class feedback names.
    answer: check this instead of your answer, without recording the result.
    variant: check a question on the practice numbers that `question` showed for this variant.
    """
    if mode.replaying:
        if mode.on_check and answer is None and variant is None:
            mode.on_check(exercise_id)
        return None
    caller = inspect.currentframe().f_back.f_globals  # type: ignore[union-attr]
    with without_tracebacks():
        return _check(*find_exercise(exercise_id), caller, seed, answer, variant)
    return None


def _check(
    lesson: Lesson,
    exercise_id: str,
    caller: Mapping[str, Any],
    seed: int,
    answer: Any,
    variant: int | None,
) -> float | None:
    notice_handout(lesson, caller)
    exercise = lesson.exercise(exercise_id)
    if exercise_id in mode.points:
        exercise = replace(exercise, points=mode.points[exercise_id])
    namespace = caller if answer is None else {exercise.name: answer}
    own_variant = mode.variant
    try:
        mode.variant = own_variant if variant is None else practice_variant(variant)
        verdict = examine_here(lesson, exercise, namespace, seed)
    finally:
        mode.variant = own_variant

    if exercise.part == QUESTIONS and mode.withholds_verdicts and verdict.status != "not_attempted":
        display(card("note.html", _("Answered. The verdict comes with your class's feedback.")))
        return float(exercise.points) if mode.nbgrader else None
    advice = ""
    if answer is None and variant is None and not mode.nbgrader:
        with tracked(lesson, exercise_id) as attempt:
            # After a restart the answer's cell may not have run yet, which undoes no pass.
            if exercise.name in caller:
                attempt.status = verdict.status
        advice = next_step(lesson, exercise, verdict)
    display(verdict_card(verdict, advice))
    if mode.nbgrader == "validate" and verdict.status == "not_attempted":
        raise NotImplementedError(_("Not attempted."))  # Validate would call 0 partial credit
    # nbgrader gives full marks for any result but a plain number.
    return float(verdict.points) if mode.nbgrader else None


def verdict_card(verdict: Verdict, advice: str = "") -> object:
    text = f"{_(STATUS_WORDS[verdict.status])}: {verdict.title}\n{verdict.feedback}".strip()
    return card("verdict.html", text, verdict=verdict, next_step=advice)


def examine_here(
    lesson: Lesson, exercise: Exercise, namespace: Mapping[str, Any], seed: int
) -> Verdict:
    hooks = lesson.course.hooks
    originals = None if exercise.part == QUESTIONS else lesson.originals(exercise)
    demonstrations = [cell["source"] for cell in lesson.master["cells"] if is_demonstration(cell)]
    if originals and lesson.restarts:
        restarts_for(lesson)  # so that it is ready by the time that a check needs it

    def second_process(source: Source, function: str, data: Given) -> Outcome | None:
        return restarts_for(lesson).call(exercise.id, source, function, data)

    def drive(givens: list[Given]) -> list[Outcome]:
        if exercise.warm_up:
            exercise.warm_up()
        if exercise.restarts:
            restarts_for(lesson).wait()
        expired = threading.Event()

        def interrupt() -> None:
            expired.set()
            _thread.interrupt_main()

        try:
            with alarm_after(PATIENCE_SECONDS, interrupt), hooks.stand_ins():
                return drive_with_restarts(
                    exercise, namespace, givens, originals, second_process, demonstrations
                )
        except KeyboardInterrupt:
            if expired.is_set():
                raise _OutOfPatience from None
            raise

    try:
        # As a class is graded, or the first case to fail would not be the one in the feedback.
        return examine(exercise, drive, [*dict.fromkeys([FIXED_SEED, seed])], hooks)
    except _OutOfPatience:
        limit = PATIENCE_SECONDS
        message = _(t"The code was still running after {limit:g} seconds. Does every loop end?")
        return verdict_on(exercise, "timeout", message)
