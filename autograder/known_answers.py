"""The answers that prove a check. `<lesson>/known_answers/<exercise id>.py` holds three dicts:

RIGHT = {"its design": answer}
WRONG = {"its mistake": (answer, "words that the feedback must contain")}
CLAUSES = {"words of one bullet of the contract": ("its rule's name", "a mistake that breaks it")}

An answer is the source of the answer cell, or an `edit` of the lesson's solution.
"""

import runpy
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import dedent

from autograder.course import Lesson
from autograder.errors import BadInput

Answer = str | Callable[[str], str]


@dataclass(frozen=True)
class KnownAnswers:
    right: dict[str, Answer]
    wrong: dict[str, tuple[Answer, str]]
    clauses: dict[str, tuple[str, str]]


def known_answers(lesson: Lesson, exercise_id: str) -> KnownAnswers:
    path = lesson.folder / "known_answers" / f"{exercise_id}.py"
    found = runpy.run_path(str(path)) if path.exists() else {}
    return KnownAnswers(*(found.get(name, {}) for name in ("RIGHT", "WRONG", "CLAUSES")))


def edit(*old_then_new: str) -> Answer:
    """The solution, with each old text (which must stand in it exactly once) replaced."""

    def apply(source: str) -> str:
        for old, new in zip(old_then_new[::2], old_then_new[1::2], strict=True):
            if source.count(old) != 1:
                raise BadInput(f"{old!r} stands {source.count(old)} times in the solution.")
            source = source.replace(old, new)
        return source

    return apply


def source_of(answer: Answer, solution: str) -> str:
    return answer(solution) if callable(answer) else dedent(answer).strip()
