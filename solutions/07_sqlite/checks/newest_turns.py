"""Lesson 07: the query at the heart of a stored history."""

import json
import sqlite3
from dataclasses import replace
from random import Random
from typing import Any, cast

from autograder.checking.exercise import Case, Exercise, Finding, Given
from autograder.language import N_, _
from memorylab.messages import Turn
from solutions.shared import awkward
from solutions.shared.stores.history_cases import history_cases, numbered_turn
from solutions.shared.stores.history_driver import Chat, Scripts
from solutions.shared.stores.history_rules import (
    by_script,
    come_back_whole,
    flat_work,
    leaves_none_out,
    newest_in_order,
    shown_id,
    text_stays_text,
    whole_turns,
)
from solutions.shared.stores.history_traces import Trace, Turns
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


class _Trace(Trace, total=False):
    near_conversations: list[Turns]  # the newest turn of each id


class _Scripts(Scripts):
    def near_conversations(self, stored: dict[str, list[Turn]]) -> list[Turns]:
        history = self._open()
        history.lengths = dict.fromkeys(stored, 0)
        chats = [Chat(history, conversation_id=conversation_id) for conversation_id in stored]
        for chat in chats:
            chat.append(*stored[chat.id])
        return [chat.load(1) for chat in chats]

    def _open(self) -> _HistoryAround:
        return _HistoryAround(self._answer, self._probe.address)


def cases(random: Random) -> list[Case]:
    shared = history_cases(random)
    quoted = next(case for case in shared if "user_id" in case.given)
    # The first of each pair is longer, so that its last turn's number is of no use to the second.
    stored = {
        conversation_id: [numbered_turn(10 * pair + 5 * side + n) for n in range(2 - side)]
        for pair, near in enumerate(awkward.NEAR_IDS)
        for side, conversation_id in enumerate(near.value)
    }
    near_ids = {"script": "near_conversations", "stored": stored}
    return [
        *(case for case in shared if case.kind in ("order", "shapes", "growth", "many_turns")),
        replace(quoted, call=_("The conversation's id is `o'brien`.")),
        Case("text", _("The conversation's id is empty."), quoted.given | {"user_id": ""}),
        Case("text", _("Some conversations have ids that are nearly the same."), near_ids),
    ]


def drive(answer: Any, **given: Any) -> _Trace:
    return cast("_Trace", _Scripts.run(answer, SQLiteProbe({}), **given))


def keeps_ids_apart(given: Given, loads: list[Turns]) -> Finding:
    found = dict(zip(given["stored"], loads, strict=False))
    for near in awkward.NEAR_IDS:
        for own, other in (near.value, near.value[::-1]):
            # Which of its own turns came back is another rule's business.
            turns, stored = found.get(own), given["stored"][own]
            if not turns or any(turn not in stored for turn in turns):
                asked, beside = shown_id(own), shown_id(other)
                fault = _(
                    t"For the id `{asked}` it did not return that conversation's own turn. "
                    t"The table also has the id `{beside}`."
                )
                advice = _("Compare the conversation's id with `=`, just as it was given.")
                return f"{fault} {_(near.about)} {advice}"
    return None


EXERCISE = Exercise(
    id="newest_turns",
    name="newest_turns",
    title="Load the newest turns",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        newest_in_order,
        replace(whole_turns, if_crash=N_("Decode each `body` with `json.loads`, and no more.")),
        replace(
            text_stays_text,
            judge=by_script(store_and_load=come_back_whole, near_conversations=keeps_ids_apart),
            if_crash=N_("Pass the id as a `?` parameter, never pasted into SQL."),
        ),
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
