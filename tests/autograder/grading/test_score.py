import pytest

from autograder.checking.driving import Outcome
from autograder.checking.exercise import Case, Exercise, rule
from autograder.checking.judging import examine
from autograder.checking.verdict import Verdict
from autograder.grading import score as scoring
from autograder.grading.job import GradedLesson
from autograder.grading.report import Report
from autograder.hooks import Hooks
from support.course import COURSE


def score(verdicts, weights=COURSE.scheme.weights):
    return scoring.score(verdicts, COURSE.scheme.with_weights(weights))


def verdict(part, points, max_points, status="failed"):
    return Verdict(
        id=part, title="", part=part, status=status, points=points, max_points=max_points
    )


def course(concept, practical, capstone):
    return [
        verdict("concept", concept, 40),
        verdict("practical", practical, 35),
        verdict("capstone", capstone, 25),
    ]


@pytest.mark.parametrize(
    ("points", "total", "passed"),
    [
        ((30, 29, 20), 79, False),
        ((30, 29.99, 20), 79.99, False),
        ((30, 30, 20), 80, True),
        ((40, 20, 20), 80, False),
        ((40, 20.99, 25), 85.99, False),
        ((34, 21, 25), 80, True),
    ],
)
def test_a_pass_needs_80_and_21_practical_points(points, total, passed):
    result = score(course(*points))
    assert (result.total, result.passed) == (total, passed)


def test_the_parts_that_are_present_scale_up():
    assert score([verdict("concept", 3, 3), verdict("practical", 4, 8)]).total == 76.67


def test_an_instructor_may_set_other_weights():
    assert score(course(0, 35, 0), {"concept": 0, "practical": 3, "capstone": 1}).total == 75


def test_what_was_not_graded_is_left_out_and_named():
    verdicts = [verdict("capstone", 3, 3, "passed"), verdict("practical", 0, 4, "not_graded")]
    report = Report([GradedLesson(COURSE.lesson("08"), verdicts, [], {})])
    assert report.headline == "100 of 100, a pass (not graded, and left out: practical)"


@pytest.mark.parametrize("parts", [["practical"], ["capstone"], ["practical", "capstone"]])
def test_the_questions_alone_earn_no_pass(parts):
    verdicts = [
        verdict("concept", 3, 3, "passed"),
        *(verdict(p, 0, 4, "not_graded") for p in parts),
    ]
    assert (score(verdicts).total, score(verdicts).passed) == (100, False)


@pytest.mark.parametrize(("at_stake", "passed"), [(1, True), (9, False)])
def test_an_answer_that_makes_a_rule_raise_cannot_pass_by_being_left_out(at_stake, passed):
    rules = (rule("it holds")(lambda given, seen: seen["absent"]),)
    odd = Exercise("odd", "odd", "", at_stake, lambda _: [Case("", "", {})], lambda: 0, rules, ())
    left_out = examine(odd, lambda givens: [Outcome(kind="returned", seen={})], [0], Hooks())
    verdicts = [verdict("practical", 9, 9, "passed"), left_out]
    report = Report([GradedLesson(COURSE.lesson("08"), verdicts, [], {})])
    assert (left_out.status, report.score.passed) == ("not_graded", passed)
    assert ("A pass depends on" in report.as_text()) != passed


def test_the_report_names_the_lesson_with_most_to_gain():
    lessons = [
        GradedLesson(COURSE.lesson(number), [verdict("practical", points, 8)], [], {})
        for number, points in (("01", 7), ("02", 1), ("03", 4))
    ]
    assert Report(lessons).advice == [
        "A pass needs 80. It also needs 60 from the practical exercises.",
        "Lesson to revisit: 02 Buffer memory.",
    ]
