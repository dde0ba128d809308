"""One user's turns and summaries, with their vectors, in one SQLite file that only grows."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memorylab.embeddings import embed
from memorylab.errors import BadInput
from memorylab.layers.passages import Passage, spoken_pieces
from memorylab.messages import Message
from memorylab.word_vectors import DIMENSIONS, Vector

VERSION = 1
_CREATE = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS entries (
        number INTEGER PRIMARY KEY, day TEXT, covers INTEGER, body TEXT, vectors BLOB
    );
    PRAGMA user_version = {VERSION};
"""


class Entry(NamedTuple):
    number: int  # 1, 2, 3...
    covers: int  # for a summary, the number of the last turn in it; 0 for a turn
    messages: list[Message]
    passages: list[Passage]
    vectors: Vector  # a row for each passage


class Journal:
    """Every write is on disk before it returns. Several processes may share the file."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self._path = path
        self._last_read = 0
        with self._transaction() as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise BadInput(f"{path} was written by a newer release. Update memory-lab.")
            if not version:
                database.executescript(_CREATE)

    def write_turn(self, turn: list[Message]) -> None:
        self._write(turn, covers=0)

    def write_summary(self, text: str, covers: int) -> None:
        """Record a summary of the turns up to the entry numbered `covers`."""
        self._write([{"role": "summary", "content": text}], covers)

    def unread(self) -> list[Entry]:
        """The entries that this object has not returned yet, oldest first, whoever wrote them."""
        with self._transaction() as database:
            query = "SELECT * FROM entries WHERE number > ? ORDER BY number"
            entries = [_entry(*row) for row in database.execute(query, [self._last_read])]
        if entries:
            self._last_read = entries[-1].number
        return entries

    def _write(self, messages: list[Message], covers: int) -> None:
        pieces = spoken_pieces(messages)
        vectors = embed([text for _, text in pieces])
        body = json.dumps({"messages": messages, "pieces": pieces})
        row = (date.today().isoformat(), covers, body, vectors.tobytes())
        with self._transaction() as database:
            database.execute("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?)", row)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        # A connection for each use leaves nothing to close, and works from any thread.
        with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            yield database


def _entry(number: int, day: str, covers: int, body: str, vectors: bytes) -> Entry:
    saved = json.loads(body)
    passages = [Passage((number, i), day, *piece) for i, piece in enumerate(saved["pieces"])]
    rows = np.frombuffer(vectors, dtype=np.float32).reshape(-1, DIMENSIONS)
    return Entry(number, covers, saved["messages"], passages, rows)
