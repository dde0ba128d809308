"""Runs `update_state` against SQLite: step by step, in a race, and under many conflicts."""

import json
import sqlite3
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from copy import deepcopy
from functools import partial
from typing import Any, TypedDict
from unittest import mock

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Given
from autograder.language import _
from solutions.shared.stores.probes.on_sqlite import SQLiteProbe

_TABLE = (
    "CREATE TABLE states (user_id TEXT PRIMARY KEY, version INTEGER NOT NULL, body TEXT NOT NULL)"
)
_ERRORS = {error.__name__: error for error in (ValueError, KeyError, RuntimeError)}
# After this long the conflicts stop, so an answer that waits between tries still passes in time.
_CONFLICT_SECONDS = 2.0


class Step(TypedDict):
    does: str  # "set", "keep", "replace", an error to raise, or "outside": another program saves
    user: str
    fields: Given
    worker: int  # which of two connections


class Row(TypedDict):
    version: Any
    state: Any


class Call(TypedDict):
    changed_from: list[dict[str, Any]]  # what `change` was given: in a step, only the first time
    returned: Any
    raised: bool
    conflicts: int
    row: Row | None  # the user's, afterwards


def changed(state: Given, step: Step) -> Given:
    """The reference model: the user's state after a step that saves."""
    if step["does"] == "keep":
        return state
    return state | step["fields"] if step["does"] == "set" else step["fields"]


def run_steps(answer: Any, steps: list[Step]) -> tuple[list[Call], dict[str, Row]]:
    with _in_memory(connections=3) as (ours, *workers):
        calls = []
        for step in steps:
            call = _new_call()
            if step["does"] == "outside":
                _save(ours, step["user"], step["fields"])
            else:
                _run_step(answer, workers[step["worker"]], step, call)
            call["row"] = _row(ours, step["user"])
            calls.append(call)
        rows = ours.execute("SELECT user_id, version, body FROM states").fetchall()
        return calls, {str(user): _parsed(version, body) for user, version, body in rows}


def _run_step(answer: Any, db: sqlite3.Connection, step: Step, call: Call) -> None:
    error = _ERRORS.get(step["does"])

    def change(state: Given) -> Given:
        is_first = not call["changed_from"]
        if not isinstance(state, dict):
            found = brief(state)
            raise WrongResult(_(t"`change` was given `{found}`. It takes the state as a dict."))
        if is_first:
            call["changed_from"].append(deepcopy(state))
        if error and is_first:  # only once, so that an answer that tries again does come to an end
            state["step"] = "payment"
            raise error("the cart is empty")
        if step["does"] == "set":
            state.update(deepcopy(step["fields"]))  # a change may edit what it is given
            return state
        return changed(state, step)

    try:
        call["returned"] = deepcopy(answer(db, step["user"], change))
    except Exception as raised:
        if type(raised) is not error:
            raise
        call["raised"] = True
    _insist_on_commit(db)


def run_conflicts(answer: Any, count: int, same_state: bool) -> Call:
    call, deadline = _new_call(), time.monotonic() + _CONFLICT_SECONDS

    def change(state: Given) -> Given:
        if call["conflicts"] < count and time.monotonic() < deadline:
            with suppress(sqlite3.OperationalError):  # the answer holds a lock, as it may
                _save(ours, "maya", {"saves": 0 if same_state else call["conflicts"] + 1})
                call["conflicts"] += 1
        return state | {"address": "Bogor"}

    with _in_memory(connections=2) as (ours, db), _room_to_retry(count):
        _save(ours, "maya", {"saves": 0})
        call["returned"] = answer(db, "maya", change)
        _insist_on_commit(db)
        call["row"] = _row(ours, "maya")
    return call


@contextmanager
def _room_to_retry(count: int) -> Iterator[None]:
    """An answer may sleep between its tries, or make each by calling itself."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 3 * count)
    try:
        with mock.patch.object(time, "sleep", lambda seconds: None):
            yield
    finally:
        sys.setrecursionlimit(limit)


def run_races(answer: Any, start: Given | None) -> list[Call]:
    """On a file, since only there does one connection wait for another's lock."""
    calls = []
    with SQLiteProbe({}) as probe:
        ours, first, second = (probe.connect(probe.address) for _number in range(3))
        ours.isolation_level = None
        ours.execute(_TABLE)
        answer(first, "maya", _setting())
        _insist_on_commit(first)  # an answer that never commits is told so, and not left waiting
        for race in probe.races():
            ours.execute("DELETE FROM states")
            if start is not None:
                _save(ours, "maya", start)
            call = _new_call()
            race.run(
                partial(_set_address, answer, first, call),
                partial(answer, second, "maya", _setting(phone="0812")),
            )
            _insist_on_commit(first, second)
            call["row"] = _row(ours, "maya")
            calls.append(call)
    return calls


def _set_address(answer: Any, db: sqlite3.Connection, call: Call) -> None:
    def change(state: Given) -> Given:
        call["changed_from"].append(deepcopy(state))
        return _setting(address="Bogor")(state)

    call["returned"] = deepcopy(answer(db, "maya", change))


def _setting(**fields: object) -> Callable[[Given], Given]:
    def change(state: Given) -> Given:
        state.update(fields)
        return state

    return change


@contextmanager
def _in_memory(connections: int) -> Iterator[list[sqlite3.Connection]]:
    """Connections to one new database. The first is the check's own, and commits at once."""
    address = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared"
    with ExitStack() as stack:
        opened = [
            stack.enter_context(closing(sqlite3.connect(address, uri=True)))
            for _number in range(connections)
        ]
        opened[0].isolation_level = None
        opened[0].execute(_TABLE)
        yield opened


def _insist_on_commit(*connections: sqlite3.Connection) -> None:
    if any(db.in_transaction for db in connections):
        raise WrongResult(
            _(
                "`update_state` finished with its transaction still open, which locks every other "
                "worker out and loses the work if the program stops. Is it committed, or "
                "rolled back on an error?"
            )
        )


def _save(db: sqlite3.Connection, user: str, state: Given) -> None:
    db.execute(
        "INSERT INTO states VALUES (?, 1, ?) "
        "ON CONFLICT DO UPDATE SET version = version + 1, body = excluded.body",
        [user, json.dumps(state)],
    )


def _row(db: sqlite3.Connection, user: str) -> Row | None:
    rows = db.execute("SELECT version, body FROM states WHERE user_id = ?", [user]).fetchall()
    return _parsed(*rows[0]) if rows else None


def _parsed(version: object, body: str) -> Row:
    try:
        return {"version": version, "state": json.loads(body)}
    except ValueError:
        saved = brief(body)
        raise WrongResult(
            _(t"The saved body is {saved}, which is not JSON. Save all that `json.dumps` gives.")
        ) from None


def _new_call() -> Call:
    return {"changed_from": [], "returned": None, "raised": False, "conflicts": 0, "row": None}
