"""Lesson 06: the trigger. When is it time to summarise, and which turns stay?"""

from collections.abc import Callable
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import Turn, flatten
from solutions.shared.summaries.chats import chat, padded, size, turns_named


def cases(random: Random) -> list[Case]:
    def case(kind: str, turns: list[Turn], high: int, low: int) -> Case:
        call = f"Turns of {[size(turn) for turn in turns]} tokens, `high={high}`, `low={low}`."
        return Case(kind, call, {"turns": turns, "high": high, "low": low})

    def with_long_reply(index: int, tokens: int) -> list[Turn]:
        long = chat(random, 5)
        long[index][-1] = padded(long[index][-1], tokens)
        return long

    turns = chat(random, random.randint(7, 9))
    total, newest_three = size(flatten(turns)), size(flatten(turns[-3:]))
    long_newest = with_long_reply(-1, 200)
    return [
        case("calm", turns, total + 100, 100),
        case("calm", turns, total, 100),
        case("calm", [], 200, 100),
        case("full", turns, total - 1, newest_three),
        case("full", turns, total - 1, newest_three - 1),
        case("full", with_long_reply(2, 300), 400, 250),
        case("full", with_long_reply(1, 300), 250, 250),
        case("long", long_newest, size(long_newest[-1]), 100),
        case("long", long_newest, size(long_newest[-1]) - 1, 100),
    ]


def drive(split: Callable[..., Any], turns: list[Turn], high: int, low: int) -> dict[str, Any]:
    result = split(turns, high, low)
    if not (isinstance(result, tuple | list) and len(result) == 2):
        raise WrongResult(f"It returned {brief(result)}. Return two lists of turns: `old, recent`.")
    return {"old": snapshot(result[0]), "recent": snapshot(result[1]), "turns_after": turns}


def nothing_lost(given: Given, seen: dict[str, Any]) -> Finding:
    if seen["turns_after"] != given["turns"]:
        return "`turns` was changed. If the summariser then fails, the old turns are gone."
    if seen["old"] + seen["recent"] != given["turns"]:
        return (
            "`old + recent` is not the turns that came in, whole and in order. Cut the list once."
        )
    return None


def waits(given: Given, seen: dict[str, Any]) -> Finding:
    if seen["old"] or seen["recent"] != given["turns"]:
        return (
            f"They take {size(flatten(given['turns']))} in all, which is not above `high`, so "
            "every turn is recent and none is old. Add up `turn_tokens`, and compare with `high`."
        )
    return None


def trims_to_low(given: Given, seen: dict[str, Any]) -> Finding:
    turns, kept = given["turns"], flatten(seen["recent"])
    tails = (flatten(turns[start:]) for start in range(len(turns) + 1))
    due = next(tail for tail in tails if size(tail) <= given["low"])
    if kept == due:
        return None
    cause = (
        "Cut down to `low`, or the very next turn triggers another call."
        if size(kept) > given["low"]
        else "Keep as many of the newest turns as fit, with no gap. Exactly `low` fits."
    )
    return (
        f"It kept {turns_named(kept)} ({size(kept)} tokens); it should keep {turns_named(due)} "
        f"({size(due)}). {cause}"
    )


def long_newest_turn(given: Given, seen: dict[str, Any]) -> Finding:
    newest = given["turns"][-1]
    if size(newest) <= given["high"] and seen["recent"] != [newest]:
        return "The newest turn is above `low` but within `high`, so it alone is recent."
    if size(newest) > given["high"] and seen["recent"]:
        return (
            "The newest turn alone is above `high`, so it is old too. Kept, it would leave the "
            "memory over its limit straight after summarising."
        )
    return None


EXERCISE = Exercise(
    id="split_for_summary",
    name="split_for_summary",
    title="The trigger",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("waits until high is passed", "calm", guard=True)(waits),
        rule("cuts down to low", "full")(trims_to_low),
        rule("a long newest turn", "long")(long_newest_turn),
        rule("no turn lost or changed", guard=True)(nothing_lost),
    ),
    hints=(
        "Deal with the calm case first, and return early. Otherwise find one number: the index "
        "at which `recent` starts.",
        "Move that index forward from 0 while the turns from it on take more than `low`. If it "
        "reaches the end and the newest turn fits in `high`, step back by one.",
    ),
    off_limits=("memorylab.worked.compaction:split_for_summary",),
)
