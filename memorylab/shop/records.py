"""Every place where the shop's bot keeps what a customer said, for the lesson on privacy."""

import json
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cryptography.fernet import Fernet

from memorylab.embeddings import embed
from memorylab.messages import Turn, text_of
from memorylab.vector_store import scratch_collection

if TYPE_CHECKING:
    from chromadb import Collection

SCHEMA = """\
CREATE TABLE conversations (id INTEGER PRIMARY KEY, user_id TEXT NOT NULL);
CREATE TABLE messages      (conversation_id INTEGER NOT NULL, message TEXT NOT NULL);
CREATE TABLE summaries     (conversation_id INTEGER NOT NULL, summary TEXT NOT NULL);
CREATE TABLE states        (user_id TEXT PRIMARY KEY, state TEXT NOT NULL);
"""


@dataclass
class ShopRecords:
    db: sqlite3.Connection
    collection: "Collection"
    keys: dict[str, bytes] = field(default_factory=dict)
    log: list[str] = field(default_factory=list)

    def record(self, user_id: str, turn: Turn) -> None:
        """Store a conversation of one turn everywhere, as a bot with every kind of memory would."""
        said = text_of(turn[0])
        tool_calls = [text_of(message) for message in turn if message.get("tool_calls")]
        with self.db:
            row = self.db.execute("INSERT INTO conversations (user_id) VALUES (?)", [user_id])
            messages = [(row.lastrowid, json.dumps(m, ensure_ascii=False)) for m in turn]
            self.db.executemany("INSERT INTO messages VALUES (?, ?)", messages)
            summary = f"The customer wrote: {said}"
            self.db.execute("INSERT INTO summaries VALUES (?, ?)", [row.lastrowid, summary])
            state = json.dumps({"open_request": said}, ensure_ascii=False)
            self.db.execute("REPLACE INTO states VALUES (?, ?)", [user_id, state])
        self.collection.add(
            uuid.uuid4().hex, embed([said]), metadatas={"user_id": user_id}, documents=said
        )
        self.keys.setdefault(user_id, Fernet.generate_key())
        self.log += [f"INFO {user_id} {text}" for text in [said, *tool_calls]]

    def contents(self) -> dict[str, list[str]]:
        """What each place holds, as text. Of the keys, only their owners are shown."""

        def column(query: str) -> list[str]:
            return [value for (value,) in self.db.execute(query)]

        return {
            "conversations": column("SELECT user_id FROM conversations"),
            "messages": column("SELECT message FROM messages"),
            "summaries": column("SELECT summary FROM summaries"),
            "states": column("SELECT state FROM states"),
            "vectors": self.collection.get()["documents"] or [],
            "keys": list(self.keys),
            "log": list(self.log),
        }


@contextmanager
def shop_records() -> Iterator[ShopRecords]:
    """Empty records, which are thrown away when the block ends."""
    with closing(sqlite3.connect(":memory:")) as db, scratch_collection() as collection:
        db.executescript(SCHEMA)
        yield ShopRecords(db, collection)
