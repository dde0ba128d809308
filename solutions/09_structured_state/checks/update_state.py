"""Lesson 09: saving a change without losing somebody else's."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from random import Random
from typing import Any

from autograder.checking.driving import brief, snapshot
from autograder.checking.exercise import Case, Exercise, Given, rule
from solutions.shared.stores.probes.on_sqlite import SQLiteProbe

CONFLICTS = 12  # past the usual limits on retries: 3, 5 and 10
_TABLE = (
    "CREATE TABLE states (user_id TEXT PRIMARY KEY, version INTEGER NOT NULL, body TEXT NOT NULL)"
)
_BYSTANDER = {"version": 1, "state": {"name": "Budi"}}


class _Refused(ValueError):
    """What a change raises when the new state would be invalid."""


def _setting(**fields: object) -> Callable[[Given], Given]:
    """A change that edits the state in place, as a change may."""

    def change(state: Given) -> Given:
        state.update(fields)
        return state

    return change


class _Bench:
    """Each public method is one script, named by a case."""

    def __init__(self, answer: Any, probe: SQLiteProbe, user_id: str) -> None:
        self._answer, self._probe, self._user_id = answer, probe, user_id
        self._db = probe.connect(probe.address)
        self._db.execute(_TABLE)
        self._put("budi", **_BYSTANDER)

    def saving(self, name: str) -> Given:
        changes: list[Callable[[Given], Given]] = [
            lambda state: {"name": name, "began_with": snapshot(state)},
            lambda state: {"name": state["name"], "step": "cart"},
            lambda state: state,
            lambda state: {},
        ]
        returned, rows = [], []
        for change in changes:
            returned.append(self._update(change))
            rows.append(self._row())
        return {"returned": returned, "rows": rows, "bystander": self._row("budi")}

    def refusal(self, start: Given | None) -> Given:
        def change(state: Given) -> Given:
            state["step"] = "payment"
            raise _Refused("the cart is empty")

        self._start_from(start)
        raised = False
        try:
            self._update(change)
        except _Refused:
            raised = True
        self._probe.insist_on_commit("update_state")
        return {"raised": raised, "row": self._row()}

    def race(self, start: Given | None) -> list[Given | None]:
        other_db = self._probe.connect(self._probe.address)
        self._update(_setting())  # an answer that never commits is told so, and not left waiting
        rows = []
        for race in self._probe.races():
            self._start_from(start)
            race.run(
                partial(self._answer, self._db, self._user_id, _setting(address="Bogor")),
                partial(self._answer, other_db, self._user_id, _setting(phone="0812")),
            )
            self._probe.insist_on_commit("update_state")
            rows.append(self._row())
        return rows

    def busy(self) -> Given:
        rival = {"saves": 0}

        def change(state: Given) -> Given:
            if rival["saves"] < CONFLICTS and not self._probe.holds_locks():
                rival["saves"] += 1
                self._put(self._user_id, 1 + rival["saves"], rival)
            return state | {"address": "Bogor"}

        self._start_from(rival)
        return {"returned": self._update(change), "row": self._row(), "rival": rival}

    def _update(self, change: Callable[[Given], Given]) -> Any:
        returned = snapshot(self._answer(self._db, self._user_id, change))
        self._probe.insist_on_commit("update_state")
        return returned

    def _start_from(self, state: Given | None) -> None:
        self._sql("DELETE FROM states WHERE user_id = ?", self._user_id)
        if state is not None:
            self._put(self._user_id, 1, state)

    def _put(self, user_id: str, version: Any, state: Any) -> None:
        self._sql("REPLACE INTO states VALUES (?, ?, ?)", user_id, version, json.dumps(state))

    def _row(self, user_id: str | None = None) -> Given | None:
        query = "SELECT version, body FROM states WHERE user_id = ?"
        rows = self._sql(query, user_id or self._user_id)
        return {"version": rows[0][0], "state": json.loads(rows[0][1])} if rows else None

    def _sql(self, statement: str, *values: object) -> list[Any]:
        """On a connection of our own, which sees only what has been committed."""
        with closing(sqlite3.connect(self._probe.address)) as db, db:
            return db.execute(statement, values).fetchall()


def cases(random: Random) -> list[Case]:
    name = random.choice(["Maya", "Maya Putri", "M. Putri"])
    starts = {"Maya has a saved state.": {"step": "cart"}, "Maya has no row yet.": None}
    awkward = {"script": "saving", "user_id": "o'brien", "name": "O'Brien\"); --\0"}
    return [
        Case("saving", "Maya's state is saved four times.", {"script": "saving", "name": name}),
        Case("saving", "The state of `o'brien` is saved.", awkward),
        *(
            Case(script, f"{situation} {event}", {"script": script, "start": start})
            for script, event in (
                ("refusal", "`change` raises ValueError."),
                ("race", "One worker sets her address while another sets her phone."),
            )
            for situation, start in starts.items()
        ),
        Case("busy", f"Another worker saves first, {CONFLICTS} times running.", {"script": "busy"}),
    ]


def drive(answer: Any, script: str, user_id: str = "maya", **given: Any) -> Any:
    with SQLiteProbe({}) as probe:
        return getattr(_Bench(answer, probe, user_id), script)(**given)


@rule("saves and returns", "saving", if_crash="Are the values passed as `?` parameters?")
def saves(given: Given, seen: Any) -> str | None:
    second = {"name": given["name"], "step": "cart"}
    states = [{"name": given["name"], "began_with": {}}, second, second, {}]
    for version, state in enumerate(states, start=1):
        row, returned = seen["rows"][version - 1], seen["returned"][version - 1]
        if row is None:
            return "No row was saved. A user with none starts from `{}`, and needs an INSERT."
        if row["state"] != state:
            return (
                f"Save {version} stored {brief(row['state'])}; expected {brief(state)}. "
                "Store exactly what `change` returns, given the saved state or else `{}`."
            )
        if row["version"] != version:
            return (
                f"After save {version} the version is {row['version']}. Each save adds 1, "
                "even one that changes nothing."
            )
        if returned != state:
            return f"Save {version} returned {brief(returned)}. Return the state that was saved."
    if seen["bystander"] != _BYSTANDER:
        return "Budi's row changed too. Does the UPDATE say whose row it means?"
    return None


@rule("a refused change saves nothing", "refusal", guard=True)
def refusal_saves_nothing(given: Given, seen: Any) -> str | None:
    if not seen["raised"]:
        return "The error never reached the caller, who will think it saved. Let it through."
    if seen["row"] != (given["start"] and {"version": 1, "state": given["start"]}):
        return f"Her row changed to {brief(seen['row'])}. Write only after `change` has returned."
    return None


_READ_AGAIN = (
    "Both read the same version, so only one may save it. The other must notice, "
    "read again and apply `change` to the new state."
)


@rule(
    "no lost update", "race", if_crash=f"A first INSERT can conflict too. {_READ_AGAIN}", weight=3
)
def no_lost_update(given: Given, seen: Any) -> str | None:
    state = (given["start"] or {}) | {"address": "Bogor", "phone": "0812"}
    for row in seen:
        if row and row["state"].keys() > state.keys():
            return (
                f"The saved state is {brief(row['state'])}, with keys from an earlier call. "
                "`change` may edit what it is given, so does each call get a new `{}`?"
            )
        if row is None or row["state"] != state:
            saved = brief(row and row["state"])
            return f"An update was lost: the saved state is {saved}. {_READ_AGAIN}"
        if row["version"] != (version := 2 + bool(given["start"])):
            return f"The version is {row['version']}; expected {version}. Each save adds 1."
    return None


@rule("keeps trying", "busy", if_crash="A conflict is no error: go round again.")
def keeps_trying(given: Given, seen: Any) -> str | None:
    state = seen["rival"] | {"address": "Bogor"}
    if not seen["row"]["state"] == seen["returned"] == state:
        return (
            f"It saved {brief(seen['row']['state'])} and returned {brief(seen['returned'])}; "
            f"expected {brief(state)}. Go round again, from the read, until a save succeeds."
        )
    return None


EXERCISE = Exercise(
    id="update_state",
    name="update_state",
    title="Save without losing an update",
    points=2,
    cases=cases,
    drive=drive,
    rules=(saves, refusal_saves_nothing, no_lost_update, keeps_trying),
    hints=(
        "Loop: read the version and body, call `change`, try to save, and return if that worked.",
        "`UPDATE ... WHERE user_id = ? AND version = ?` changes no row if somebody saved first. "
        "The cursor's `rowcount` tells you which happened. Run it inside `with db:` to commit.",
        "With no row yet, use `INSERT OR IGNORE` with version 1. Its `rowcount` is 0 if another "
        "worker inserted first, and then you go round again just the same.",
    ),
    off_limits=("memorylab.worked.state:update_state",),
)
