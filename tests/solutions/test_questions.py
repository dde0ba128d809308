"""The proof that every concept question gives."""

from functools import cache
from itertools import pairwise
from statistics import mean

import pytest

from autograder.language import PSEUDO, using_language
from support.answers import grade_alone
from support.course import COURSE
from support.notebooks import solutions
from support.pseudo import untranslated

IDS = [question_id for lesson in COURSE.lessons for question_id in lesson.questions]
VARIANTS = [None, *(f"salt:student{number}" for number in range(1000))]


@cache
def keys(question_id):
    """Each variant's numbers and key, the lesson's own first."""
    lesson = COURSE.lesson_of(question_id)
    numbers = map(lesson.questions[question_id].numbers, VARIANTS)
    return [(each, lesson.keys[question_id](**each)) for each in numbers]


@pytest.mark.parametrize("question_id", IDS)
def test_each_variants_answer_is_right_and_is_no_listed_mistake(question_id):
    lesson = COURSE.lesson_of(question_id)
    compute = getattr(COURSE.module(f"{lesson.name}.known_answers.questions"), question_id)
    distinct = {repr(numbers): (numbers, key) for numbers, key in keys(question_id)}
    for numbers, key in distinct.values():
        assert lesson.questions[question_id].wording(**numbers)
        assert key.same(compute(**numbers), key.answer), numbers
        assert len(key.mistakes) >= 2
        assert [why for wrong, why in key.mistakes if key.same(wrong, key.answer)] == [], numbers


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)
def test_a_classmates_answers_earn_under_a_quarter(lesson):
    pairs = [pair for each in lesson.questions for pair in pairwise(key for _, key in keys(each))]
    assert mean(own.same(copied.answer, own.answer) for own, copied in pairs) < 0.25


@pytest.mark.parametrize("question_id", IDS)
def test_the_lessons_solution_passes_and_a_mistake_is_explained(question_id, launcher_for):
    def grade(source):
        return grade_alone(question_id, source, launcher_for)

    _, key = keys(question_id)[0]
    wrong, why = key.mistakes[0]
    assert grade(f"{question_id} = ...").status == "not_attempted"
    passed = grade(solutions(COURSE.lesson_of(question_id))[question_id])
    assert (passed.status, passed.message) == ("passed", key.why)
    failed = grade(f"{question_id} = {wrong!r}")
    assert (failed.status, failed.points) == ("failed", 0)
    assert why in failed.feedback


@pytest.mark.parametrize("question_id", IDS)
def test_its_words_are_ready_to_translate(question_id):
    lesson = COURSE.lesson_of(question_id)
    asked = lesson.questions[question_id]
    with using_language(PSEUDO):
        key = lesson.keys[question_id](**asked.today)
        texts = [asked.wording(**asked.today), key.why, *(why for _, why in key.mistakes)]
    prose = [part for text in texts for part in text.split("```")[::2]]
    assert [words for text in prose for words in untranslated(text)] == []


def test_a_learners_own_numbers_decide_the_verdict(launcher_for):
    (_, today), (_, own) = keys("q_window_forgets")[:2]
    typed = (
        'import autograder\nautograder.own_numbers("student0", salt="salt")\nq_window_forgets = '
    )
    right, copied = (
        grade_alone("q_window_forgets", f"{typed}{key.answer}", launcher_for)
        for key in (own, today)
    )
    assert (right.status, right.variant, copied.status) == ("passed", "salt:student0", "failed")
