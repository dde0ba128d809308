"""What the buffer and the window share: each sends the newest `max_turns` turns, word for word."""

from collections.abc import Callable
from typing import Any

from autograder.checking.exercise import Finding, Given, rule
from memorylab.messages import Memory, Message, Turn, flatten
from solutions.shared.memories import at_turn, drive_memory, history_in, quote
from solutions.shared.requests import as_request


def drive_verbatim(make: Callable[[], Memory], turns: list[Turn]) -> dict[str, Any]:
    seen = drive_memory(make, turns)
    restored = make()
    for turn in turns:
        restored.add([dict(message) for message in turn])
    return seen | {"restored": as_request(restored.context("Anything else?"))}


def newest(turns: list[Turn], count: int) -> list[Turn]:
    return turns[max(0, len(turns) - count) :]


def wrong_history(given: Given, seen: Any, max_turns: int, last_turn: int | None = None) -> Finding:
    """The first request, up to `last_turn`, that does not hold exactly the newest turns."""
    for number, request in enumerate(seen["requests"][:last_turn], 1):
        earlier = given["turns"][: number - 1]
        due = newest(earlier, max_turns)
        if (history := history_in(request)) != flatten(due):
            message = (
                f"Turn {number}'s request holds {len(history)} of the earlier messages. "
                "It should hold "
                f"{_span(number, len(due))} ({len(flatten(due))} of them). "
                f"{_likely_mistake(history, due, earlier)}"
            )
            return at_turn(given, seen, number, message, unit="messages")
    return None


def _span(number: int, count: int) -> str:
    if count < 2:
        return f"turn {number - 1}" if count else "no earlier turn"
    return f"turns {number - count} to {number - 1}"


def _likely_mistake(history: list[Message], due: list[Turn], earlier: list[Turn]) -> str:
    expected, everything = flatten(due), flatten(earlier)
    if not history:
        return "Does `add` store the turn, and does `context` send what is stored?"
    if stranger := next((message for message in history if message not in everything), None):
        for original in everything:
            if stranger.items() < original.items():
                lost = min(original.keys() - stranger.keys())
                return f"A message has lost its `{lost}`. Keep every key of every message."
        return f"It holds {quote(stranger)}, which is in no finished turn. Only `add` may store."
    if sorted(map(str, history)) == sorted(map(str, expected)):
        return "The right messages are there, in the wrong order. The oldest goes first."
    if twice := next((m for m in history if history.count(m) > everything.count(m)), None):
        return f"It repeats {quote(twice)}. Does `context` store something as well as `add`?"
    if history == everything[: len(history)] and len(history) < len(everything):
        return "It has the oldest messages, and lacks the newest."
    if len(history) > len(expected):
        return "It reaches too far back. Check the size of your slice."
    if missing := next((m for m in expected if history.count(m) < expected.count(m)), None):
        return f"It lacks {quote(missing)}."
    return "Compare the two in the picture."


@rule("add records the whole turn", guard=True)
def add_is_enough(given: Given, seen: Any) -> Finding:
    if seen["restored"] != seen["asked_again"][0]:
        return (
            "A memory that was only given the turns with `add` differs from one that was also "
            "asked for `context`. `add` records the whole turn, question included."
        )
    return None
