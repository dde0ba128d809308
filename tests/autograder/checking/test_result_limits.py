"""No value that an answer returns stops or stalls the grader. It costs that exercise alone."""

import json
import re
import sys

import pytest
from click.testing import CliRunner

from autograder.checking import result_limits
from autograder.checking.driving import Outcome
from autograder.checking.exercise import Case, Exercise, Failure, rule
from autograder.checking.judging import examine
from autograder.cli import main
from autograder.hooks import Hooks
from support.answers import grade_alone
from support.course import COURSE
from support.notebooks import save, solutions, solved

LESSON = COURSE.lesson("03")
SOLUTION = solutions(LESSON)["window_memory"]


def test_a_text_that_the_tokeniser_cannot_take_fails_its_exercise(tmp_path):
    answer = 'big = [" " * 1_100_000]\n' + SOLUTION.replace(
        "user(question)", "user(big.pop() if big else question)"
    )
    path = save(solved(LESSON, window_memory=answer), tmp_path / "work.ipynb")
    result = CliRunner().invoke(main, ["grade", str(path), "--json"], catch_exceptions=False)
    found = json.loads(result.stdout)["exercises"]
    assert [name for name in found if found[name]["status"] != "passed"] == ["window_memory"]
    assert "1,100,000 characters; the limit is 100,000" in found["window_memory"]["feedback"]


VALUES = {
    "[[[0] * 10**4] * 10**4] * 10**4": "more than 1,000,000 values",
    "['x' * 90_000] * 10**5": "characters in all",
    "{'k' * 200_000: 1}": "a text of 200,000 characters",
    "reduce(lambda inner, _: [inner], range(10**5), [])": "50 levels deep",
    "(lambda own: own.append(own) or own)([])": "50 levels deep",
    "float('nan')": "the number nan",
    "-float('inf')": "the number -inf",
    "1e308": "the number 1e+308",
    "1 << 10**7": "more than 100 digits",
    "'half \\ud83d'": "lone surrogate",
}


@pytest.mark.parametrize("value", VALUES)
def test_an_awkward_value_fails_with_its_reason(value, launcher_for):
    answer = f"from functools import reduce\nodd = {value}\n" + SOLUTION.replace(
        "user(question)", "user(question) | {'name': odd}"
    )
    verdict = grade_alone("window_memory", answer, launcher_for)
    assert (verdict.status, verdict.points) == ("failed", 0)
    assert VALUES[value] in verdict.feedback
    assert verdict.model_dump_json()


def test_an_error_that_cannot_be_printed_is_still_named(launcher_for):
    answer = "def split_turns(messages): raise ValueError(1 << 10**6)"
    assert "raised ValueError" in grade_alone("split_turns", answer, launcher_for).feedback


def judged(seen, judge=lambda seen: None, given=""):
    """The verdict on a trace, as it might come from a process that skipped its own checks."""
    rules = (rule("it holds")(lambda given, seen: judge(seen)),)
    cases = [Case("any", "", {"text": given})]
    exercise = Exercise("e", "e", "", 1, lambda random: cases, lambda answer: None, rules, ())
    return examine(exercise, lambda givens: [Outcome(kind="returned", seen=seen)], [0], Hooks())


def test_the_grader_holds_the_limits_itself():
    assert judged("x" * result_limits.MAX_TEXT).status == "passed"
    assert judged("x" * (result_limits.MAX_TEXT + 1)).status == "failed"
    assert judged([float("nan")]).status == "failed"


def test_half_a_character_may_come_back_if_the_case_gave_it():
    assert judged("\ud83d", given="\ud83d").status == "passed"


def test_a_panic_in_a_library_fails_the_exercise():
    def panic(seen):
        raise type("PanicException", (BaseException,), {})("stack overflow")

    verdict = judged("text", panic)
    assert (verdict.status, "stack overflow" in verdict.feedback) == ("failed", True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no timer of processor time")
@pytest.mark.parametrize("slow", ["rule", "picture"])
def test_a_text_that_is_slow_to_judge_fails_the_exercise(slow, monkeypatch):
    def backtrack(seen):
        return str(re.fullmatch("(a+)+b", seen))

    monkeypatch.setattr(result_limits, "JUDGING_SECONDS", 0.1)
    judge = backtrack if slow == "rule" else lambda seen: Failure("", lambda: backtrack(seen))
    verdict = judged("a" * 100, judge)
    assert (verdict.status, "too long to check" in verdict.feedback) == ("failed", True)
