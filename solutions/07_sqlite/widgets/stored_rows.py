"""The messages table, and which of its rows a query brings back."""

import json
import sqlite3
from contextlib import closing
from typing import Any

from autograder.language import _
from autograder.reporting.colours import BAD, FAINT, INK
from memorylab.messages import Message, Turn, flatten, text_of
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.controls import Live, slider
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import PARTS
from memorylab.widgets.table import Column, Table
from memorylab.widgets.transcript import part_of

_SCHEMA = """
CREATE TABLE conversations AS SELECT 'maya-1' AS id, 'maya' AS user_id;
CREATE TABLE messages (
    conversation_id TEXT, turn INTEGER, position INTEGER, body TEXT,
    PRIMARY KEY (conversation_id, turn, position)
);
"""


def draw_table(turns: list[Turn], loaded: list[Message], query: str) -> Figure:
    split = [turn for turn in turns if 0 < sum(m in loaded for m in turn) < len(turn)]
    if not loaded:
        headline = _(t"{query} loads nothing")
    elif loaded[0]["role"] == "tool":
        headline = _(t"{query} loads a tool result without its call, which the API refuses")
    elif split:
        headline = _(t"{query} loads an answer without its question")
    else:
        headline = _(t"{query} loads whole turns only")
    rows = []
    for number, turn in enumerate(turns, 1):
        shade = (BAD, 0.18) if turn in split else None
        for position, message in enumerate(turn):
            mark, ink = Text(), FAINT
            if message in loaded:
                mark, ink = Text(_("loaded"), key=PARTS[part_of(message)]), INK
            cells = (number, position, message["role"], text_of(message))
            rows.append([mark, *(Text(str(cell), ink, data=True, shade=shade) for cell in cells)])
    columns = [*map(Column, ("", "turn", "position", "role")), Column("body", rest=1)]
    figure = Figure(headline, Table(columns, rows))
    if split:
        figure.add(note(_("The shaded turn was loaded only in part.")))
    return figure


def row_limit(turns: list[Turn], newest_turns: Any = None) -> Live:
    """What a LIMIT on rows loads from these turns or, given `newest_turns`, what that loads."""

    def stored() -> closing[sqlite3.Connection]:
        db = sqlite3.connect(":memory:")
        db.executescript(_SCHEMA)
        rows = [
            ("maya-1", number, position, json.dumps(message))
            for number, turn in enumerate(turns, 1)
            for position, message in enumerate(turn)
        ]
        db.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", rows)
        return closing(db)

    def by_rows(limit: int) -> Figure:
        query = f"SELECT body FROM messages ORDER BY turn DESC, position DESC LIMIT {limit}"
        with stored() as db:
            loaded = [json.loads(body) for (body,) in db.execute(query)][::-1]
        figure = draw_table(turns, loaded, f"LIMIT {limit}")
        figure.blocks.insert(0, Text(query, FAINT, mono=True, data=True))
        return figure

    def by_turns(limit: int) -> Figure:
        def attempt(answer: Any) -> Figure:
            with stored() as db:
                loaded = [{**message} for message in flatten(answer(db, "maya-1", limit))]
            return draw_table(turns, loaded, f"max_turns={limit}")

        return yours_or_ours(newest_turns, attempt, "newest_turns")

    if newest_turns:
        return Live(by_turns, limit=slider("max_turns", 2, 0, len(turns)))
    return Live(by_rows, limit=slider("LIMIT", 4, 0, len(flatten(turns))))
