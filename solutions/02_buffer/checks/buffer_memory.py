from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import Turn
from memorylab.shop.conversations import pasted_log
from solutions.shared import scenarios
from solutions.shared.memories import framed, fresh_lists, own_state
from solutions.shared.requests import as_request
from solutions.shared.verbatim import add_is_enough, drive_verbatim, wrong_history


def cases(random: Random) -> list[Case]:
    def case(kind: str, call: str, turns: list[Turn]) -> Case:
        return Case(kind, call, {"system_prompt": scenarios.system_prompt(random), "turns": turns})

    first = case("plain", "In a chat of 5 turns:", scenarios.plain_turns(random, 5))
    return [
        first,
        Case("long", "", first.given | {"repeats": 400}),
        case("plain", "When the customer repeats a message:", scenarios.repetitive_turns(random)),
        case(
            "shapes",
            "In a chat with tool calls:",
            [*scenarios.shop_turns(random, 24), pasted_log()],
        ),
        case("shapes", "After a greeting:", [scenarios.GREETING, *scenarios.shop_turns(random, 3)]),
    ]


def drive(answer: Any, system_prompt: str, turns: list[Turn], repeats: int = 0) -> dict[str, Any]:
    veteran = answer(system_prompt)
    for turn in turns * repeats:
        veteran.add(list(turn))
    held = len(as_request(veteran.context("Anything else?"))) - 2
    return drive_verbatim(lambda: answer(system_prompt), turns) | {"held": held}


@rule("no hidden limit", "long")
def unlimited(given: Given, seen: Any) -> Finding:
    added = 2 * len(given["turns"]) * given["repeats"]
    if seen["held"] == added:
        return None
    return (
        f"After {added:,} messages, the request held {seen['held']:,} of them. A buffer keeps all."
    )


def every_turn(given: Given, seen: Any) -> Finding:
    return wrong_history(given, seen, max_turns=len(given["turns"]))


EXERCISE = Exercise(
    id="buffer_memory",
    name="BufferMemory",
    title="A memory that keeps every turn",
    points=3,
    cases=cases,
    drive=drive,
    rules=(
        framed,
        rule("every turn, in order", "plain", weight=2)(every_turn),
        rule(
            "turns of any length", "shapes", if_crash="A turn is not always two messages.", weight=2
        )(every_turn),
        unlimited,
        fresh_lists,
        add_is_enough,
        own_state,
    ),
    hints=(
        "`__init__` needs two attributes: the system prompt, and an empty list for what was said.",
        "A turn is a list of messages. `extend` adds its messages; `append` would add the list itself.",
        "`[first, *many, last]` builds a new list. Use `system(...)` and `user(...)` for the two ends.",
    ),
    off_limits=("memorylab.worked.buffer:BufferMemory", "memorylab.worked.window:WindowMemory"),
)
