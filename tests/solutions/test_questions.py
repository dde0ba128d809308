"""The proof that every concept question gives."""

import tomllib

import pytest

from autograder.checking.questions import KEYS_FILE
from support.answers import grade_alone
from support.course import COURSE, exercise_called
from support.notebooks import solutions

KEYS = {
    question_id: key
    for lesson in COURSE.lessons
    for question_id, key in tomllib.loads((lesson.folder / KEYS_FILE).read_text("utf-8")).items()
}


@pytest.mark.parametrize("question_id", KEYS)
def test_the_solution_passes_and_each_mistake_is_explained(question_id, launcher_for):
    def grade(source):
        return grade_alone(question_id, source, launcher_for)

    assert grade(f"{question_id} = ...").status == "not_attempted"
    assert grade(solutions(COURSE.lesson_of(question_id))[question_id]).status == "passed"
    for wrong in KEYS[question_id]["mistakes"]:
        verdict = grade(f"{question_id} = {wrong!r}")
        assert (verdict.status, verdict.points) == ("failed", 0)
        assert exercise_called(question_id).hints[0] not in verdict.feedback
