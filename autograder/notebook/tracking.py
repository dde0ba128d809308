"""Records progress beside the notebook, and says what to do next."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from autograder.checking.catalogue import find_exercise
from autograder.checking.exercise import Exercise
from autograder.checking.verdict import Verdict
from autograder.notebook.mode import mode
from memorylab import progress
from memorylab.notebooks.lessons import lesson_of

# Jupyter starts a kernel in its notebook's folder; a cell may change directory later.
FOLDER = Path.cwd()


@contextmanager
def tracked(exercise_id: str) -> Iterator[progress.Attempt]:
    lesson = lesson_of(exercise_id)
    saved = progress.load(FOLDER, lesson)
    yield saved.of(exercise_id)
    with suppress(OSError):  # a read-only folder is no reason to withhold a verdict
        progress.save(FOLDER, lesson, saved)


def next_step(exercise: Exercise, verdict: Verdict) -> str:
    if verdict.status == "not_graded":
        return ""
    if verdict.status != "passed":
        return f'For a nudge, run `hint("{exercise.id}")` in a new cell.'
    lesson = lesson_of(exercise.id)
    ids = lesson.exercise_ids
    if mode.handout:  # its questions get no verdicts, so they cannot count as done
        ids = [found for found in ids if find_exercise(found).part != "concept"]
    remaining = [e for e in progress.load(FOLDER, lesson).remaining(lesson) if e in ids]
    below = [found for found in remaining if ids.index(found) > ids.index(exercise.id)]
    step = (
        find_exercise((below or remaining)[0]).title if remaining else "save, and run the last cell"
    )
    compare = f' Compare with ours: `solution("{exercise.id}")`.' * (exercise.part != "concept")
    return f"{len(ids) - len(remaining)} of {len(ids)} done in this lesson. Next: {step}.{compare}"
