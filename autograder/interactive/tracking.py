"""Records progress beside the notebook, and says what to do next."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from autograder.checking.exercise import Exercise
from autograder.checking.verdict import Verdict
from autograder.course import Lesson
from autograder.interactive import progress
from autograder.language import _
from autograder.manifest import QUESTIONS
from autograder.mode import mode

# Jupyter starts a kernel in its notebook's folder; a cell may change directory later.
FOLDER = Path.cwd()


@contextmanager
def tracked(lesson: Lesson, exercise_id: str) -> Iterator[progress.Attempt]:
    saved = progress.load(FOLDER, lesson)
    yield saved.of(exercise_id)
    with suppress(OSError):  # a read-only folder is no reason to withhold a verdict
        progress.save(FOLDER, lesson, saved)


def next_step(lesson: Lesson, exercise: Exercise, verdict: Verdict) -> str:
    if verdict.status == "not_graded":
        return ""
    if verdict.status != "passed":
        return f'For a nudge, run `hint("{exercise.id}")` in a new cell.'
    ids = lesson.exercise_ids
    if mode.handout:  # its questions get no verdicts, so they cannot count as done
        ids = [found for found in ids if lesson.exercise(found).part != QUESTIONS]
    remaining = [e for e in progress.load(FOLDER, lesson).remaining(lesson) if e in ids]
    below = [found for found in remaining if ids.index(found) > ids.index(exercise.id)]
    step = (
        _(lesson.exercise((below or remaining)[0]).title)
        if remaining
        else "save, and run the last cell"
    )
    compare = f' Compare with ours: `solution("{exercise.id}")`.' * (exercise.part != QUESTIONS)
    return f"{len(ids) - len(remaining)} of {len(ids)} done in this lesson. Next: {step}.{compare}"
