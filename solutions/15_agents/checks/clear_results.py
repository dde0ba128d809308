"""Lesson 15: old tool results give up their text, and every call keeps its result."""

from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.items import Item, tool_call, tool_result
from memorylab.messages import assistant, user
from solutions.shared import awkward
from solutions.shared.mismatch import mismatch

CLEARED = "[Cleared. Call the tool again if you need this.]"


class Seen(TypedDict):
    items: list[dict[str, Any]]
    unchanged: bool
    is_new: bool


def _steps(random: Random, *widths: int, output: Any = None) -> list[Item]:
    """One step for each width, which makes that many calls at once."""
    items: list[Item] = []
    for width in widths:
        orders = [f"SC-{random.randrange(10**8)}" for _call in range(width)]
        items += [tool_call(f"call_{o}", "track_order", f'{{"order_id": "{o}"}}') for o in orders]
        log = "{} left the Bandung depot on Monday, and passed the Bekasi depot on Tuesday."
        items += [
            tool_result(f"call_{o}", log.format(o) if output is None else output) for o in orders
        ]
    return items


def cases(random: Random) -> list[Case]:
    asked, reply = (item | {"type": "message"} for item in (user("Where?"), assistant("Here.")))

    def case(kind: str, about: str, items: list[Item], keep: int) -> Case:
        count = sum(map(_is_result, items))
        sizes = _(t"Results in the list: {count:,}. `keep` is {keep}.")
        return Case(kind, f"{about} {sizes}", {"items": items, "keep": keep})

    def turn(*widths: int, output: Any = None) -> list[Item]:
        return [asked, *_steps(random, *widths, output=output), reply]

    finished, at_once = _("The run has finished."), _("The model made several calls at once.")
    waiting = _("The list ends with results that the model has not read.")
    parts = [{"type": "input_text", "text": "Delivered."}]
    thought = {"type": "reasoning", "id": "rs_1", "summary": []}
    other = {"type": "custom_tool_call_output", "call_id": "x", "output": "Not a function's."}
    marked = [item | {"id": f"i{n}", "status": "completed"} for n, item in enumerate(turn(1, 1, 1))]
    again, fixed = turn(1), Random(0)
    crossed = _steps(random, 3)
    long = [i for n in range(530) for i in (tool_call(f"{n}", "t", ""), tool_result(f"{n}", "ok"))]
    kept_whole = _steps(fixed, 1, 1, output=awkward.long_text(fixed))
    return [
        case("read", finished, turn(*[1] * random.randint(4, 6)), 2),
        case("read", finished, turn(1, 1, 1), 1),
        *(case("edge", finished, turn(1, 1, 1), keep) for keep in (0, 3, 4, 5, 9)),
        case("read", at_once, turn(2, 3), 2),
        case("read", _("There are three turns."), turn(1, 1) + turn(1) + turn(1), 3),
        *(case("unread", waiting, turn(1, 1, 3)[:-1], keep) for keep in (1, 0, 3, 4)),
        *(case("unread", waiting, turn(1, 1, 1)[:-1], keep) for keep in (0, 2)),
        case("unread", _("The list ends with a call."), turn(2, 1)[:-2], 0),
        case("unread", _("The list ends with a question."), [*turn(2)[:-1], asked], 1),
        case("unread", _("The list ends with a reasoning item."), [*turn(2)[:-1], thought], 0),
        case("unread", _("The list has only results."), turn(3)[4:-1], 1),
        case("shapes", _("The messages have no `type`."), [user("Hi"), *turn(1, 1), user("?")], 1),
        case("shapes", _("Each item also has an `id` and a `status`."), marked, 1),
        case("shapes", _("Some items are of other kinds."), [other, thought, *turn(2), other], 1),
        case("shapes", _("Each `output` is a list of parts."), turn(1, 1, output=parts), 1),
        case("shapes", _("Each `output` is an empty text."), turn(1, 1, output=""), 1),
        case("shapes", _("The same turn is there three times."), again * 3, 1),
        case("shapes", at_once, [*crossed[:3], *crossed[:2:-1], reply], 1),
        case("shapes", _("The newest is already cleared."), turn(2) + turn(1, output=CLEARED), 2),
        case("edge", _("The list is empty."), [], 2),
        case("edge", _("No tool was called."), [asked, reply], 0),
        case("shapes", _("Each `output` is long."), [*kept_whole, reply], 1),
        case("shapes", _("The list is long."), [*long, reply], awkward.PAST_A_HUNDRED),
    ]


def drive(answer: Any, items: list[Item], keep: int) -> Seen:
    before = snapshot(items)
    returned = answer(items, keep)
    if not isinstance(returned, list) or not all(isinstance(item, dict) for item in returned):
        result = brief(returned)
        raise WrongResult(_(t"Expected a list of items, but got `{result}`."))
    return {"items": returned, "unchanged": items == before, "is_new": returned is not items}


def _is_result(item: Item) -> bool:
    return item.get("type") == "function_call_output"


def _clears_the_right_ones(given: Given, seen: Seen) -> Finding:
    items, keep, got = given["items"], given["keep"], seen["items"]
    if len(got) != len(items):
        count, due = len(got), len(items)
        return _(
            t"The returned list has length {count:,}; expected {due:,}. "
            t"Remove no item and add none: each call needs its result."
        )
    results = [place for place, item in enumerate(items) if _is_result(item)]
    last_other = max(
        (place for place, item in enumerate(items) if not _is_result(item)), default=-1
    )
    ages = {place: age for age, place in enumerate(reversed(results), 1)}
    for place, (item, found) in enumerate(zip(items, got, strict=True)):
        age, unread = ages.get(place, 0), place > last_other
        cleared = item | {"output": CLEARED}
        expected = cleared if age > keep and not unread else item
        if found == expected:
            continue
        if age and found == cleared and unread:
            return _(
                t"`items[{place}]` was cleared, but the model has not read it yet. "
                t"Keep every result at the very end of the list, whatever `keep` is."
            )
        if age and found == cleared:
            return _(
                t"`items[{place}]` was cleared, but it is result number {age} from the end, so it "
                t"should stay. Count the results only, from the newest. Take care with negative slices."
            )
        if age and found == item:
            return _(
                t"`items[{place}]` was not cleared. It is result number {age} from the end, and "
                t"another kind of item comes after it, so its `output` should be `CLEARED`."
            )
        difference = mismatch(found, expected, f"items[{place}]")
        return _(t"{difference} Change only the `output` of old results, and keep the order.")
    return None


@rule("the input is unchanged", "read", "edge", "unread", guard=True)
def unchanged(given: Given, seen: Seen) -> Finding:
    if not seen["unchanged"]:
        return _(
            "The items that were passed in have changed. A copy of a list still holds the same "
            "dicts, so make a new dict for each cleared result."
        )
    return None if seen["is_new"] else _("It returned the list that it was given. Make a new one.")


EXERCISE = Exercise(
    id="clear_results",
    name="clear_results",
    title="Clear old tool results",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("old results are cleared", "read", weight=2)(_clears_the_right_ones),
        rule("any keep", "edge")(_clears_the_right_ones),
        rule("unread results stay", "unread")(_clears_the_right_ones),
        rule(
            "everything else stays",
            "shapes",
            if_crash="Items differ in their keys. Some have no `type`, and some have no `role`.",
        )(_clears_the_right_ones),
        unchanged,
    ),
    hints=(
        "Go through the items from the newest to the oldest, and count the results that you pass.",
        "A result is unread until you have passed an item of another kind. "
        '`item | {"output": CLEARED}` is a new dict with all the other keys.',
    ),
    off_limits=("memorylab.worked.agents:clear_results",),
)
