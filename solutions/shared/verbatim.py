"""What the buffer and the window share: each sends the newest `max_turns` turns, word for word."""

from collections.abc import Callable
from typing import Any

from autograder.checking.exercise import Finding, Given, rule
from autograder.language import _, ngettext
from memorylab.messages import Memory, Message, Turn, flatten
from memorylab.trace import Request
from solutions.shared.differences import difference, quote
from solutions.shared.memories import (
    LAST_QUESTION,
    Chat,
    LongChat,
    Requests,
    at_turn,
    drive_case,
    drive_memory,
    history_in,
)
from solutions.shared.memory_steps import Steps
from solutions.shared.requests import as_request


class VerbatimChat(Chat):
    restored: Request  # from a memory that got the same turns, and no questions


def drive(answer: Any, **given: Any) -> VerbatimChat | LongChat | Steps:
    return drive_case(answer, given, drive_verbatim)


def drive_verbatim(make: Callable[[], Memory], turns: list[Turn]) -> VerbatimChat:
    seen = drive_memory(make, turns)
    restored = make()
    for turn in turns:
        restored.add([dict(message) for message in turn])
    return {**seen, "restored": as_request(restored.context(LAST_QUESTION))}


def newest(turns: list[Turn], count: int) -> list[Turn]:
    return turns[max(0, len(turns) - count) :]


def wrong_history(
    given: Given, seen: Requests, max_turns: int, last_turn: int | None = None
) -> Finding:
    """The first request, up to `last_turn`, that does not hold exactly the newest turns."""
    for number, request in enumerate(seen["requests"][:last_turn], 1):
        earlier = given["turns"][: number - 1]
        due = newest(earlier, max_turns)
        if (history := history_in(request)) != flatten(due):
            held = len(history)
            fault = _(t"Turn {number}'s request holds {held} of the earlier messages.")
            message = (
                f"{fault} {_should_hold(number, due)} {_likely_mistake(history, due, earlier)}"
            )
            return at_turn(given, seen, number, message, unit="messages")
    return None


def _should_hold(number: int, due: list[Turn]) -> str:
    if not due:
        return _("It should hold no earlier turn.")
    first, last, count = number - len(due), number - 1, len(flatten(due))
    return ngettext(
        t"It should hold turn {last} ({count} of them).",
        t"It should hold turns {first} to {last} ({count} of them).",
        len(due),
    )


def _likely_mistake(history: list[Message], due: list[Turn], earlier: list[Turn]) -> str:
    expected, everything = flatten(due), flatten(earlier)
    if not history:
        return _("Does `add` store the turn, and does `context` send what is stored?")
    if stranger := next((message for message in history if message not in everything), None):
        if len(history) == len(expected):
            return difference(history, expected)
        shown = quote(stranger)
        return _(t"It holds {shown}, which is in no finished turn. Only `add` may store.")
    if twice := next((m for m in history if history.count(m) > everything.count(m)), None):
        shown = quote(twice)
        return _(t"It repeats {shown}. Does `context` store something as well as `add`?")
    if history == everything[: len(history)] and len(history) < len(everything):
        return _("It has the oldest messages, and lacks the newest.")
    if len(history) > len(expected):
        return _("It reaches too far back. Check the size of your slice.")
    if missing := next((m for m in expected if m not in history), None):
        shown = quote(missing)
        return _(t"It lacks {shown}.")
    return difference(history, expected)


@rule("add records the whole turn", guard=True)
def add_is_enough(given: Given, seen: Any) -> Finding:
    if "turns" in given and seen["restored"] != seen["asked_again"][0]:
        return _(
            "A memory that was only given the turns with `add` differs from one that was also "
            "asked for `context`. `add` records the whole turn, question included."
        )
    return None
