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
        call = f'hint("{exercise.id}")'
        return _(t"For a hint, run `{call}` in a new cell.")
    ids = lesson.exercise_ids
    if mode.handout:  # its questions get no verdicts, so they cannot count as done
        ids = [found for found in ids if lesson.exercise(found).part != QUESTIONS]
        ids = [found for found in ids if mode.points.get(found) != 0 or found == exercise.id]
    remaining = [e for e in progress.load(FOLDER, lesson).remaining(lesson) if e in ids]
    below = [found for found in remaining if ids.index(found) > ids.index(exercise.id)]
    done, total, call = len(ids) - len(remaining), len(ids), f'solution("{exercise.id}")'
    practice = f'import autograder; autograder.question("{exercise.id}", variant=1)'
    title = _(lesson.exercise((below or remaining)[0]).title) if remaining else ""
    sentences = [
        _(t"{done} of {total} done in this lesson."),
        _(t"Next: {title}.") if remaining else _("Next: save, and run the last cell."),
        _(t"To practise with other numbers, run `{practice}`.")
        if exercise.part == QUESTIONS
        else _(t"Compare with ours: `{call}`.") * lesson.source.exists(),
    ]
    return " ".join(sentences).strip()
