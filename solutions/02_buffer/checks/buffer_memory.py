from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Turn, assistant, system, user
from memorylab.shop.conversations import pasted_log
from solutions.shared import awkward, scenarios
from solutions.shared.memories import LongChat, framed, fresh_lists, own_state
from solutions.shared.memory_steps import awkward_case, mixed_steps, steps_case, wrong_answer
from solutions.shared.verbatim import add_is_enough, drive, wrong_history

NAME = "BufferMemory"
LONG_CHAT = 2_600  # turns, and so past 5,000 messages


def cases(random: Random) -> list[Case]:
    def case(kind: str, call: str, turns: list[Turn]) -> Case:
        prompt = scenarios.system_prompt(random)
        return Case(kind, call, {"system_prompt": prompt, "settings": {}, "turns": turns})

    greeted = [scenarios.GREETING, *scenarios.shop_turns(random, 3)]
    noted = [user("Hi"), awkward.DEVELOPER, system("She has signed in."), assistant("Hello.")]
    long = {"system_prompt": "Be brief.", "settings": {}, "count": LONG_CHAT}
    return [
        case("plain", _("In a chat of 5 turns:"), scenarios.plain_turns(random, 5)),
        case(
            "plain", _("When the customer repeats a message:"), scenarios.repetitive_turns(random)
        ),
        case(
            "shapes",
            _("In a chat with tool calls:"),
            [*scenarios.shop_turns(random, 24), pasted_log()],
        ),
        case("shapes", _("After a greeting:"), greeted),
        Case("long", "", long | {"reply": scenarios.MANY_TOKENS + "{}"}),
        steps_case("shapes", NAME, mixed_steps(random), a=["Be brief."], b=["Be kind."]),
        awkward_case("shapes", NAME, more=noted),
    ]


@rule("no hidden limit", "long")
def unlimited(given: Given, seen: LongChat) -> Finding:
    added, held = 2 * given["count"], seen["held"]
    if held == added:
        return None
    return _(t"After {added:,} messages, the request held {held:,} of them. A buffer keeps all.")


def every_turn(given: Given, seen: Any) -> Finding:
    if "steps" in given:
        return wrong_answer(given, seen, lambda turns, _question, _prompt: turns)
    return wrong_history(given, seen, max_turns=len(given["turns"]))


EXERCISE = Exercise(
    id="buffer_memory",
    name=NAME,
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
