"""Lesson 06: a backlog, cut into pieces that the summariser's own window can take."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Turn, flatten
from solutions.shared.awkward import PAST_A_HUNDRED
from solutions.shared.requests import as_messages
from solutions.shared.summaries.chats import chat, padded, size
from solutions.shared.summaries.differences import messages_difference

from ._turn_lists import HUNDREDS, every_shape, numbered, of_sizes


class Seen(TypedDict):
    batches: list[list[Turn]]
    turns_changed: bool


def cases(random: Random) -> list[Case]:
    def case(kind: str, turns: list[Turn], limit: int, about: str = "") -> Case:
        sizes = [size(turn) for turn in turns]
        about = about or _(t"Turns of {sizes} tokens.")
        return Case(kind, f"{about} `limit={limit}`.", {"turns": turns, "limit": limit})

    def short_turns(count: int, limit: int) -> Case:
        return case("backlog", numbered(count), limit, _(t"{count} turns of 5 tokens."))

    turns = chat(random, 15)
    first_three = size(flatten(turns[:3]))
    huge = chat(random, 7)
    for index in (0, 3):
        huge[index][-1] = padded(huge[index][-1], 300)
    shapes = every_shape()
    about_shapes = _("Turns with names, tool calls, text parts and unusual characters.")
    return [
        case("backlog", turns, size(flatten(turns)) // 3),
        case("backlog", turns, first_three),
        case("backlog", turns, first_three - 1),
        case("edge", huge, 250),
        case("edge", [], 250, _("No turns.")),
        case("edge", of_sizes(10, 51, 51, 10, 50, 10, 51), 50),
        case("edge", of_sizes(4001), 4000),
        case("edge", of_sizes(10, 10), 0),
        case("edge", of_sizes(10), 50),
        case("backlog", of_sizes(20, 20, 20, 20, 20, 20, 10, 31, 9, 10), 40),
        case("backlog", of_sizes(4000, 4000, 10), 8000),
        case("backlog", [*shapes, *of_sizes(10)], size(flatten(shapes)), about_shapes),
        case("backlog", shapes, size(flatten(shapes)) - 1, about_shapes),
        short_turns(PAST_A_HUNDRED, 5),
        short_turns(HUNDREDS, 5 * (HUNDREDS - 10)),
    ]


def drive(in_batches: Callable[..., Any], turns: list[Turn], limit: int) -> Seen:
    before = repr(turns)
    result = in_batches(turns, limit)
    batches = list(result) if isinstance(result, Iterable) else [result]
    for batch in batches:
        for turn in batch if isinstance(batch, list | tuple) else [batch]:
            if not isinstance(turn, list):
                value = brief(turn)
                raise WrongResult(
                    _(t"It gave {value}. Return a list of batches, each a list of turns.")
                )
    return {
        "batches": [[as_messages(turn, "in_batches") for turn in batch] for batch in batches],
        "turns_changed": repr(turns) != before,
    }


def every_turn_once(given: Given, seen: Seen) -> Finding:
    if seen["turns_changed"]:
        return _("`turns` was changed. They must still be there if the summariser fails.")
    turns, due = [turn for batch in seen["batches"] for turn in batch], given["turns"]
    if len(turns) != len(due) or (turns != due and flatten(turns) == flatten(due)):
        held, count = len(turns), len(due)
        return _(
            t"The batches hold {held} in all, but each of the {count} turns belongs in one, "
            t"whole. Is the last batch kept, and the turn that did not fit?"
        )
    if turns != due:
        difference = messages_difference(flatten(turns), flatten(due))
        return _("The turns must stay unchanged and in order.") + " " + difference
    if not all(seen["batches"]):
        return _("One batch is empty, so `summarize` would be called with no messages.")
    return None


def batches_fit(given: Given, seen: Seen) -> Finding:
    sizes = [[size(turn) for turn in batch] for batch in seen["batches"]]
    for number, batch in enumerate(sizes, 1):
        if len(batch) > 1 and (tokens := sum(batch)) > given["limit"]:
            return _(
                t"Batch {number} takes {tokens} tokens, so the summarising request itself "
                t"overflows. Test with `turn_tokens` whether a turn fits, before adding it."
            )
    for number, (batch, following) in enumerate(pairwise(sizes), 1):
        if following and (tokens := sum(batch)) + (more := following[0]) <= given["limit"]:
            return _(
                t"Batch {number} takes {tokens} tokens, and has room for the next turn, of {more}. "
                t"Each batch is a model call, so fill it. Exactly `limit` fits."
            )
    return None if sizes or not given["turns"] else _("There are no batches.")


def edges(given: Given, seen: Seen) -> Finding:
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
