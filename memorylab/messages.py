"""OpenAI chat messages as plain dicts, and the interface that every memory shares."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, Protocol

Message = dict[str, Any]
Turn = list[Message]


class Memory(Protocol):
    def add(self, turn: Turn) -> None:
        """Record a finished turn."""

    def context(self, question: str) -> list[Message]:
        """A new list: the request to send, instructions first, this question last."""


def system(text: str) -> Message:
    return {"role": "system", "content": text}


def user(text: str) -> Message:
    return {"role": "user", "content": text}


def assistant(text: str) -> Message:
    return {"role": "assistant", "content": text}


def is_instruction(message: Message) -> bool:
    return message["role"] in ("system", "developer")


def flatten(turns: Iterable[Turn]) -> list[Message]:
    return [message for turn in turns for message in turn]


def is_plain(message: Message) -> bool:
    """Whether it is only a role and a text, as most are. Hot loops take a short cut for those."""
    return len(message) == 2 and type(message.get("content")) is str


def text_parts(message: Message) -> list[str]:
    """The texts in a message's content, which may be a string, a list of parts or None."""
    content = message.get("content")
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in content or [] if part.get("type") == "text"]


def text_of(message: Message) -> str:
    """Everything readable in a message, with each tool call written as `name(arguments)`."""
    if is_plain(message):
        return str(message["content"])
    calls = (call["function"] for call in message.get("tool_calls") or [])
    return "\n".join(text_parts(message) + [f"{f['name']}({f['arguments']})" for f in calls])


def rewritten(
    message: Message, change_text: Callable[[str], str], change_arguments: Callable[[str], str]
) -> Message:
    """A copy of a message, with each text and the arguments of each tool call changed."""
    new = deepcopy(message)
    if isinstance(content := new.get("content"), str):
        new["content"] = change_text(content)
    else:
        for part in content or []:
            if part["type"] == "text":
                part["text"] = change_text(part["text"])
    for call in new.get("tool_calls") or []:
        call["function"]["arguments"] = change_arguments(call["function"]["arguments"])
    return new
