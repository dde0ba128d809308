"""Lesson 06: the trigger. When is it time to summarise, and which turns stay?"""

from collections.abc import Callable
from itertools import accumulate
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Turn, flatten
from solutions.shared.summaries.chats import chat, padded, size

from ._turn_lists import HUNDREDS, every_shape, numbered, of_sizes


class Seen(TypedDict):
    old: list[Any]
    recent: list[Any]
    turns_changed: bool


def cases(random: Random) -> list[Case]:
    def case(kind: str, turns: list[Turn], high: int, low: int, about: str = "") -> Case:
        sizes = [size(turn) for turn in turns]
        about = about or _(t"Turns of {sizes} tokens.")
        call = f"{about} `high={high}`, `low={low}`."
        return Case(kind, call, {"turns": turns, "high": high, "low": low})

    def with_long_reply(index: int, tokens: int) -> list[Turn]:
        long = chat(random, 5)
        long[index][-1] = padded(long[index][-1], tokens)
        return long

    turns = chat(random, random.randint(7, 9))
    total, newest_three = size(flatten(turns)), size(flatten(turns[-3:]))
    long_newest = with_long_reply(-1, 200)
    shapes, many, count = every_shape(), numbered(HUNDREDS), HUNDREDS
    all_shapes, all_many = size(flatten(shapes)), size(flatten(many))
    about_shapes = _("Turns with names, tool calls, text parts and unusual characters.")
    about_many = _(t"{count} short turns.")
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
        case("calm", of_sizes(50), 50, 10),
        case("calm", of_sizes(10, 30), 40, 10),
        case("calm", [], 0, 0),
        case("full", of_sizes(10, 20, 10, 10, 20, 10), 60, 40),
        case("full", of_sizes(30, 10, 20), 50, 20),
        case("full", of_sizes(10, 20), 20, 20),
        case("long", of_sizes(51), 50, 10),
        case("full", of_sizes(10, 10, 10), 20, 0),
        case("long", of_sizes(10, 15), 20, 0),
        case("long", of_sizes(10, 10), 0, 0),
        case("long", of_sizes(10, 4000), 4000, 100),
        case("long", of_sizes(10, 4001), 4000, 4000),
        case("calm", shapes, all_shapes, 100, about_shapes),
        case("full", shapes, all_shapes - 1, all_shapes - 1, about_shapes),
        case("full", many, all_many - 1, size(flatten(many[10:])), about_many),
    ]


def drive(split: Callable[..., Any], turns: list[Turn], high: int, low: int) -> Seen:
    before = repr(turns)
    match result := split(turns, high, low):
        case [list() | tuple() as old, list() | tuple() as recent]:
            return {"old": [*old], "recent": [*recent], "turns_changed": repr(turns) != before}
    value = brief(result)
    raise WrongResult(_(t"It returned {value}. Return two lists of turns: `old, recent`."))


def nothing_lost(given: Given, seen: Seen) -> Finding:
    if seen["turns_changed"]:
        return _("`turns` was changed. If the summariser then fails, the old turns are gone.")
    if seen["old"] + seen["recent"] != given["turns"]:
        old, recent, count = len(seen["old"]), len(seen["recent"]), len(given["turns"])
        return _(
            t"`old + recent` has {old} + {recent} items. It should be the {count} that came in, "
            t"whole, unchanged and in order. Cut the list once."
        )
    return None


def waits(given: Given, seen: Seen) -> Finding:
    if seen["old"] or seen["recent"] != given["turns"]:
        total = size(flatten(given["turns"]))
        return _(
            t"They take {total} in all, which is not above `high`, so every turn is recent and "
            t"none is old. Add up `turn_tokens`, and compare with `high`."
        )
    return None


def trims_to_low(given: Given, seen: Seen) -> Finding:
    turns, kept = given["turns"], len(seen["recent"])
    totals = list(accumulate(map(size, reversed(turns)), initial=0))
    due = sum(total <= given["low"] for total in totals[1:])
    if seen["recent"] != turns[len(turns) - kept :]:
        return _("`recent` must be the newest turns, unchanged, in their order and with no gap.")
    if kept in (due, due or 1):  # a newest turn above `low` is another rule's to judge
        return None
    tokens, expected = totals[kept], totals[due]
    fault = _(
        t"It kept the newest {kept} ({tokens} tokens); "
        t"it should keep the newest {due} ({expected} tokens)."
    )
    if kept > due:
        cause = _(
            "Measure with `turn_tokens` and cut down to `low`, "
            "or the very next turn triggers another call."
        )
    else:
        cause = _("Keep as many of the newest turns as fit, with no gap. Exactly `low` fits.")
    return f"{fault} {cause}"


def long_newest_turn(given: Given, seen: Seen) -> Finding:
    newest = given["turns"][-1]
    if size(newest) <= given["high"] and seen["recent"] != [newest]:
        return _("The newest turn is above `low` but within `high`, so it alone is recent.")
    if size(newest) > given["high"] and seen["recent"]:
        return _(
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
        "First test whether the turns fit in `high`, and return early if they do. "
        "Otherwise find one number: the index "
        "at which `recent` starts.",
        "Move that index forward from 0 while the turns from it on take more than `low`. If it "
        "reaches the end and the newest turn fits in `high`, step back by one.",
    ),
    off_limits=("memorylab.worked.compaction:split_for_summary",),
)
