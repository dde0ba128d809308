"""One user's turns and summaries, with their vectors, in one SQLite file."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from datetime import date
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from memorylab.errors import BadInput
from memorylab.layers.embedders import Embedder, EmbedTexts, find_embedder
from memorylab.layers.passages import Passage, spoken_pieces
from memorylab.layers.turns import readable_turn
from memorylab.messages import Message
from memorylab.word_vectors import Vector

# For replaying a past through a memory whose `add` takes no date.
DEFAULT_DAY: ContextVar[date | None] = ContextVar("default_day", default=None)

# The statements that take a file from each version to the next.
_UPGRADES = (
    (
        """CREATE TABLE entries (
            number INTEGER PRIMARY KEY, day TEXT, covers INTEGER, body TEXT, vectors BLOB
        )""",
    ),
    (
        "ALTER TABLE entries ADD COLUMN embedder TEXT",
        "ALTER TABLE entries ADD COLUMN signs BLOB",
        "CREATE TABLE state (identity TEXT, closed INTEGER)",
        "INSERT INTO state SELECT hex(randomblob(16)), coalesce(max(covers), 0) FROM entries",
    ),
)
VERSION = len(_UPGRADES)


class Entry(NamedTuple):
    number: int  # 1, 2, 3...
    covers: int  # for a summary, the number of the last turn in it; 0 for a turn
    messages: list[Message]
    passages: list[Passage]
    vectors: Vector  # a row for each passage
    signs: list[bytes]  # for each passage, the vectors of its words, as `Embedding` keeps them
    day: str


class Journal:
    """Every write is on disk before it returns. Several processes may share the file.

    `unread` also brings `identity` and `closed` up to date. Call it from one thread at a time.
    """

    def __init__(self, path: Path, embedder: str | EmbedTexts | Embedder = "english") -> None:
        self._path = path
        self._embedder = find_embedder(embedder)
        self._last_read = 0
        self.closed = 0  # the number of the last turn whose conversation has ended
        with self._transaction() as database:
            # It changes when the file is erased or deleted. What was read before is then void.
            self.identity: str = database.execute("SELECT identity FROM state").fetchone()[0]

    def write_turn(self, turn: list[Message], when: date | None = None) -> None:
        day = (when or DEFAULT_DAY.get() or date.today()).isoformat()[:10]
        row = self._embedded(turn, spoken_pieces(turn)) | {"day": day}
        with self._transaction() as database:
            database.execute(
                "INSERT INTO entries VALUES (NULL, :day, 0, :body, :vectors, :embedder, :signs)",
                row,
            )

    def write_summary(self, text: str, covers: int, identity: str | None = None) -> None:
        """Record a summary of the turns up to the entry numbered `covers`, dated as that turn.

        It is dropped if, since those turns were read, they were erased or someone else did this.
        """
        messages = [{"role": "summary", "content": text}]
        row = self._embedded(messages, spoken_pieces(messages))
        row |= {"covers": covers, "identity": identity or self.identity}
        with self._transaction() as database:
            database.execute(
                """INSERT INTO entries SELECT NULL,
                    coalesce((SELECT day FROM entries WHERE number = :covers), date('now')),
                    :covers, :body, :vectors, :embedder, :signs
                FROM state WHERE identity = :identity AND NOT (:once AND EXISTS (
                    SELECT 1 FROM entries WHERE number > :covers AND covers >= :covers
                ))""",
                row | {"once": identity is not None},
            )

    def close_conversation(self) -> None:
        """Record that the turns so far are over, whether or not they get a summary."""
        with self._transaction() as database:
            database.execute(
                "UPDATE state SET closed = (SELECT coalesce(max(number), 0) FROM entries)"
            )

    def erase(self) -> None:
        """Overwrite every entry. The empty file stays, since another process may have it open."""
        with self._transaction() as database:
            database.execute("DELETE FROM entries")
            database.execute("UPDATE state SET identity = ?, closed = 0", [secrets.token_hex(16)])
            database.commit()
            database.execute("VACUUM")

    def unread(self) -> list[Entry]:
        """The entries that this object has not returned yet, oldest first, whoever wrote them."""
        with self._transaction() as database:
            database.execute("BEGIN")  # both queries see the same moment
            identity, closed = database.execute("SELECT * FROM state").fetchone()
            after = self._last_read if identity == self.identity else 0
            query = "SELECT * FROM entries WHERE number > ? ORDER BY number"
            rows: list[Any] = database.execute(query, [after]).fetchall()
        stale = {
            place: self._embedded_again(row)
            for place, row in enumerate(rows)
            if row["embedder"] != self._embedder.name
        }
        if stale:
            with self._transaction() as database:
                database.executemany(
                    """UPDATE entries
                    SET body = :body, vectors = :vectors, embedder = :embedder, signs = :signs
                    WHERE number = :number AND :identity IN (SELECT identity FROM state)""",
                    (row | {"identity": identity} for row in stale.values()),
                )
        entries = [_entry(stale.get(place, row)) for place, row in enumerate(rows)]
        self.identity, self.closed = identity, closed
        self._last_read = entries[-1].number if entries else after
        return entries

    def _embedded(self, messages: list[Message], pieces: list[tuple[str, str]]) -> dict[str, Any]:
        embeddings = self._embedder.embed([text for _, text in pieces])
        sizes = [len(embedding.signs) for embedding in embeddings]
        return {
            "body": json.dumps({"messages": messages, "pieces": pieces, "sign_bytes": sizes}),
            "vectors": b"".join(embedding.vector.tobytes() for embedding in embeddings),
            "signs": b"".join(embedding.signs for embedding in embeddings),
            "embedder": self._embedder.name,
        }

    def _embedded_again(self, row: sqlite3.Row) -> dict[str, Any]:
        messages = json.loads(row["body"])["messages"]
        pieces = spoken_pieces(messages if row["covers"] else readable_turn(messages))
        return dict(row) | self._embedded(messages, pieces)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            self._path.touch(mode=0o600, exist_ok=False)
        # A connection for each use leaves nothing to close, and works from any thread.
        with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            database.row_factory = sqlite3.Row
            database.execute("PRAGMA secure_delete = ON")
            if self._version(database) < VERSION:
                database.execute("BEGIN IMMEDIATE")  # another process may be doing the same
                for upgrade in _UPGRADES[self._version(database) :]:
                    for statement in upgrade:
                        database.execute(statement)
                database.execute(f"PRAGMA user_version = {VERSION}")
                database.commit()
            yield database

    def _version(self, database: sqlite3.Connection) -> int:
        try:
            version: int = database.execute("PRAGMA user_version").fetchone()[0]
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise BadInput(f"{self._path} is damaged: {error}.") from error
            raise
        if version > VERSION:
            raise BadInput(f"{self._path} was written by a newer release. Update this package.")
        return version


def _entry(row: Any) -> Entry:
    saved, number, day = json.loads(row["body"]), row["number"], row["day"]
    passages = [Passage((number, i), day, *piece) for i, piece in enumerate(saved["pieces"])]
    numbers = np.frombuffer(row["vectors"], dtype=np.float32)
    vectors = numbers.reshape(len(passages), -1 if passages else 0)
    ends = accumulate(saved["sign_bytes"], initial=0)
    signs = [row["signs"][start:end] for start, end in pairwise(ends)]
    return Entry(number, row["covers"], saved["messages"], passages, vectors, signs, day)
