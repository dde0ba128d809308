"""Drivers' helpers for answers that return messages, and for memories."""

from typing import Any

from autograder.checking.driving import WrongResult, brief, snapshot
from memorylab.messages import Memory, Message, Turn, is_plain
from memorylab.tokens import count_tokens
from memorylab.trace import Request, record


def as_messages(value: Any, who: str, verb: str = "returned") -> list[Message]:
    """A snapshot of a list of chat messages. Anything else is a wrong result, named as `who`'s."""
    if not isinstance(value, list):
        likely = " Is a `return` missing?" if value is None else ""
        raise WrongResult(f"`{who}` {verb} {brief(value)}, not a list of messages.{likely}")
    for item in value:
        if not isinstance(item, dict) or not isinstance(item.get("role"), str):
            likely = "Each message is a dict with a role and a content."
            if isinstance(item, list | tuple):
                likely = (
                    "That looks like a whole turn: add its messages with `extend`, not `append`."
                )
            raise WrongResult(f"`{who}` {verb} a list that holds {brief(item)}. {likely}")
    return [dict(item) if is_plain(item) else _sendable(item, f"`{who}` {verb}") for item in value]


def _sendable(item: Message, source: str) -> Message:
    message: Message = snapshot(item)
    try:
        count_tokens([message])
    except TypeError, AttributeError, KeyError:
        raise WrongResult(f"{source} a message that cannot be sent: {brief(message)}.") from None
    return message


def as_request(value: Any) -> Request:
    return as_messages(value, "context")


def play(memory: Memory, turns: list[Turn]) -> list[Request]:
    """The request for each turn of a conversation."""
    return record(memory, turns, as_request)
