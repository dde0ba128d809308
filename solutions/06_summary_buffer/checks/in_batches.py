"""Lesson 06: a backlog, cut into pieces that the summariser's own window can take."""

from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import Turn, flatten
from solutions.shared.summaries.chats import chat, padded, size, turns_named


def cases(random: Random) -> list[Case]:
    def case(kind: str, story: str, turns: list[Turn], limit: int) -> Case:
        return Case(kind, f"{story}, `limit={limit}`.", {"turns": turns, "limit": limit})

    turns = chat(random, 15)
    first_three = size(flatten(turns[:3]))
    huge = chat(random, 7)
    for index in (0, 3):
        huge[index][-1] = padded(huge[index][-1], 300)
    return [
        case("backlog", "A backlog three times the limit", turns, size(flatten(turns)) // 3),
        case("backlog", f"The first three turns take {first_three}", turns, first_three),
        case("backlog", f"The first three turns take {first_three}", turns, first_three - 1),
        case("edge", "Turns 1 and 4 are each larger than the limit", huge, 250),
        case("edge", "No turns", [], 250),
    ]


def drive(in_batches: Callable[..., Any], turns: list[Turn], limit: int) -> dict[str, Any]:
    result = in_batches(turns, limit)
    batches = [] if result is None else list(result)
    if result is None or not all(isinstance(turn, list) for batch in batches for turn in batch):
        raise WrongResult(
            f"It returned {brief(result)}. Return a list of batches, each a list of turns."
        )
    return {"batches": batches, "turns_after": turns}


def every_turn_once(given: Given, seen: dict[str, Any]) -> Finding:
    if seen["turns_after"] != given["turns"]:
        return "`turns` was changed. They must still be there if the summariser fails."
    turns = [turn for batch in seen["batches"] for turn in batch]
    if turns != given["turns"]:
        return (
            f"The batches hold {turns_named(flatten(turns))}, but each of the "
            f"{len(given['turns'])} turns belongs in one, in order. Is the last batch kept, and "
            "the turn that did not fit?"
        )
    if not all(seen["batches"]):
        return "One batch is empty, so `summarize` would be called with no messages."
    return None


def batches_fit(given: Given, seen: dict[str, Any]) -> Finding:
    for batch in seen["batches"]:
        if len(batch) > 1 and (tokens := size(flatten(batch))) > given["limit"]:
            return (
                f"The batch of {turns_named(flatten(batch))} takes {tokens} tokens, so the "
                "summarising request itself overflows. Test whether a turn fits before adding it."
            )
    for batch, following in pairwise(seen["batches"]):
        if following and size(flatten([*batch, following[0]])) <= given["limit"]:
            return (
                f"The batch of {turns_named(flatten(batch))} has room for the next turn. "
                "Each batch is a model call, so fill it. Exactly `limit` fits."
            )
    return None if seen["batches"] or not given["turns"] else "There are no batches."


def edges(given: Given, seen: dict[str, Any]) -> Finding:
    return every_turn_once(given, seen) or batches_fit(given, seen)


EXERCISE = Exercise(
    id="in_batches",
    name="in_batches",
    title="A backlog in batches",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("every turn once, in order", "backlog", guard=True)(every_turn_once),
        rule("batches are full, and fit", "backlog")(batches_fit),
        rule("huge turns go alone; no batch is empty", "edge")(edges),
    ),
    hints=(
        "Go through the turns once, and keep count of the tokens in the last batch.",
        "Start a new batch when there is none yet, or when this turn would take the last one "
        "over the limit. Then add the turn to the last batch, whatever its size.",
    ),
    off_limits=("memorylab.worked.compaction:in_batches",),
)
