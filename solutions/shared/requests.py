"""Drivers' helpers for answers that return messages, and for memories."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from autograder.checking.driving import WrongResult, brief, describe, snapshot
from autograder.language import _
from memorylab.messages import Memory, Message, Turn, is_plain
from memorylab.tokens import count_tokens
from memorylab.trace import Request, record

# What Python says when code takes a key of a message, or a whole turn, for a message.
_KEY_FOR_MESSAGE = re.compile(
    r"string indices must be|'str' object has no attribute 'get'|concatenate list \(not \"dict\"\)"
)
_TURN_FOR_MESSAGE = re.compile(
    r"(list|tuple) indices must be .*, not str|'(list|tuple)' object has no attribute 'get'"
)


def as_messages(value: Any, who: str) -> list[Message]:
    """A snapshot of a list of chat messages. Anything else is a wrong result, named as `who`'s."""
    if not isinstance(value, list):
        shown = brief(value)
        fault = _(t"`{who}` returned {shown}, not a list of messages.")
        raise WrongResult(f"{fault} {_('Is a `return` missing?')}" if value is None else fault)
    return each_message(value, who)


def each_message(items: list[Any], who: str) -> list[Message]:
    """`as_messages`, for a list that `who` need not have returned."""
    for item in items:
        if not isinstance(item, dict) or not isinstance(item.get("role"), str):
            shown = brief(item)
            fault = _(t"The list from `{who}` holds {shown}, which is not a message.")
            raise WrongResult(f"{fault} {_not_a_message(item)}")
    return [dict(item) if is_plain(item) else _sendable(item, who) for item in items]


def _not_a_message(item: object) -> str:
    if isinstance(item, list | tuple):
        return _appended_a_turn()
    if isinstance(item, str) and item in ("role", "content"):
        return _extended_too_far()
    return _("Each message is a dict with a role and a content.")


def _appended_a_turn() -> str:
    return _("A whole turn stands in place of a message. Add it with `extend`, not `append`.")


def _extended_too_far() -> str:
    return _(
        "A message was used as if it were a list, and a loop over a dict gives its keys. "
        "Did you write `extend` or `+=` in place of `append`? "
        "`append` adds a turn or a message as one item; `extend` takes it apart."
    )


def _sendable(item: Message, who: str) -> Message:
    message: Message = snapshot(item)
    try:
        count_tokens([message])
    except TypeError, AttributeError, KeyError:
        shown = brief(message)
        raise WrongResult(
            _(t"The list from `{who}` holds a message that cannot be sent: {shown}.")
        ) from None
    return message


@contextmanager
def explaining_append_and_extend() -> Iterator[None]:
    """Names the cause when a mix-up of the two makes an answer raise before it returns."""
    try:
        yield
    except (TypeError, AttributeError) as raised:
        error = describe(raised)
        if _KEY_FOR_MESSAGE.search(error):
            likely = _extended_too_far()
        elif _TURN_FOR_MESSAGE.search(error):
            likely = _appended_a_turn()
        else:
            raise
        raise WrongResult(f"{_(t'Your code raised {error}.')} {likely}") from None


def as_request(value: Any) -> Request:
    return as_messages(value, "context")


def play(memory: Memory, turns: list[Turn]) -> list[Request]:
    """The request for each turn of a conversation."""
    return record(memory, turns, as_request)
