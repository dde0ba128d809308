"""Ready-made `summarize` functions on the practice model: a sound one, and some that misbehave."""

from collections.abc import Callable
from functools import cache
from itertools import cycle

from autograder.language import _
from memorylab.course_versions import working_version
from memorylab.messages import Message
from memorylab.model.client import practice_client

Summarize = Callable[[str, list[Message]], str]

_client = cache(practice_client)
_fails = cycle([True, False])


def practice_summarize(summary: str, messages: list[Message]) -> str:
    """The course's own prompt on the practice model: free and instant, so fit for a slider."""
    return str(working_version("write_summary")(_client(), summary, messages))


def _verbose(summary: str, messages: list[Message]) -> str:
    return f"{summary}\n{working_version('transcript')(messages)}".strip()


def _flaky(summary: str, messages: list[Message]) -> str:
    if next(_fails):
        raise TimeoutError("The model did not answer.")
    return practice_summarize(summary, messages)


BEHAVIOURS: dict[str, Summarize] = {
    "works": practice_summarize,
    "repeats everything": _verbose,
    "fails every other time": _flaky,
    "returns nothing": lambda summary, messages: "",
}


def labelled_behaviours() -> list[tuple[str, Summarize]]:
    """The same, as the options of a menu."""
    labels = _("works"), _("repeats everything"), _("fails every other time"), _("returns nothing")
    return list(zip(labels, BEHAVIOURS.values(), strict=True))
