"""Memory Lab itself, as the grader sees it."""

from autograder.course import open_course
from memorylab.paths import SOLUTIONS

COURSE = open_course(SOLUTIONS)


def exercise_called(exercise_id):
    return COURSE.lesson_of(exercise_id).exercise(exercise_id)
