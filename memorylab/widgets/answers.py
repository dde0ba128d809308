"""Runs the learner's answer for a picture, and notes whose code the picture shows."""

import inspect
import linecache
import traceback
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, Literal

from autograder.language import _
from memorylab.course_versions import (
    HOMES,
    NeedsAnswer,
    course_version,
    in_notebook,
    working_version,
)
from memorylab.errors import Unavailable
from memorylab.widgets.limits import PastLimit, within_limits
from memorylab.widgets.style import shorten

SECONDS = 8  # of processor time, for one run of an answer


class AnswerFailed(Exception):
    """Its text is for the learner."""


class AnswerStopped(AnswerFailed):
    """It would be as slow again, so it is not tried again."""


@dataclass
class Credits:
    """Whose code one picture shows."""

    whose: dict[str, Literal["learner", "course", "unwritten"]] = field(default_factory=dict)
    tried: dict[str, Any] = field(default_factory=dict)  # the notebook's definitions, as they were

    def captions(self) -> list[str]:
        def names(*kinds: str) -> str:
            return ", ".join(name for name, whose in self.whose.items() if whose in kinds)

        captions = []
        if yours := names("learner"):
            captions.append(_(t"Drawn with your {yours}."))
        if ours := names("course", "unwritten"):
            captions.append(_(t"Drawn with the course's {ours}."))
        if unwritten := names("unwritten"):
            captions.append(_(t"Write your own {unwritten}, then run this cell again."))
        return captions

    def changed(self) -> list[str]:
        return [name for name, then in self.tried.items() if in_notebook(name) is not then]


current_credits: ContextVar[Credits | None] = ContextVar("credits", default=None)


def _credits() -> Credits:
    return current_credits.get() or Credits()


def is_the_courses(answer: Any) -> bool:
    return str(getattr(answer, "__module__", "")).startswith("memorylab.")


def credit_course(*definitions: Any) -> None:
    """For code that a lesson's cell ran itself: note those that are the course's answers."""
    for definition in definitions:
        if is_the_courses(definition) and definition.__name__ in HOMES:
            _credits().whose[definition.__name__] = "course"


def yours_or_ours[Result](
    answer: Any, attempt: Callable[[Any], Result], name: str = "", seconds: float | None = None
) -> Result:
    """Run `attempt` on the learner's answer or, while that is unwritten, on the course's.

    `name` is the exercise's, by default the answer's own. With no answer, the course's runs.
    An answer that fails raises AnswerFailed: the course's never stands in for it.
    """
    answer = answer or working_version(name)
    name = name or getattr(answer, "__name__", type(answer).__name__)
    try:
        result = run_answer(answer, lambda: attempt(answer), seconds)
        _credits().whose[name] = "course" if is_the_courses(answer) else "learner"
    except NotImplementedError:
        try:
            result = attempt(course_version(name))
        except NotImplementedError:  # in another of their answers, which the course's is given
            raise NeedsAnswer(name) from None
        _credits().whose[name] = "unwritten"
    return result


def run_answer[Result](
    answer: Any, action: Callable[[], Result], seconds: float | None = None
) -> Result:
    """Run an action that uses the answer. Whatever goes wrong is told in the learner's terms."""
    if is_the_courses(answer):
        return action()
    _note_definitions(answer, _credits().tried)
    name = getattr(answer, "__name__", type(answer).__name__)
    try:
        return within_limits(action, seconds or SECONDS)
    except NotImplementedError, Unavailable, AnswerFailed:
        raise
    except PastLimit:
        stopped = _(
            t"Your `{name}` took too much time or memory, so it was stopped. "
            t"Does every loop end? Correct it, then run this cell again."
        )
    except (Exception, SystemExit) as error:
        raise AnswerFailed(_described(error, answer, name)) from None
    raise AnswerStopped(stopped)  # out here, where nothing holds on to the memory that it filled


def _described(error: BaseException, answer: Any, name: str) -> str:
    problem = shorten(f"{type(error).__name__}: {error}", 300)
    theirs = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == getattr(answer, "__module__", None)
    ]
    if not theirs:
        return _(t"The picture could not use your `{name}`, or what it returned. {problem}")
    code, number = theirs[-1]
    name, line = code.co_qualname, linecache.getline(code.co_filename, number).strip()
    return _(t"Your `{name}` raised an error in the line `{line}`. {problem}")


def _note_definitions(answer: Any, found: dict[str, Any]) -> None:
    """The answer, and each function or class of the notebook that it names."""
    name = getattr(answer, "__name__", "")
    if name in found or in_notebook(name) is not answer or answer.__module__ != "__main__":
        return
    found[name] = answer
    for member in vars(answer).values() if inspect.isclass(answer) else [answer]:
        if inspect.isfunction(member):
            for used in map(in_notebook, _names_in(member.__code__)):
                if inspect.isfunction(used) or inspect.isclass(used):
                    _note_definitions(used, found)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
