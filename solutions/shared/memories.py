"""The driver and the rules that hold for every memory. A case is one of three things:

- a chat: `turns` are played to one memory, with a request before each;
- a long chat: `count` turns are added, and only the last request is measured;
- `steps`, on several memories (memory_steps.py).

A chat's memory is made from `system_prompt` and the values of `settings`.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypedDict

from autograder.checking.exercise import Failure, Finding, Given, rule
from autograder.language import _
from memorylab.messages import (
    Memory,
    Message,
    Turn,
    assistant,
    is_instruction,
    system,
    user,
)
from memorylab.tokens import count_tokens
from memorylab.trace import Request
from memorylab.widgets.context import XRay
from solutions.shared.differences import changed_message, quote
from solutions.shared.memory_steps import Steps, drive_steps, questions_of
from solutions.shared.requests import as_request, explaining_append_and_extend, play
from solutions.shared.scenarios import MANY_TOKENS

STRAY = user("(appended by the caller)")
LAST_QUESTION = "Anything else?"


class Requests(TypedDict):
    requests: list[Request]  # one a turn


class Chat(Requests):
    asked_again: list[Request]  # once, twice, and after the caller changed the first list
    same_list: bool
    another: Request  # the first request of a second memory


class LongChat(TypedDict):
    held: int  # earlier messages in the last request


def drive_case[T](
    answer: Any, given: Given, drive_chat: Callable[[Callable[[], Memory], list[Turn]], T]
) -> T | LongChat | Steps:
    with explaining_append_and_extend():
        if "steps" in given:
            return drive_steps(answer, **given)
        make = partial(answer, given["system_prompt"], *given["settings"].values())
        if "turns" in given:
            return drive_chat(make, given["turns"])
        memory = make()
        for turn in long_chat(given["count"], given.get("reply", MANY_TOKENS)):
            memory.add(turn)
        return {"held": len(history_in(as_request(memory.context(LAST_QUESTION))))}


def long_chat(count: int, reply: str = MANY_TOKENS) -> list[Turn]:
    """`{}` in `reply` is the turn's number. Without it, the reply's tokens are counted only once."""
    return [[user(f"q{number}"), assistant(reply.format(number))] for number in range(count)]


def drive_memory(make: Callable[[], Memory], turns: list[Turn]) -> Chat:
    """Play the turns to one memory, then probe it for the `fresh_lists` and `own_state` rules."""
    memory = make()
    requests = play(memory, turns)
    first = memory.context(LAST_QUESTION)
    before = as_request(first)
    second = memory.context(LAST_QUESTION)
    repeated = as_request(second)
    first.insert(1, dict(STRAY))
    return {
        "requests": requests,
        "asked_again": [before, repeated, as_request(memory.context(LAST_QUESTION))],
        "same_list": first is second,
        "another": as_request(make().context("Hello?")),
    }


def on_chats(judge: Callable[[Given, Chat], Finding]) -> Callable[[Given, Any], Finding]:
    """For a rule that is given every case, and has something to say of chats alone."""
    return lambda given, seen: judge(given, seen) if "turns" in given else None


def numbered(seen: Requests) -> Iterator[tuple[int, Request]]:
    """Each request with its turn's number. A greeting has no request."""
    return ((n, request) for n, request in enumerate(seen["requests"], 1) if request)


def history_in(request: Request) -> list[Message]:
    """What stands between the instructions and the question."""
    spoken = [message for message in request if not is_instruction(message)]
    return spoken[:-1] if spoken and spoken[-1]["role"] == "user" else spoken


def at_turn(
    given: Given, seen: Any, turn: int, message: str, limit: int | None = None, unit: str = "tokens"
) -> Failure:
    """A failure that shows the X-ray of one turn."""
    return Failure(message, lambda: XRay(given["turns"], seen["requests"], unit).draw(turn, limit))


def _wrong_request(given: Given, seen: Requests, turn: int, fault: str) -> Failure:
    return at_turn(given, seen, turn, f"{_(t'The request for turn {turn} is wrong.')} {fault}")


@rule("prompt first, question last", guard=True)
def framed(given: Given, seen: Any) -> Finding:
    if "steps" in given:
        for step, request in zip(questions_of(given), seen["answers"], strict=True):
            prompt = given["memories"][step["on"]][0]
            if fault := _wrong_ends(request, prompt, user(step["question"])):
                return fault
    elif "turns" in given:
        for number, (request, turn) in enumerate(
            zip(seen["requests"], given["turns"], strict=True)
        ):
            asked = turn[0]["role"] == "user"
            if asked and (fault := _wrong_ends(request, given["system_prompt"], turn[0])):
                return _wrong_request(given, seen, number + 1, fault)
    return None


def _wrong_ends(request: Request, prompt: str, question: Message) -> str | None:
    if not any(map(is_instruction, request)):
        return _("It has no system prompt. Keep it apart from the turns, so that it always stays.")
    if not is_instruction(request[0]):
        shown = quote(request[0])
        return _(t"It starts with {shown}. The system prompt goes first.")
    if request[0] != system(prompt):
        return changed_message(request[0], system(prompt))
    if (count := request.count(request[0])) > 1:
        return _(t"It holds the system prompt {count} times. Is it stored along with the turns?")
    if request[-1]["role"] != "user":
        shown = quote(request[-1])
        return _(t"It ends with {shown}. The question goes last, as a user message.")
    if request[-1] != question:
        advice = _("The question goes last, word for word.")
        return f"{advice} {changed_message(request[-1], question)}"
    return None


@rule("whole turns", guard=True)
@on_chats
def whole_turns(given: Given, seen: Chat) -> Finding:
    for turn, request in numbered(seen):
        if fault := broken_turn(history_in(request), given["turns"][: turn - 1]):
            return _wrong_request(given, seen, turn, fault)
    return None


def broken_turn(history: list[Message], turns: list[Turn]) -> str | None:
    """How `history` cuts one of `turns`, if it does."""
    if not history or not turns:
        return None
    if history[0]["role"] != "user" and history[0] != turns[0][0]:
        shown = quote(history[0])
        fault = (
            _("It keeps a tool result without its call, which the API refuses.")
            if history[0]["role"] == "tool"
            else _(t"It starts in the middle of a turn, on {shown}.")
        )
        likely = _(
            "Are you counting messages instead of turns? A turn may have more than two. "
            "`append(turn)` stores a turn as one item; `extend(turn)` stores each message apart."
        )
        return f"{fault} {likely}"
    for position, message in enumerate(history):
        opened = [turn for turn in turns if turn[0] == message] if message["role"] == "user" else []
        if opened and all(history[position : position + len(turn)] != turn for turn in opened):
            shown = quote(message)
            return _(
                t"It has only part of the turn that opens with {shown}. Keep every message of a "
                t"turn, tool calls and results included, unchanged and in order."
            )
    return None


def over_budget(
    given: Given, seen: Requests, limit: int, likely: Callable[[Request], str]
) -> Finding:
    """The first request of more than `limit` tokens. `likely` names the probable mistake."""
    for turn, request in numbered(seen):
        if (size := count_tokens(request)) > limit:
            fault = _(t"Turn {turn} sent {size:,} tokens; the limit is {limit:,}.")
            return at_turn(given, seen, turn, f"{fault} {likely(request)}", limit)
    return None


def wrong_length(seen: LongChat, turns: int) -> Finding:
    """Whether the last request of a long chat holds this many turns."""
    held, expected = seen["held"], 2 * turns
    if held == expected:
        return None
    return _(
        t"The request held {held:,} of the earlier messages; expected {expected:,}. "
        t"Does your code have a limit of its own, on turns, messages, tokens or rounds of a loop?"
    )


@rule("a new list each time", guard=True)
@on_chats
def fresh_lists(given: Given, seen: Chat) -> Finding:
    before, repeated, after_edit = seen["asked_again"]
    if repeated != before:
        first, second = len(before), len(repeated)
        return _(
            t"Asking the same question twice gave two different requests, of lengths {first} and "
            t"{second}. `context` must not store the question, or use up what is stored: `add` "
            t"records the question later, with its answer."
        )
    if after_edit != before:
        return _(
            "The caller changed the list that `context` returned, and that changed the memory. "
            "Return a new list, not the one that you keep."
        )
    if seen["same_list"]:
        return _("Two calls of `context` returned the very same list. Build a new list each time.")
    return None


@rule("one customer each", guard=True)
@on_chats
def own_state(given: Given, seen: Chat) -> Finding:
    if leaked := history_in(seen["another"]):
        shown = quote(leaked[0])
        return _(
            t"A second, new memory already held {shown}. A list in the class body or in "
            t"a default argument is shared by every instance: create it in `__init__`."
        )
    return None
