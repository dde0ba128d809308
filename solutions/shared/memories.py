"""Rules that hold for every memory.

They read `given["system_prompt"]`, `given["turns"]` and `seen["requests"]`, one request a turn.
"""

from collections.abc import Callable, Iterator
from typing import Any

from autograder.checking.driving import brief
from autograder.checking.exercise import Failure, Finding, Given, rule
from memorylab.messages import Memory, Message, Turn, is_instruction, text_of, user
from memorylab.tokens import count_tokens
from memorylab.trace import Request
from memorylab.widgets.context import XRay
from solutions.shared.requests import as_request, play

STRAY = user("(appended by the caller)")


def numbered(seen: Any) -> Iterator[tuple[int, Request]]:
    """Each request with its turn's number. A greeting has no request."""
    return ((n, request) for n, request in enumerate(seen["requests"], 1) if request)


def history_in(request: Request) -> list[Message]:
    """What stands between the instructions and the question."""
    spoken = [message for message in request if not is_instruction(message)]
    return spoken[:-1] if spoken and spoken[-1]["role"] == "user" else spoken


def quote(message: Message) -> str:
    return f"the {message['role']} message {brief(text_of(message))}"


def at_turn(
    given: Given, seen: Any, turn: int, message: str, limit: int | None = None, unit: str = "tokens"
) -> Failure:
    """A failure that shows the X-ray of one turn."""
    return Failure(message, lambda: XRay(given["turns"], seen["requests"], unit).draw(turn, limit))


@rule("prompt first, question last", guard=True)
def framed(given: Given, seen: Any) -> Finding:
    for (turn, request), asked in zip(enumerate(seen["requests"], 1), given["turns"], strict=True):
        if asked[0]["role"] != "user":
            continue
        prompts = [m for m in request if is_instruction(m) and given["system_prompt"] in text_of(m)]
        if not prompts:
            problem = (
                "has no system prompt. Keep it apart from the turns, so that it is never dropped."
            )
        elif not is_instruction(request[0]):
            problem = f"starts with {quote(request[0])}. The system prompt goes first."
        elif len(prompts) > 1:
            problem = (
                f"holds the system prompt {len(prompts)} times. Is it stored along with the turns?"
            )
        elif request[-1] != asked[0]:
            problem = f"ends with {quote(request[-1])}. The question goes last, as a user message."
        else:
            continue
        return at_turn(given, seen, turn, f"Turn {turn}'s request {problem}")
    return None


@rule("whole turns", guard=True)
def whole_turns(given: Given, seen: Any) -> Finding:
    for turn, request in numbered(seen):
        if problem := broken_turn(history_in(request), given["turns"][: turn - 1]):
            return at_turn(given, seen, turn, f"Turn {turn}'s request {problem}")
    return None


def broken_turn(history: list[Message], turns: list[Turn]) -> str | None:
    """How `history` cuts one of `turns`, to follow "The request ..."."""
    if not history or not turns:
        return None
    if history[0]["role"] == "tool":
        return (
            "keeps a tool result without its call, which the API refuses. "
            "Are you counting messages instead of turns? A turn with a tool call has more than two."
        )
    if history[0]["role"] != "user" and history[0] != turns[0][0]:
        return (
            f"starts in the middle of a turn, on {quote(history[0])}. "
            "Are you counting messages instead of turns?"
        )
    for position, message in enumerate(history):
        opened = [turn for turn in turns if turn[0] == message] if message["role"] == "user" else []
        if opened and all(history[position : position + len(turn)] != turn for turn in opened):
            return (
                f"has only part of the turn that opens with {brief(text_of(message))}. "
                "Keep every message of a turn, tool calls and results included, unchanged and in order."
            )
    return None


def over_budget(given: Given, seen: Any, limit: int, likely: Callable[[Request], str]) -> Finding:
    """The first request of more than `limit` tokens. `likely` names the probable mistake."""
    for turn, request in numbered(seen):
        if (size := count_tokens(request)) > limit:
            message = f"Turn {turn} sent {size:,} tokens; the limit is {limit:,}. {likely(request)}"
            return at_turn(given, seen, turn, message, limit)
    return None


def drive_memory(make: Callable[[], Memory], turns: list[Turn]) -> dict[str, Any]:
    """Play the turns to one memory, then probe it for the `fresh_lists` and `own_state` rules."""
    memory = make()
    requests = play(memory, turns)
    first = memory.context("Anything else?")
    before = as_request(first)
    repeated = as_request(memory.context("Anything else?"))
    first.insert(1, dict(STRAY))
    return {
        "requests": requests,
        "asked_again": [before, repeated, as_request(memory.context("Anything else?"))],
        "another": as_request(make().context("Hello?")),
    }


@rule("a new list each time", guard=True)
def fresh_lists(given: Given, seen: Any) -> Finding:
    before, repeated, after_edit = seen["asked_again"]
    if repeated != before:
        return (
            f"Asking the same question twice gave {len(before)} messages, then {len(repeated)}. "
            "`context` must not store the question: `add` records it later, with its answer."
        )
    if after_edit != before:
        return (
            "The caller changed the list that `context` returned, and that changed the memory. "
            "Return a new list, not the one that you keep."
        )
    return None


@rule("one customer each", guard=True)
def own_state(given: Given, seen: Any) -> Finding:
    if leaked := history_in(seen["another"]):
        return (
            f"A second, new memory already held {quote(leaked[0])}. A list in the class body or in "
            "a default argument is shared by every instance: create it in `__init__`."
        )
    return None
