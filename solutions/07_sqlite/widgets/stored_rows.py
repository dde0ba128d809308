"""The messages table, and which of its rows a query brings back."""

import json
import sqlite3
from contextlib import closing
from typing import Any

from autograder.reporting.colours import BAD, FAINT, GRID, INK
from memorylab.messages import Message, Turn, flatten, text_of
from memorylab.widgets.canvas import MARGIN, PARTS, WIDTH, Canvas, shorten
from memorylab.widgets.controls import Live, slider, yours_or_ours
from memorylab.widgets.transcript import ROW_HEIGHT, part_of
from memorylab.worked import queries, sqlite_history

_TOP = 72
_COLUMNS = {"turn": 84, "position": 120, "role": 180, "body": 250}


def draw_table(turns: list[Turn], loaded: list[Message], query: str, caption: str) -> str:
    split = [turn for turn in turns if 0 < sum(m in loaded for m in turn) < len(turn)]
    if loaded and loaded[0]["role"] == "tool":
        outcome = "a tool result without its call, which the API refuses"
    elif split:
        outcome = "an answer without its question"
    else:
        outcome = "whole turns only" if loaded else "nothing"
    canvas = Canvas(f"{query} loads {outcome}", caption)
    for title, left in _COLUMNS.items():
        canvas.text(left, _TOP - 6, title, colour=FAINT, mono=True, size=11)
    y = _TOP
    for number, turn in enumerate(turns, 1):
        canvas.line([(MARGIN, y), (WIDTH - MARGIN, y)], colour=GRID)
        if turn in split:
            box = (MARGIN - 4, y, WIDTH - 2 * MARGIN + 8, ROW_HEIGHT * len(turn))
            canvas.outline(box, colour=BAD, dashes="6 4")
        for position, message in enumerate(turn):
            if message in loaded:
                canvas.boxes([(MARGIN, y + 3, 18, 13)], PARTS[part_of(message)])
                canvas.text(MARGIN + 23, y + 14, "loaded", size=11)
            cells = (number, position, message["role"], shorten(text_of(message), 70))
            for left, cell in zip(_COLUMNS.values(), cells, strict=True):
                canvas.text(left, y + 14, str(cell), colour=INK if message in loaded else FAINT)
            y += ROW_HEIGHT
    return canvas.svg(y + 10)


def row_limit(turns: list[Turn], newest_turns: Any = None) -> Live:
    """What a LIMIT on rows loads from these turns or, given `newest_turns`, what that loads."""

    def stored() -> closing[sqlite3.Connection]:
        history = sqlite_history.SQLiteHistory(":memory:")
        rows = [
            ("maya-1", number, position, json.dumps(message))
            for number, turn in enumerate(turns, 1)
            for position, message in enumerate(turn)
        ]
        history.db.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", rows)
        return closing(history.db)

    def by_rows(limit: int) -> str:
        query = f"SELECT body FROM messages ORDER BY turn DESC, position DESC LIMIT {limit}"
        with stored() as db:
            loaded = [json.loads(body) for (body,) in db.execute(query)][::-1]
        return draw_table(turns, loaded, f"LIMIT {limit}", query)

    def by_turns(limit: int) -> str:
        def attempt(answer: Any) -> list[Message]:
            with stored() as db:
                return [{**message} for message in flatten(answer(db, "maya-1", limit))]

        loaded, caption = yours_or_ours(newest_turns, attempt, queries.newest_turns)
        return draw_table(turns, loaded, f"max_turns={limit}", caption)

    if newest_turns:
        return Live(by_turns, limit=slider("max_turns", 2, 0, len(turns)))
    return Live(by_rows, limit=slider("LIMIT", 4, 0, len(flatten(turns))))
