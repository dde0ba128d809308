"""The proof that every exercise and question gives."""

import tomllib
from random import Random

import pytest

from autograder.checking.catalogue import coding_modules, find_exercise
from autograder.checking.questions import KEYS, questions
from memorylab import servers
from memorylab.notebooks.lessons import all_lessons, lesson_of
from support.answers import grade_alone, known, source_of
from support.notebooks import position, solutions

SEEDS = [(0, 1), (20270102,)]  # as in a class, and as a learner replays another seed
IDS = [exercise_id for lesson in all_lessons() for exercise_id in lesson.exercise_ids]


def trials():
    """(id, kind, name), lesson by lesson, so that each lesson's launcher starts once."""
    for exercise_id in IDS:
        yield exercise_id, "stub", ""
        yield exercise_id, "solution", ""
        for kind in ("RIGHT", "WRONG"):
            yield from ((exercise_id, kind, name) for name in known(exercise_id, kind))
        if exercise_id in questions():
            key = tomllib.loads((KEYS / f"{lesson_of(exercise_id).name}.toml").read_text("utf-8"))
            yield from ((exercise_id, "mistake", wrong) for wrong in key[exercise_id]["mistakes"])


@pytest.mark.parametrize(("exercise_id", "kind", "name"), list(trials()))
def test_known_answer(exercise_id, kind, name, launcher_for):
    exercise, lesson = find_exercise(exercise_id), lesson_of(exercise_id)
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
        answer, cause = known(exercise_id, kind)[name]
        verdict = grade_alone(exercise_id, source_of(exercise_id, answer), launcher_for)
        assert verdict.status in ("failed", "error"), verdict.feedback
        assert verdict.points < verdict.max_points
        assert cause in verdict.feedback
    else:
        answer = known(exercise_id, kind)[name] if name else solutions(lesson)[exercise_id]
        for seeds in SEEDS:
            verdict = grade_alone(exercise_id, source_of(exercise_id, answer), launcher_for, seeds)
            assert (verdict.status, verdict.points) == ("passed", exercise.points), verdict.feedback


@pytest.mark.parametrize("exercise_id", [found for found in IDS if found in coding_modules()])
def test_exercise_is_complete(exercise_id):
    exercise = find_exercise(exercise_id)
    assert exercise.id == exercise_id
    assert len(exercise.hints) >= 2
    assert len(known(exercise_id, "RIGHT")) >= 2
    assert len(known(exercise_id, "WRONG")) >= 2
    cases = exercise.cases(Random(7))
    assert cases == exercise.cases(Random(7)), "a regrade must see the same cases"
    assert cases != exercise.cases(Random(8)), "a hard-coded answer must fail on another seed"
    assert {kind for rule in exercise.rules for kind in rule.on} <= {case.kind for case in cases}


def test_every_exercise_is_in_exactly_one_lesson():
    assert sorted(IDS) == sorted([*coding_modules(), *questions()])
