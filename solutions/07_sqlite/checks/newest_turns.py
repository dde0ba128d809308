"""Lesson 07: the query at the heart of a stored history."""

import json
import sqlite3
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise
from memorylab.messages import Turn
from solutions.shared.stores.history_cases import history_cases
from solutions.shared.stores.history_driver import Trial
from solutions.shared.stores.history_rules import (
    flat_work,
    leaves_none_out,
    newest_in_order,
    text_stays_text,
    whole_turns,
)
from solutions.shared.stores.probes.on_sqlite import SQLiteProbe

_TABLE = """
    CREATE TABLE messages (
        conversation_id TEXT, turn INTEGER, position INTEGER, body TEXT,
        PRIMARY KEY (conversation_id, turn, position)
    )
"""


class _HistoryAround:
    """Just enough of a history around the learner's function for the shared cases to run."""

    def __init__(self, newest_turns: Any, path: str) -> None:
        self.newest_turns = newest_turns
        self.db = sqlite3.connect(path)
        self.db.execute(_TABLE)
        self.lengths: dict[str, int] = {}

    def create(self, user_id: str) -> str:
        conversation_id = user_id + " " * len(self.lengths)  # as alike as two ids can be
        self.lengths[conversation_id] = 0
        return conversation_id

    def append(self, user_id: str, conversation_id: str, turn: Turn) -> None:
        self.lengths[conversation_id] += 1
        number = self.lengths[conversation_id]
        rows = [(conversation_id, number, at, json.dumps(body)) for at, body in enumerate(turn)]
        # Backwards, since only `position` promises an order.
        self.db.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", rows[::-1])

    def load(self, user_id: str, conversation_id: str, max_turns: int) -> Any:
        self.db.commit()
        return self.newest_turns(self.db, conversation_id, max_turns)


def cases(random: Random) -> list[Case]:
    shared = history_cases(random)
    quoted = next(case for case in shared if "user_id" in case.given)
    return [
        *(case for case in shared if case.kind in ("order", "shapes", "growth")),
        replace(quoted, call="The conversation's id is `o'brien`."),
        Case("text", "The conversation's id is empty.", quoted.given | {"user_id": ""}),
    ]


def drive(answer: Any, **given: Any) -> Any:
    return Trial.run(partial(_HistoryAround, answer), SQLiteProbe({}), **given)


EXERCISE = Exercise(
    id="newest_turns",
    name="newest_turns",
    title="Load the newest turns",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        newest_in_order,
        replace(whole_turns, if_crash="Decode each `body` with `json.loads`, and no more."),
        replace(text_stays_text, if_crash="Pass the id as a `?` parameter, never pasted into SQL."),
        leaves_none_out,
        flat_work,
    ),
    hints=(
        "Work in turn numbers, not rows. If the last turn is 10 and you want 3, which numbers "
        "do you want?",
        "`SELECT max(turn) ... WHERE conversation_id = ?` finds the last turn (None if there is "
        "none). Then select the rows with `turn > last - max_turns`.",
        "End that query with `ORDER BY turn, position`. Gather the decoded bodies in a dict "
        "keyed by turn, and return its values as a list.",
    ),
    off_limits=("memorylab.worked.queries:newest_turns",),
)
