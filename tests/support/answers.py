"""Grades one answer by itself."""

from autograder import known_answers
from autograder.checking.judging import FIXED_SEED
from autograder.running.child import Limits
from autograder.running.replay import Replay
from support.course import COURSE
from support.notebooks import answered, solutions


def known(exercise_id):
    return known_answers.known_answers(COURSE.lesson_of(exercise_id), exercise_id)


def source_of(exercise_id, answer):
    return known_answers.source_of(answer, solutions(COURSE.lesson_of(exercise_id))[exercise_id])


def grade_alone(exercise_id, source, launcher_for, seeds=(FIXED_SEED,), limits=None):
    """The real grader's verdict on one answer, in a notebook whose other answers are blank."""
    lesson = COURSE.lesson_of(exercise_id)
    cells = answered(lesson, {exercise_id: source})["cells"]
    others = dict.fromkeys(set(lesson.exercise_ids) - {exercise_id})
    replay = Replay(lesson, cells, seeds, limits or Limits(), verdicts=others)
    replay.run(launcher_for(lesson))
    return replay.verdicts[exercise_id]
