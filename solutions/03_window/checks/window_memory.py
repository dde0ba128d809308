from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Turn
from memorylab.shop.conversations import pasted_log
from solutions.shared import awkward, scenarios
from solutions.shared.memories import (
    Chat,
    at_turn,
    framed,
    fresh_lists,
    history_in,
    numbered,
    own_state,
    whole_turns,
    wrong_length,
)
from solutions.shared.memory_steps import awkward_case, mixed_steps, steps_case, wrong_answer
from solutions.shared.verbatim import add_is_enough, drive, newest, wrong_history

NAME = "WindowMemory"


def cases(random: Random) -> list[Case]:
    def case(kind: str, max_turns: int, turns: list[Turn]) -> Case:
        given = {"system_prompt": scenarios.system_prompt(random), "turns": turns}
        count = len(turns)
        call = {
            "tools": _(t"With max_turns={max_turns}, over a chat with tool calls:"),
            "greeting": _(t"With max_turns={max_turns}, over a chat that opens with a greeting:"),
            "repeats": _(t"With max_turns={max_turns}, over a chat with repeated messages:"),
        }.get(kind, _(t"With max_turns={max_turns}, over {count} turns:"))
        return Case(kind, call, given | {"settings": {"max_turns": max_turns}})

    greeted = [scenarios.GREETING, *scenarios.shop_turns(random, 5)]
    with_log = [pasted_log(), *scenarios.shop_turns(random, 15, "id")]
    return [
        case("twenty", random.randint(3, 5), scenarios.plain_turns(random, 20)),
        case("tools", 1, scenarios.shop_turns(random, 11)),
        case("tools", random.randint(12, 14), with_log),
        case("greeting", 2, greeted),
        case("repeats", 3, scenarios.repetitive_turns(random)),
        case("zero", 0, scenarios.plain_turns(random, 3)),
        steps_case("steps", NAME, mixed_steps(random), a=["Be brief.", 3], b=["Be kind.", 2]),
        awkward_case("steps", NAME, 50),
        _long_chat(awkward.PAST_A_THOUSAND, max_turns=1_030),
    ]


def _long_chat(count: int, max_turns: int) -> Case:
    given = {"system_prompt": "Be brief.", "settings": {"max_turns": max_turns}, "count": count}
    return Case("long", _(t"With max_turns={max_turns}, after {count:,} turns:"), given)


@rule("the 20-turn check", "twenty", guard=True, weight=4)
def twenty_turns(given: Given, seen: Chat) -> Finding:
    max_turns = given["settings"]["max_turns"]
    limit = 2 * max_turns + 2
    for turn, request in numbered(seen):
        if (size := len(request)) > limit:
            fault = _(
                t"Turn {turn} sent {size} messages; the limit is {limit} (the system prompt, "
                t"{max_turns} turns of two, and the question)."
            )
            likely = (
                _("It keeps growing, so nothing is being dropped.")
                if len(seen["requests"][-1]) > size
                else _("Is it one turn too many?")
            )
            return at_turn(given, seen, turn, f"{fault} {likely}", limit, unit="messages")
    return None


@rule("remembers while there is room", "twenty")
def fills_up(given: Given, seen: Chat) -> Finding:
    max_turns = given["settings"]["max_turns"]
    return wrong_history(given, seen, max_turns, last_turn=max_turns)


def _model(turns: list[Turn], question: str, prompt: str, max_turns: int) -> list[Turn]:
    return newest(turns, max_turns)


@rule(
    "exactly the newest turns", "twenty", "tools", "greeting", "repeats", "steps", "long", weight=4
)
def newest_turns(given: Given, seen: Any) -> Finding:
    if "steps" in given:
        return wrong_answer(given, seen, _model)
    max_turns = given["settings"]["max_turns"]
    return (
        wrong_length(seen, max_turns) if "count" in given else wrong_history(given, seen, max_turns)
    )


@rule("a window of zero", "zero", guard=True, if_crash="With max_turns=0 there is nothing to keep.")
def zero_turns(given: Given, seen: Chat) -> Finding:
    for turn, request in numbered(seen):
        if held := len(history_in(request)):
            return _(
                t"Turn {turn} sent {held} of the earlier messages; it should send none. "
                t"Beware of `turns[-0:]`, which is the whole list, and of `max_turns or ...`."
            )
    return None


EXERCISE = Exercise(
    id="window_memory",
    name=NAME,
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
