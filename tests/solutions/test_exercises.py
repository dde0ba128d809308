"""The proof that every coding exercise gives. SEEDS=100 tries the right answers on more seeds."""

import os
import re
from random import Random
from typing import Any

import pytest

from autograder.checking.traces import declared_shape
from autograder.language import PSEUDO, using_language
from memorylab import servers
from support.answers import grade_alone, known, source_of
from support.course import COURSE, exercise_called
from support.notebooks import position, solutions
from support.pseudo import unmarked, untranslated

# As in a class, and as a learner replays another seed.
SEEDS = [(0, 1), *((20270102 + n,) for n in range(int(os.environ.get("SEEDS", "1"))))]
IDS = [e for lesson in COURSE.lessons for e in lesson.exercise_ids if e in lesson.coding_ids]


def trials():
    """(id, kind, name), lesson by lesson, so that each lesson's launcher starts once."""
    for exercise_id in IDS:
        yield exercise_id, "stub", ""
        yield exercise_id, "solution", ""
        yield from ((exercise_id, "RIGHT", name) for name in known(exercise_id).right)
        yield from ((exercise_id, "WRONG", name) for name in known(exercise_id).wrong)


@pytest.mark.parametrize(("exercise_id", "kind", "name"), list(trials()))
def test_known_answer(exercise_id, kind, name, launcher_for):
    exercise, lesson = exercise_called(exercise_id), COURSE.lesson_of(exercise_id)
    for problem in filter(None, map(servers.missing, exercise.needs)):
        pytest.skip(problem)

    if kind == "stub":
        stub = lesson.master["cells"][position(lesson.master, exercise_id)]["source"]
        verdict = grade_alone(exercise_id, stub, launcher_for)
        assert (verdict.status, verdict.points) == ("not_attempted", 0), verdict.feedback
    elif kind == "WRONG":
        answers = known(exercise_id)
        answer, cause = answers.wrong[name]
        with using_language(PSEUDO):  # which also shows that no rule depends on its wording
            verdict = grade_alone(exercise_id, source_of(exercise_id, answer), launcher_for)
        feedback = unmarked(verdict.feedback)
        assert verdict.status in ("failed", "error"), feedback
        assert verdict.points < verdict.max_points
        assert cause in feedback
        broken = {unmarked(rule.name) for rule in verdict.rules if not rule.held}
        assert {rule for rule, mistake in answers.clauses.values() if mistake == name} <= broken
        assert untranslated(verdict.feedback) == [], verdict.feedback
    else:
        answer = known(exercise_id).right[name] if name else solutions(lesson)[exercise_id]
        for seeds in SEEDS:
            verdict = grade_alone(exercise_id, source_of(exercise_id, answer), launcher_for, seeds)
            assert (verdict.status, verdict.points) == ("passed", exercise.points), verdict.feedback


@pytest.mark.parametrize("exercise_id", IDS)
def test_exercise_is_complete(exercise_id):
    exercise = exercise_called(exercise_id)
    assert exercise.id == exercise_id
    assert len(exercise.hints) >= 2
    assert len(known(exercise_id).right) >= 2
    assert len(known(exercise_id).wrong) >= 2
    assert len({rule.id for rule in exercise.rules}) == len(exercise.rules)
    cases = exercise.cases(Random(7))
    assert cases == exercise.cases(Random(7)), "a regrade must see the same cases"
    assert cases != exercise.cases(Random(8)), "a hard-coded answer must fail on another seed"
    assert {kind for rule in exercise.rules for kind in rule.on} <= {case.kind for case in cases}
    assert declared_shape(exercise) not in (Any, dict[str, Any]), "annotate what `drive` returns"


def contract(exercise_id):
    """The text from the exercise's heading down to its answer cell."""
    master = COURSE.lesson_of(exercise_id).master
    above = master["cells"][: position(master, exercise_id)]
    text = "\n\n".join(cell["source"] for cell in above if cell["cell_type"] == "markdown")
    return re.split(r"^#{2,} ", text, flags=re.MULTILINE)[-1]


@pytest.mark.parametrize("exercise_id", IDS)
def test_each_clause_has_a_rule_and_a_wrong_answer(exercise_id):
    text, answers = contract(exercise_id), known(exercise_id)
    bullets = re.findall(r"^ *(?:-|\d+\.) (.*)", text, flags=re.MULTILINE)
    assert answers.clauses
    assert [b for b in bullets if not any(words in b for words in answers.clauses)] == []
    for words, (rule, mistake) in answers.clauses.items():
        assert words in text
        assert rule in {rule.name for rule in exercise_called(exercise_id).rules}
        assert mistake in answers.wrong
    mistakes = [mistake for _, mistake in answers.clauses.values()]
    assert len(set(mistakes)) == len(mistakes), "each clause needs a wrong answer of its own"


def test_every_check_and_question_is_in_exactly_one_lesson():
    for lesson in COURSE.lessons:
        assert sorted(lesson.exercise_ids) == sorted([*lesson.coding_ids, *lesson.questions])
    everything = [found for lesson in COURSE.lessons for found in lesson.exercise_ids]
    assert len(set(everything)) == len(everything)
