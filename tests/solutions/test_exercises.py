"""The proof that every exercise and question gives."""

import tomllib
from random import Random

import pytest

from autograder.checking.questions import KEYS_FILE
from memorylab import servers
from support.answers import grade_alone, known, source_of
from support.course import COURSE, exercise_called
from support.notebooks import position, solutions

SEEDS = [(0, 1), (20270102,)]  # as in a class, and as a learner replays another seed
IDS = [exercise_id for lesson in COURSE.lessons for exercise_id in lesson.exercise_ids]
CODING = [exercise_id for lesson in COURSE.lessons for exercise_id in lesson.coding_ids]


def answers(exercise_id, kind):
    return getattr(known(exercise_id), kind.lower())


def trials():
    """(id, kind, name), lesson by lesson, so that each lesson's launcher starts once."""
    for exercise_id in IDS:
        yield exercise_id, "stub", ""
        yield exercise_id, "solution", ""
        for kind in ("RIGHT", "WRONG"):
            yield from ((exercise_id, kind, name) for name in answers(exercise_id, kind))
        if exercise_id in COURSE.lesson_of(exercise_id).questions:
            key = tomllib.loads(
                (COURSE.lesson_of(exercise_id).folder / KEYS_FILE).read_text("utf-8")
            )
            yield from ((exercise_id, "mistake", wrong) for wrong in key[exercise_id]["mistakes"])


@pytest.mark.parametrize(("exercise_id", "kind", "name"), list(trials()))
def test_known_answer(exercise_id, kind, name, launcher_for):
    exercise, lesson = exercise_called(exercise_id), COURSE.lesson_of(exercise_id)
    for problem in filter(None, map(servers.missing, exercise.needs)):
        pytest.skip(problem)

    if kind == "stub":
        stub = lesson.master["cells"][position(lesson.master, exercise_id)]["source"]
        verdict = grade_alone(exercise_id, stub, launcher_for)
        assert (verdict.status, verdict.points) == ("not_attempted", 0), verdict.feedback
    elif kind == "mistake":
        verdict = grade_alone(exercise_id, f"{exercise_id} = {name!r}", launcher_for)
        assert (verdict.status, verdict.points) == ("failed", 0)
        assert exercise.hints[0] not in verdict.feedback, "it needs an explanation of its own"
    elif kind == "WRONG":
        answer, cause = answers(exercise_id, kind)[name]
        verdict = grade_alone(exercise_id, source_of(exercise_id, answer), launcher_for)
        assert verdict.status in ("failed", "error"), verdict.feedback
        assert verdict.points < verdict.max_points
        assert cause in verdict.feedback
    else:
        answer = answers(exercise_id, kind)[name] if name else solutions(lesson)[exercise_id]
        for seeds in SEEDS:
            verdict = grade_alone(exercise_id, source_of(exercise_id, answer), launcher_for, seeds)
            assert (verdict.status, verdict.points) == ("passed", exercise.points), verdict.feedback


@pytest.mark.parametrize("exercise_id", CODING)
def test_exercise_is_complete(exercise_id):
    exercise = exercise_called(exercise_id)
    assert exercise.id == exercise_id
    assert len(exercise.hints) >= 2
    assert len(known(exercise_id).right) >= 2
    assert len(known(exercise_id).wrong) >= 2
    cases = exercise.cases(Random(7))
    assert cases == exercise.cases(Random(7)), "a regrade must see the same cases"
    assert cases != exercise.cases(Random(8)), "a hard-coded answer must fail on another seed"
    assert {kind for rule in exercise.rules for kind in rule.on} <= {case.kind for case in cases}


def test_every_exercise_is_in_exactly_one_lesson():
    assert sorted(IDS) == sorted(
        [*CODING, *(q for lesson in COURSE.lessons for q in lesson.questions)]
    )
