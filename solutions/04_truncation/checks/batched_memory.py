from itertools import pairwise
from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Failure, Finding, Given, rule
from autograder.language import _, ngettext
from memorylab.messages import Turn, assistant, flatten, system, user
from memorylab.tokens import count_tokens, message_tokens
from memorylab.trace import Request
from memorylab.widgets.context import XRay
from solutions.shared import awkward, scenarios
from solutions.shared.differences import difference
from solutions.shared.memories import (
    LAST_QUESTION,
    Chat,
    LongChat,
    at_turn,
    drive_case,
    drive_memory,
    framed,
    fresh_lists,
    long_chat,
    on_chats,
    over_budget,
    own_state,
    whole_turns,
    wrong_length,
)
from solutions.shared.memory_steps import (
    Step,
    Steps,
    awkward_case,
    mixed_steps,
    steps_case,
    wrong_answer,
)

NAME = "BatchedMemory"
PROMPT = "Be brief."


def still_held(
    turns: list[Turn], question: str, prompt: str, max_tokens: int, trim_to: int
) -> list[Turn]:
    """The contract."""
    size, oldest = _size(prompt, turns, question), 0
    if size > max_tokens:
        while size > trim_to:
            size -= sum(map(message_tokens, turns[oldest]))
            oldest += 1
    return turns[oldest:]


def _size(prompt: str, turns: list[Turn], question: str) -> int:
    return count_tokens([system(prompt), *flatten(turns), user(question)])


def expected_requests(given: Given) -> list[Request]:
    prompt, requests = given["system_prompt"], []
    held: list[Turn] = []
    for turn in given["turns"]:
        held = still_held(held, turn[0]["content"], prompt, **given["settings"])
        requests.append([system(prompt), *flatten(held), turn[0]])
        held.append(turn)
    return requests


def cases(random: Random) -> list[Case]:
    prompt, turns = scenarios.system_prompt(random), scenarios.shop_turns(random, 30)

    def size(oldest: int, now: int) -> int:
        return _size(prompt, turns[oldest:now], turns[now][0]["content"])

    def case(max_tokens: int, trim_to: int, count: int, turns: list[Turn] = turns) -> Case:
        settings = {"max_tokens": max_tokens, "trim_to": trim_to}
        given = {"system_prompt": prompt, "settings": settings, "turns": turns[:count]}
        call = _(t"With max_tokens={max_tokens} and trim_to={trim_to}, over {count} turns:")
        return Case("chat", call, given)

    essay = [turns[2][0], assistant("It is a long story. " * 60)]
    return [
        case(random.randint(380, 420), random.randint(180, 220), 30),
        case(size(0, 6), size(4, 7), 10),  # both limits met to the token
        case(size(0, 6) - 1, size(3, 6) - 1, 10),  # and both missed by one
        case(300, 200, 6, [*turns[:2], essay, *turns[3:6]]),  # even the newest turn has to go
        case(120, 80, 8, scenarios.repetitive_turns(random)),
        steps_case("steps", NAME, mixed_steps(random), a=[PROMPT, 130, 80], b=["Be kind.", 70, 70]),
        _long_question(),
        awkward_case("steps", NAME, 100_000, 50_000),
        _awkward_limits(),
        _long_chat(awkward.PAST_A_THOUSAND, max_tokens=200_000, trim_to=100_000),
        _long_chat(250, max_tokens=37_000, trim_to=20_000),
    ]


def _long_question() -> Case:
    """A question that is never answered still makes the memory forget, and a greeting is a turn."""
    turns, question = [scenarios.GREETING, *awkward.short_turns(6)], "Are you there? " * 5
    steps: list[Step] = [{"on": "abc", "turn": turn} for turn in turns]
    steps += [{"on": on, "question": text} for text in ("?", question, "?") for on in "abc"]
    size = _size(PROMPT, turns, question)
    fewer, least = _size(PROMPT, turns[1:], question), _size(PROMPT, [], question)
    limits = {"a": (fewer, fewer), "b": (size - 1, size - 30), "c": (size - 1, least)}
    return steps_case("steps", NAME, steps, **{m: [PROMPT, *pair] for m, pair in limits.items()})


def _awkward_limits() -> Case:
    """Names, parts and tool calls count to the token: `a` is just full, the others one over."""
    turns = scenarios.awkward_turns()[:-1]
    size, trimmed = _size(PROMPT, turns, "?"), _size(PROMPT, turns[1:], "?")
    steps: list[Step] = [{"on": "abc", "turn": turn} for turn in turns]
    steps += [{"on": on, "question": "?"} for on in "abc"]
    limits = {"a": (size, 50), "b": (size - 1, trimmed), "c": (size - 1, 50)}
    return steps_case("steps", NAME, steps, **{m: [PROMPT, *pair] for m, pair in limits.items()})


def _long_chat(count: int, max_tokens: int, trim_to: int) -> Case:
    settings = {"max_tokens": max_tokens, "trim_to": trim_to}
    call = _(t"With max_tokens={max_tokens} and trim_to={trim_to}, after {count:,} turns:")
    return Case("long", call, {"system_prompt": PROMPT, "settings": settings, "count": count})


def drive(answer: Any, **given: Any) -> Chat | LongChat | Steps:
    return drive_case(answer, given, drive_memory)


@rule("the 20-turn check, in tokens", guard=True, weight=2)
@on_chats
def within_budget(given: Given, seen: Chat) -> Finding:
    likely = _(
        "Is the whole request measured, with the system prompt and the question? Every turn may go."
    )
    return over_budget(given, seen, given["settings"]["max_tokens"], lambda _request: likely)


def _prefix_changes(requests: list[Request]) -> int:
    return sum(after[: len(before)] != before for before, after in pairwise(requests))


@rule("a stable prefix", "chat", weight=3)
def stable_prefix(given: Given, seen: Chat) -> Finding:
    changes, needed = _prefix_changes(seen["requests"]), _prefix_changes(expected_requests(given))
    if changes <= needed:
        return None
    fault = ngettext(
        t"The start of the request changed once, where {needed} would do.",
        t"The start of the request changed {changes} times, where {needed} would do.",
        changes,
    )
    advice = _(
        "Each change empties the cache. Trim only past `max_tokens`, go down to `trim_to`, "
        "and forget those turns for good."
    )
    turns, limit = given["turns"], given["settings"]["max_tokens"]
    return Failure(
        f"{fault} {advice}", lambda: XRay(turns, seen["requests"]).draw(len(turns), limit)
    )


@rule("trims just enough, just in time", "chat", "steps", "long", weight=3)
def exact(given: Given, seen: Any) -> Finding:
    if "steps" in given:
        return wrong_answer(given, seen, still_held)
    if "count" in given:
        held = still_held(long_chat(given["count"]), LAST_QUESTION, PROMPT, **given["settings"])
        return wrong_length(seen, len(held))
    requests = expected_requests(given)
    for turn, (request, due) in enumerate(zip(seen["requests"], requests, strict=True), 1):
        if request == due:
            continue
        size, expected = count_tokens(request), count_tokens(due)
        fault = _(t"Turn {turn} sent {size} tokens; expected {expected}.")
        if size == expected or len(request) == len(due):
            fault, likely = _(t"The request for turn {turn} is wrong."), difference(request, due)
        elif turn > 1 and _prefix_changes(requests[turn - 2 : turn]):
            likely = _(
                "This is a turn to trim: drop the fewest turns that bring it to `trim_to` or less."
            )
        else:
            likely = _("Nothing is dropped until a request is more than `max_tokens`.")
        return at_turn(given, seen, turn, f"{fault} {likely}", given["settings"]["max_tokens"])
    return None


EXERCISE = Exercise(
    id="batched_memory",
    name=NAME,
    title="Trim in batches",
    points=3,
    cases=cases,
    drive=drive,
    rules=(framed, within_budget, whole_turns, stable_prefix, exact, fresh_lists, own_state),
    hints=(
        "Start from a buffer. Only `context` changes: build the request, then measure it.",
        "Past `max_tokens`, `memorylab.truncate_to_budget(request, self.trim_to)` is what to send.",
        "Store what survived the trim, without the question, in place of the old history.",
    ),
    off_limits=("memorylab.worked.truncation:BatchedMemory",),
)
