"""Concept questions: exercises whose answer is a value. Their keys are in a lesson's keys.toml."""

import ast
import math
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Given, Rule
from autograder.manifest import QUESTIONS

KEYS_FILE = "keys.toml"


def read_answer(answer: object) -> object:
    """The driver of every question."""
    if answer is ...:
        raise NotImplementedError
    return answer


def read_questions(folder: Path) -> dict[str, Exercise]:
    path = folder / KEYS_FILE
    keys = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return {question_id: _question(question_id, **key) for question_id, key in keys.items()}


def _question(
    question_id: str,
    *,
    title: str,
    answer: object,
    why: str,
    hint: str,
    mistakes: dict[str, str],
    any_order: bool = False,
) -> Exercise:
    def same(seen: object, expected: object) -> bool:
        return _equal(_tidy(seen, any_order), _tidy(expected, any_order))

    def judge(given: Given, seen: object) -> str | None:
        if same(seen, answer):
            return None
        reasons = (reason for wrong, reason in mistakes.items() if same(seen, wrong))
        return f"You answered {brief(seen)}. {next(reasons, _wrong_kind(seen, answer) or hint)}"

    return Exercise(
        id=question_id,
        name=question_id,
        title=title,
        points=1,
        cases=lambda _: [Case("answer", "", {})],
        drive=read_answer,
        rules=(Rule("your answer", judge),),
        hints=(hint,),
        part=QUESTIONS,
        explanation=why,
    )


def _tidy(value: Any, any_order: bool = False) -> Any:
    """Read `"42"`, `"(B)"` and `(1, 2)` as the learner meant them."""
    if isinstance(value, str):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            value = ast.literal_eval(value.strip()[:1000])
    if isinstance(value, str):
        return value.strip(" ().").casefold()
    if isinstance(value, list | tuple):
        items = [_tidy(item) for item in value]
        return sorted(items, key=str) if any_order else items
    return value


def _equal(seen: Any, expected: Any) -> bool:
    if isinstance(expected, float) and isinstance(seen, int | float):
        return math.isclose(seen, expected, rel_tol=1e-6)
    return bool(seen == expected) and isinstance(seen, bool) == isinstance(expected, bool)


def _wrong_kind(seen: object, answer: object) -> str | None:
    for kind, wording in ((list, "a list"), (int | float, "a number"), (str, "text in quotes")):
        if isinstance(answer, kind) and not isinstance(_tidy(seen), kind):
            return f"The question asks for {wording}."
    return None
