from itertools import pairwise
from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Failure, Finding, Given, rule
from memorylab.messages import Turn, assistant, flatten, system
from memorylab.tokens import count_tokens
from memorylab.trace import Request
from memorylab.widgets.context import XRay
from solutions.shared import scenarios
from solutions.shared.memories import (
    at_turn,
    drive_memory,
    framed,
    fresh_lists,
    over_budget,
    own_state,
    whole_turns,
)


def expected_requests(given: Given) -> list[Request]:
    def request(oldest: int, now: int) -> Request:
        turns = given["turns"]
        return [system(given["system_prompt"]), *flatten(turns[oldest:now]), turns[now][0]]

    oldest, requests = 0, []
    for now in range(len(given["turns"])):
        if count_tokens(request(oldest, now)) > given["max_tokens"]:
            while count_tokens(request(oldest, now)) > given["trim_to"]:
                oldest += 1
        requests.append(request(oldest, now))
    return requests


def cases(random: Random) -> list[Case]:
    prompt, turns = scenarios.system_prompt(random), scenarios.shop_turns(random, 30)

    def size(oldest: int, now: int) -> int:
        return count_tokens([system(prompt), *flatten(turns[oldest:now]), turns[now][0]])

    def case(max_tokens: int, trim_to: int, count: int, turns: list[Turn] = turns) -> Case:
        given = {"system_prompt": prompt, "max_tokens": max_tokens, "trim_to": trim_to}
        call = f"With max_tokens={max_tokens} and trim_to={trim_to}, over {count} turns:"
        return Case("chat", call, given | {"turns": turns[:count]})

    essay = [turns[2][0], assistant("It is a long story. " * 60)]
    return [
        case(random.randint(380, 420), random.randint(180, 220), 30),
        case(size(0, 6), size(4, 7), 10),  # both limits met to the token
        case(size(0, 6) - 1, size(3, 6) - 1, 10),  # and both missed by one
        case(300, 200, 6, [*turns[:2], essay, *turns[3:6]]),  # even the newest turn has to go
        case(120, 80, 8, scenarios.repetitive_turns(random)),
    ]


def drive(answer: Any, system_prompt: str, max_tokens: int, trim_to: int, turns: list[Turn]) -> Any:
    return drive_memory(lambda: answer(system_prompt, max_tokens, trim_to), turns)


@rule("the 20-turn check, in tokens", guard=True, weight=2)
def within_budget(given: Given, seen: Any) -> Finding:
    likely = (
        "Is the whole request measured, with the system prompt and the question? Every turn may go."
    )
    return over_budget(given, seen, given["max_tokens"], lambda _: likely)


def _prefix_changes(requests: list[Request]) -> int:
    return sum(after[: len(before)] != before for before, after in pairwise(requests))


@rule("a stable prefix", weight=3)
def stable_prefix(given: Given, seen: Any) -> Finding:
    changes, needed = _prefix_changes(seen["requests"]), _prefix_changes(expected_requests(given))
    if changes <= needed:
        return None
    return Failure(
        f"The start of the request changed {changes} times, where {needed} would do, and each change "
        "empties the cache. Trim only past `max_tokens`, go down to `trim_to`, "
        "and forget those turns for good.",
        lambda: XRay(given["turns"], seen["requests"]).draw(
            len(given["turns"]), given["max_tokens"]
        ),
    )


@rule("trims just enough, just in time", weight=3)
def exact(given: Given, seen: Any) -> Finding:
    expected = expected_requests(given)
    for turn, (request, due) in enumerate(zip(seen["requests"], expected, strict=True), 1):
        if request != due:
            trims = turn > 1 and _prefix_changes(expected[turn - 2 : turn])
            likely = (
                "This is a turn to trim: drop the fewest turns that bring it to `trim_to` or less."
                if trims
                else "Nothing is dropped until a request is more than `max_tokens`."
            )
            sizes = (
                f"Turn {turn} sent {count_tokens(request)} tokens; expected {count_tokens(due)}."
            )
            return at_turn(given, seen, turn, f"{sizes} {likely}", given["max_tokens"])
    return None


EXERCISE = Exercise(
    id="batched_memory",
    name="BatchedMemory",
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
