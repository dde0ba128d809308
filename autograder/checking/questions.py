"""Concept questions: exercises whose answer is a value, and whose numbers depend on a variant.

A lesson's questions.py words each question from its numbers. Its keys.py has a function of the same
name and arguments, which gives the `Key`. A class's package leaves that file out.
"""

import ast
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase
from typing import Any, TypedDict

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Given, Rule
from autograder.checking.verdict import Verdict, readable
from autograder.language import _
from autograder.manifest import QUESTIONS
from autograder.mode import mode

Numbers = dict[str, Any]


@dataclass(frozen=True)
class Key:
    answer: Any
    why: str
    mistakes: list[tuple[Any, str]]  # each likely wrong answer, with what is wrong with it
    any_order: bool = False

    def same(self, seen: object, expected: object) -> bool:
        return _equal(_tidy(seen, self.any_order), _tidy(expected, self.any_order))


@dataclass(frozen=True)
class Question:
    id: str
    title: str
    hint: str
    today: Numbers  # those that the lesson prints
    draw: Callable[[Random], Numbers]
    wording: Callable[..., str]  # Markdown

    def numbers(self, variant: str | None) -> Numbers:
        return self.today if variant is None else self.draw(Random(ascii((variant, self.id))))

    def worded_for(self, variant: str | None) -> str:
        return self.wording(**self.numbers(variant))


def question(
    *, title: str, hint: str, today: Numbers, draw: Callable[[Random], Numbers]
) -> Callable[[Callable[..., str]], Question]:
    """Make a question of a function that words it. The function's name is the question's id."""
    return lambda wording: Question(wording.__name__, title, hint, today, draw, wording)


def shuffled[T](random: Random, items: Iterable[T]) -> list[T]:
    pool = list(items)
    return random.sample(pool, len(pool))


def options(order: list[int], texts: list[str]) -> str:
    """The options of a multiple-choice question, lettered in this order."""
    return "\n".join(f"- **{ascii_lowercase[n]}.** {texts[index]}" for n, index in enumerate(order))


def choice_key(order: list[int], *, right: int, reasons: list[str]) -> Key:
    """`right` and `reasons` follow the options as they are written, not as they are ordered."""
    letters = dict(zip(order, ascii_lowercase, strict=False))
    mistakes = [(letter, reasons[index]) for index, letter in letters.items() if index != right]
    return Key(letters[right], reasons[right], mistakes)


class Answered(TypedDict):
    answer: Any
    variant: str | None


def read_answer(answer: object) -> Answered:
    """The driver of every question."""
    if answer is ...:
        raise NotImplementedError
    return {"answer": answer, "variant": mode.variant}


def as_exercise(asked: Question, make_key: Callable[..., Key] | None) -> Exercise:
    """With no key, an answer is only noted as given."""

    def key_for(seen: Answered) -> Key | None:
        return make_key(**asked.numbers(seen["variant"])) if make_key else None

    def judge(given: Given, seen: Answered) -> str | None:
        key, answer = key_for(seen), seen["answer"]
        if key is None or key.same(answer, key.answer):
            return None
        reasons = (reason for wrong, reason in key.mistakes if key.same(answer, wrong))
        value, reason = brief(answer), next(reasons, _wrong_kind(answer, key) or _(asked.hint))
        return _(t"You answered {value}. {reason}")

    def conclude(verdict: Verdict, seen: Answered) -> None:
        verdict.variant = seen["variant"] and readable(seen["variant"])
        if (key := key_for(seen)) is None:
            verdict.status, verdict.points, verdict.rules = "not_graded", 0, []
            verdict.message = _("Answered. The verdict comes with your class's feedback.")
        elif verdict.status == "passed":
            verdict.message = key.why

    return Exercise(
        id=asked.id,
        name=asked.id,
        title=asked.title,
        points=1,
        cases=lambda random: [Case("answer", "", {})],
        drive=read_answer,
        rules=(Rule("your answer", judge),),
        hints=(asked.hint,),
        part=QUESTIONS,
        conclude=conclude,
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
        return sorted(items, key=_sort_key) if any_order else items
    return value


def _sort_key(item: object) -> tuple[bool, Any]:
    return (False, item) if isinstance(item, int | float) else (True, str(item))


def _equal(seen: Any, expected: Any) -> bool:
    if isinstance(expected, float) and isinstance(seen, int | float):
        return math.isclose(seen, expected, rel_tol=1e-6)
    return bool(seen == expected) and isinstance(seen, bool) == isinstance(expected, bool)


def _wrong_kind(seen: object, key: Key) -> str | None:
    for kind, sentence in (
        (list, _("The question asks for a list.")),
        (int | float, _("The question asks for a number.")),
        (str, _("The question asks for text in quotes.")),
    ):
        if isinstance(key.answer, kind) and not isinstance(_tidy(seen), kind):
            return sentence
    return None
