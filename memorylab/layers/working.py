"""Working memory: the newest turns, made fit to send."""

import json
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import Any

from memorylab.messages import Message, Turn, flatten, rewritten, text_of, user
from memorylab.tokens import message_tokens

# Estimates: what gpt-4o charges at low detail, and the most that it charges otherwise.
SMALL_IMAGE_TOKENS, IMAGE_TOKENS = 85, 1445
NO_RESULT = "No result was recorded for this call."
CUT = " [...] "
_FEWEST_CHARACTERS = 40  # of a shortened text
_MOST_CHARACTERS_A_TOKEN = 8  # only bounds a search; the size is always measured


def size_of(messages: list[Message]) -> int:
    """What the messages add to a request, with an estimate for each image."""
    details = [part["image_url"].get("detail") for m in messages for part in _images(m)]
    images = sum(SMALL_IMAGE_TOKENS if detail == "low" else IMAGE_TOKENS for detail in details)
    return images + sum(map(message_tokens, messages))


def paired(messages: list[Message]) -> list[Message]:
    """The API wants each tool call answered at once, and refuses a result that has no call."""
    sendable: list[Message] = []
    unanswered: dict[str, int] = {}  # a call's id, and the place that is kept for its result
    for message in messages:
        if message["role"] != "tool":
            sendable.append(message)
            for call in message.get("tool_calls", []):
                unanswered[call["id"]] = len(sendable)
                sendable.append({"role": "tool", "tool_call_id": call["id"], "content": NO_RESULT})
        elif message["tool_call_id"] in unanswered:
            sendable[unanswered.pop(message["tool_call_id"])] = message
        else:
            sendable.append(user(f"Result of an earlier tool call: {text_of(message)}"))
    return sendable


def newest_that_fit(turns: list[Turn], budget: int) -> list[Message]:
    """The end of `turns`, in `budget` tokens.

    Tool results give way first, then older turns, and what people said in the newest turn last.
    """
    for start in range(len(turns)):
        messages = flatten(turns[start:])
        if size_of(whole := paired(messages)) <= budget:
            return whole
        if start >= len(turns) - 2 and (fitted := _fitted(messages, budget, _shorter_tools)):
            return fitted
    newest = flatten(turns[-1:])
    spoken = [m for m in newest if m["role"] != "tool" and "tool_calls" not in m]
    # The two ends of a pasted log say little, so it leaves room for a search of its middle.
    share = budget // 3 if size_of(newest) > 2 * budget else budget
    for messages, room in ((newest, share), (spoken, budget), (spoken[-1:], budget)):
        if fitted := _fitted(messages, room, _shorter):
            return fitted
    return []


def _fitted(
    messages: list[Message], budget: int, shorten: Callable[[Message, int], Message]
) -> list[Message]:
    """The messages, with their texts cut to the greatest length that fits. Empty if none does."""

    def cut_to(length: int) -> list[Message]:
        return paired([shorten(message, length) for message in messages])

    lengths = range(_FEWEST_CHARACTERS, budget * _MOST_CHARACTERS_A_TOKEN, 20)
    fitting = bisect_right(lengths, budget, key=lambda length: size_of(cut_to(length)))
    return cut_to(lengths[fitting - 1]) if fitting else []


def _shorter_tools(message: Message, length: int) -> Message:
    if message["role"] == "tool":
        return _shorter(message, length)
    return rewritten(message, str, partial(_shorter_arguments, length=length))


def _shorter(message: Message, length: int) -> Message:
    if isinstance(message["content"], list):
        texts = (part.get("text", "[image]") for part in message["content"])
        message = message | {"content": "\n".join(texts)}
    return rewritten(
        message, partial(_both_ends, length=length), partial(_shorter_arguments, length=length)
    )


def _shorter_arguments(arguments: str, length: int) -> str:
    if len(arguments) <= length:
        return arguments
    return json.dumps({"shortened": _both_ends(arguments, length)}, ensure_ascii=False)


def _both_ends(text: str, length: int) -> str:
    """A result's conclusion, like a reply's question, is often at its end."""
    if len(text) <= length + len(CUT):
        return text
    return text[: length // 2] + CUT + text[-length // 2 :]


def _images(message: Message) -> list[dict[str, Any]]:
    parts = message["content"] if isinstance(message["content"], list) else []
    return [part for part in parts if part["type"] == "image_url"]
