"""Lesson 15: the Agents SDK's Session protocol, compared with one plain list for each session."""

import inspect
import sqlite3
from collections import defaultdict
from contextlib import closing
from functools import partial
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.checking.sequences import sequence_case
from autograder.language import _
from memorylab.items import Item, tool_call, tool_result
from memorylab.messages import assistant, user
from memorylab.model.agents_sdk import run_async
from solutions.shared import awkward
from solutions.shared.mismatch import mismatch

ITEMS_TABLE = (
    "CREATE TABLE items (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, item TEXT NOT NULL)"
)
UNSAVABLE = "unsavable"  # a key whose value the driver replaces with one that is not JSON
REFUSED = "refused by the table"
_TRIGGER = f"""CREATE TRIGGER refuse BEFORE INSERT ON items WHEN NEW.item LIKE '%{REFUSED}%'
    BEGIN SELECT RAISE(ABORT, 'this row cannot be written'); END"""
_SHOWN = 8


class Step(TypedDict):
    id: str
    object: int  # each session has two
    method: str
    arguments: list[Any]
    fails: bool


class Outcome(TypedDict):
    returned: Any
    raised: bool
    committed: bool
    rows: int  # in the whole table


def _step(who: str, method: str, *arguments: Any, second: int = 0, fails: bool = False) -> Step:
    return {
        "id": who,
        "object": second,
        "method": method,
        "arguments": [*arguments],
        "fails": fails,
    }


def _written(step: Step) -> str:
    values = [f"<{len(a)} items>" if isinstance(a, list) else repr(a) for a in step["arguments"]]
    return f"`{brief(step['id'])}{' #2' * step['object']}: {step['method']}({''.join(values)})`"


def _describe(steps: list[Step]) -> str:
    calls = ", ".join(["..."] * (len(steps) > _SHOWN) + [*map(_written, steps[-_SHOWN:])])
    if any(step["object"] for step in steps):
        return _(t"The calls, by session id, where `#2` is a second object with that id: {calls}.")
    return _(t"The calls, by session id: {calls}.")


def _turn(random: Random) -> list[Item]:
    n = random.randint(1000, 9999)
    call = tool_call(f"call_{n}", "track_order", f'{{"order_id": "SC-{n}"}}')
    reply = assistant("") | {
        "id": f"msg_{n}",
        "content": [{"type": "output_text", "text": "Here."}],
    }
    return [user(f"Where is SC-{n}?"), call, tool_result(f"call_{n}", "In Bogor."), reply]


def _mixed(random: Random) -> list[Step]:
    steps = []
    for _number in range(24):
        step = partial(_step, random.choice(["maya", "budi"]), second=random.randrange(2))
        choices = [
            step("add_items", _turn(random)[: random.randint(1, 4)]),
            step("pop_item"),
            step("clear_session"),
            step("get_items", random.randint(1, 5)),
        ]
        steps += [*random.choices(choices, [6, 3, 1, 2]), step("get_items")]
    return steps


def cases(random: Random) -> list[Case]:
    def case(kind: str, *steps: Step) -> Case:
        return sequence_case(kind, list(steps), _describe)

    def add(who: str = "maya") -> Step:
        return _step(who, "add_items", _turn(random))

    maya = partial(_step, "maya")
    get, pop, clear = maya("get_items"), maya("pop_item"), maya("clear_session")
    other, again = _step("budi", "get_items"), maya("get_items", second=1)
    same = maya("add_items", [_turn(random)[3], user("Yes"), user("Yes")])
    thought = {"type": "reasoning", "summary": [], "status": None, "n": [0, 1.5, False]}
    odd = [thought, {}, *(user(text.value) for text in awkward.TEXTS)]
    odd.append(tool_result("c", awkward.long_text(Random(0))))
    many = maya("add_items", [{"n": n} for n in range(awkward.PAST_A_THOUSAND)])
    pairs = [near.value for near in awkward.NEAR_IDS]
    ids = [who for pair in pairs for who in pair]
    near = [_step(who, "add_items", [{"n": n}, {"n": -n}]) for n, who in enumerate(ids)]
    near += [_step(who, "pop_item") for who in ids]
    near += [_step(pair[1], "clear_session") for pair in pairs]
    near += [_step(who, "get_items") for who in ids]

    def failing(bad: Item) -> Case:
        broken = maya("add_items", [*_turn(random)[:2], bad, user("More")], fails=True)
        return case("failure", add(), broken, get, add(), get)

    return [
        case("store", get, add(), get, add(), maya("add_items", []), get),
        case("limit", add(), add(), *(maya("get_items", n) for n in (3, 1, 2, 8, 9, 0, None)), get),
        case("remove", add(), pop, get, pop, add(), get, clear, get, pop, clear, add(), get),
        case("apart", add(), add("budi"), get, maya("get_items", 2), pop, other, clear, pop, other),
        case("objects", again, add(), again, pop, again, clear, again),
        case("table", add()),
        failing({UNSAVABLE: True}),
        failing(user(REFUSED)),
        case("store", same, same, get),
        case("remove", same, same, pop, get, maya("add_items", [{}]), pop, get),
        case("objects", *_mixed(random)),
        case("store", maya("add_items", odd), get),
        case("apart", *near),
        Case("store", _describe([many, get]), {"steps": [many, get]}),
        Case("limit", _describe(most := [many, maya("get_items", 1050)]), {"steps": most}),
    ]


def drive(answer: Any, steps: list[Step]) -> list[Outcome]:
    return run_async(partial(_play, answer, steps))


async def _play(answer: Any, steps: list[Step]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    sessions: dict[tuple[str, int], Any] = {}
    # An answer may do its work in another thread, as the SDK's own session does.
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as db:
        db.executescript(f"{ITEMS_TABLE}; {_TRIGGER}")
        for step in steps:
            if (key := (step["id"], step["object"])) not in sessions:
                sessions[key] = answer(db, step["id"])
            returned, raised = await _call(sessions[key], step)
            committed = not db.in_transaction
            (rows,) = db.execute("SELECT count(*) FROM items").fetchone()
            outcomes.append(
                {"returned": returned, "raised": raised, "committed": committed, "rows": rows}
            )
    return outcomes


async def _call(session: Any, step: Step) -> tuple[Any, bool]:
    method, arguments = step["method"], step["arguments"]
    if step["fails"]:
        arguments = [[{UNSAVABLE: object()} if UNSAVABLE in i else i for i in arguments[0]]]
    call = getattr(session, method)
    # The SDK passes the limit by name.
    pending = call(limit=arguments[0]) if method == "get_items" and arguments else call(*arguments)
    if not inspect.isawaitable(pending):
        raise WrongResult(_(t"The SDK awaits `{method}`, so define it with `async def`."))
    try:
        returned = await pending
    except NotImplementedError:
        raise
    except Exception:
        if not step["fails"]:
            raise
        return None, True
    if method == "get_items" and not isinstance(returned, list):
        result = brief(returned)
        raise WrongResult(_(t"Expected a list from `get_items`, but got `{result}`."))
    return snapshot(returned) if method in ("get_items", "pop_item") else None, False


def _advice(step: Step) -> str:
    if step["method"] == "pop_item":
        return _("Remove and return the newest item of this session, as a dict, or return `None`.")
    if step["arguments"] not in ([], [None]):
        return _(
            "Return this session's newest `limit` items, oldest first. A limit of 0 gives none."
        )
    return _(
        "Return each item that this session has now, as a dict, oldest first. "
        "Does every statement, also in the earlier calls, touch only the right rows?"
    )


def _as_lists_would(given: Given, seen: list[Outcome]) -> Finding:
    lists: dict[str, list[Item]] = defaultdict(list)
    after_failure = False
    for step, outcome in zip(given["steps"], seen, strict=False):
        items, call = lists[step["id"]], _written(step)
        expected: Any = None
        if step["fails"]:
            after_failure = True
            if not outcome["raised"]:
                return _(t"In {call}, the third item cannot be saved. Let that error through.")
        elif step["method"] == "add_items":
            items += step["arguments"][0]
        elif step["method"] == "clear_session":
            items.clear()
        elif step["method"] == "pop_item":
            expected = items.pop() if items else None
        else:
            limit = next(iter(step["arguments"]), None)
            expected = items if limit is None else items[max(0, len(items) - limit) :]
        got = outcome["returned"]
        if got != expected and (difference := mismatch(got, expected, "result")):
            advice = _advice(step)
            if after_failure:
                advice = _("An `add_items` failed at its third item, so none of them may stay.")
            return _(t"{call} gave the wrong result. {difference} {advice}")
    return None


@rule("the items are in the table", "table", guard=True)
def in_the_table(given: Given, seen: list[Outcome]) -> Finding:
    rows, due = seen[-1]["rows"] if seen else 0, len(given["steps"][0]["arguments"][0])
    if rows == due:
        return None
    return _(t"The table's row count is {rows}; expected {due}. Keep one row for each item.")


@rule("each change is committed", "objects", "remove", "failure", guard=True)
def committed(given: Given, seen: list[Outcome]) -> Finding:
    for step, outcome in zip(given["steps"], seen, strict=False):
        if not outcome["committed"]:
            call = _written(step)
            return _(t"After {call}, a transaction is still open. Write inside `with self.db:`.")
    return _as_lists_would(given, seen)


EXERCISE = Exercise(
    id="agent_session",
    name="AgentSession",
    title="A session",
    points=3,
    cases=cases,
    drive=drive,
    rules=(
        rule("items come back as they were", "store", weight=2)(_as_lists_would),
        rule("the newest up to a limit", "limit")(_as_lists_would),
        rule("pop and clear", "remove", if_crash="The session may be empty.")(_as_lists_would),
        rule("sessions stay apart", "apart", weight=2)(_as_lists_would),
        rule("all or none", "failure")(_as_lists_would),
        committed,
        in_the_table,
    ),
    hints=(
        "Every statement needs the session's id, passed as a `?` parameter. Write each item with "
        "`json.dumps`, and read it with `json.loads`.",
        "For the newest items, use `ORDER BY id DESC LIMIT ?`, and reverse the rows in Python. "
        "In SQLite, a limit of -1 means no limit.",
        "In `pop_item`, select the newest row's `id` and `item`, then delete by that `id`. In "
        "`add_items`, put all the inserts inside one `with self.db:`.",
    ),
    off_limits=("memorylab.worked.agents:AgentSession",),
)
