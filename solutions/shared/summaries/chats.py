"""Chats whose messages are numbered, so that a check can follow each one wherever it goes."""

import re
from functools import lru_cache
from random import Random

from memorylab.messages import Message, Turn, assistant, text_of, user
from memorylab.tokens import message_tokens

PROMPT = "You are the support bot of Senja Coffee. Answer briefly, in the customer's language."

_ASKED = (
    "How fine should I grind for a V60?",
    "Is the Toraja a dark roast?",
    "Apakah Kintamani cocok untuk kopi susu?",
    "Could you check where my parcel is?",
    "How long do the beans stay fresh once opened?",
)
_REPLIED = (
    "Start at medium fine, and adjust by taste.",
    "It is roasted on the morning that it leaves us.",
    "Keep the bag closed, away from heat and light.",
    "Banyak pelanggan kami menyukainya.",
    "A 250 g bag makes about sixteen cups.",
)
_NUMBER = re.compile(r"\[(\d{1,4})\.(\d{1,4})\]")

Place = tuple[int, int]  # a message's turn and its position in that turn, both from 1


def chat(random: Random, turns: int, *, plain: bool = False) -> list[Turn]:
    """Turns of 30 to 80 tokens, some with a tool call; if `plain`, all of about 35."""
    return [
        _turn(random, number, 1 if plain else random.randint(1, 3), not plain and number % 4 == 2)
        for number in range(1, turns + 1)
    ]


def _turn(random: Random, number: int, sentences: int, with_tool: bool) -> Turn:
    turn = [user(f"[{number}.1] {random.choice(_ASKED)}")]
    if with_tool:
        call_id = f"call_{number}"
        arguments = f'{{"order": "[{number}.2] SC-{random.randint(10_000, 99_999)}"}}'
        function = {"name": "track_order", "arguments": arguments}
        call = {"id": call_id, "type": "function", "function": function}
        turn.append({"role": "assistant", "content": None, "tool_calls": [call]})
        turn.append({"role": "tool", "tool_call_id": call_id, "content": f"[{number}.3] shipped"})
    reply = " ".join(random.sample(_REPLIED, 1 if with_tool else sentences))
    return [*turn, assistant(f"[{number}.{len(turn) + 1}] {reply}")]


def padded(message: Message, tokens: int) -> Message:
    """The message, lengthened to exactly this many tokens."""
    return message | {"content": message["content"] + " ok" * (tokens - message_tokens(message))}


def place_of(message: Message) -> Place | None:
    """Where in the chat a message comes from; None for a prompt, a summary or a last question."""
    if message.get("tool_calls"):
        return _place(text_of(message).partition('": "')[2])
    content = message.get("content")
    return _place(content if isinstance(content, str) else text_of(message))


@lru_cache(maxsize=4096)
def _place(text: str) -> Place | None:
    found = _NUMBER.match(text)
    return (int(found[1]), int(found[2])) if found else None


def places_in(messages: list[Message]) -> list[Place]:
    return [place for place in map(place_of, messages) if place]


def size(turn: Turn) -> int:
    return sum(map(message_tokens, turn))


def turn_numbers(messages: list[Message]) -> str:
    """The turns that these messages come from, as feedback gives them: [2, 5], [3, 4, ..., 9]."""
    numbers = list(dict.fromkeys(turn for turn, _position in places_in(messages)))
    if len(numbers) > 4 and numbers == list(range(numbers[0], numbers[-1] + 1)):
        return f"[{numbers[0]}, {numbers[1]}, ..., {numbers[-1]}]"
    return str(numbers)
