from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import Turn
from memorylab.shop.conversations import pasted_log
from solutions.shared import scenarios
from solutions.shared.memories import (
    at_turn,
    framed,
    fresh_lists,
    history_in,
    numbered,
    own_state,
    whole_turns,
)
from solutions.shared.verbatim import add_is_enough, drive_verbatim, wrong_history


def cases(random: Random) -> list[Case]:
    def case(kind: str, chat: str, max_turns: int, turns: list[Turn]) -> Case:
        prompt = scenarios.system_prompt(random)
        given = {"system_prompt": prompt, "max_turns": max_turns, "turns": turns}
        return Case(kind, f"With max_turns={max_turns}, over {chat}:", given)

    greeted = [scenarios.GREETING, *scenarios.shop_turns(random, 5)]
    long_chat = [pasted_log(), *scenarios.shop_turns(random, 15, "id")]
    return [
        case("twenty", "20 turns", random.randint(3, 5), scenarios.plain_turns(random, 20)),
        case("tools", "a chat with tool calls", 1, scenarios.shop_turns(random, 11)),
        case("tools", "a chat with tool calls", random.randint(12, 14), long_chat),
        case("greeting", "a chat that opens with a greeting", 2, greeted),
        case("repeats", "a chat with repeated messages", 3, scenarios.repetitive_turns(random)),
        case("zero", "3 turns", 0, scenarios.plain_turns(random, 3)),
    ]


def drive(answer: Any, system_prompt: str, max_turns: int, turns: list[Turn]) -> dict[str, Any]:
    return drive_verbatim(lambda: answer(system_prompt, max_turns), turns)


@rule("the 20-turn check", "twenty", guard=True, weight=4)
def twenty_turns(given: Given, seen: Any) -> Finding:
    limit = 2 * given["max_turns"] + 2
    for turn, request in numbered(seen):
        if len(request) > limit:
            grows = len(seen["requests"][-1]) > len(request)
            likely = (
                "It keeps growing, so nothing is being dropped."
                if grows
                else "Is it one turn too many?"
            )
            message = (
                f"Turn {turn} sent {len(request)} messages; the limit is {limit} (the system prompt, "
                f"{given['max_turns']} turns of two, and the question). {likely}"
            )
            return at_turn(given, seen, turn, message, limit, unit="messages")
    return None


@rule("remembers while there is room", "twenty")
def fills_up(given: Given, seen: Any) -> Finding:
    return wrong_history(given, seen, given["max_turns"], last_turn=given["max_turns"])


@rule("exactly the newest turns", "twenty", "tools", "greeting", "repeats", weight=4)
def newest_turns(given: Given, seen: Any) -> Finding:
    return wrong_history(given, seen, given["max_turns"])


@rule("a window of zero", "zero", guard=True, if_crash="With max_turns=0 there is nothing to keep.")
def zero_turns(given: Given, seen: Any) -> Finding:
    for turn, request in numbered(seen):
        if history := history_in(request):
            return (
                f"Turn {turn} sent {len(history)} earlier messages; it should send none. "
                "Beware of `turns[-0:]`, which is the whole list."
            )
    return None


EXERCISE = Exercise(
    id="window_memory",
    name="WindowMemory",
    title="A memory of the newest turns",
    points=3,
    cases=cases,
    drive=drive,
    rules=(
        framed,
        twenty_turns,
        whole_turns,
        fills_up,
        newest_turns,
        zero_turns,
        fresh_lists,
        add_is_enough,
        own_state,
    ),
    hints=(
        "Store a list of turns, not a list of messages. Then there is nothing to cut in half.",
        "`deque(maxlen=n)` drops its oldest item whenever a new one would make it longer than n.",
        "`flatten(turns)` gives the messages of several turns as one list.",
    ),
    off_limits=("memorylab.worked.window:WindowMemory",),
)
