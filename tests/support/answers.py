"""Known answers. `tests/answers/<exercise id>.py` holds two dicts:

RIGHT = {"its design": answer}
WRONG = {"its mistake": (answer, "words that the feedback must contain")}

An answer is the source of the answer cell, or an `edit` of the course's solution.
"""

import runpy
from pathlib import Path
from textwrap import dedent

from autograder.checking.judging import FIXED_SEED
from autograder.running.child import Limits
from autograder.running.replay import Replay
from memorylab.notebooks.lessons import lesson_of
from support.notebooks import answered, solutions

ANSWERS = Path(__file__).parent.parent / "answers"


def edit(*old_then_new):
    """The solution, with each old text (which must stand in it exactly once) replaced."""

    def apply(source):
        for old, new in zip(old_then_new[::2], old_then_new[1::2], strict=True):
            assert source.count(old) == 1, (
                f"{old!r} stands {source.count(old)} times in the solution"
            )
            source = source.replace(old, new)
        return source

    return apply


def known(exercise_id, verdict):
    path = ANSWERS / f"{exercise_id}.py"
    return runpy.run_path(str(path))[verdict] if path.exists() else {}


def source_of(exercise_id, answer):
    solution = solutions(lesson_of(exercise_id))[exercise_id]
    return answer(solution) if callable(answer) else dedent(answer).strip()


def grade_alone(exercise_id, source, launcher_for, seeds=(FIXED_SEED,), limits=None):
    """The real grader's verdict on one answer, in a notebook whose other answers are blank."""
    lesson = lesson_of(exercise_id)
    cells = answered(lesson, {exercise_id: source})["cells"]
    others = dict.fromkeys(set(lesson.exercise_ids) - {exercise_id})
    replay = Replay(lesson, cells, seeds, limits or Limits(), verdicts=others)
    replay.run(launcher_for(lesson))
    return replay.verdicts[exercise_id]
