"""Fills the shop's records in a few large writes, and sees what forgetting a user removes."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypedDict

from cryptography.fernet import Fernet

from autograder.checking.driving import describe
from memorylab.embeddings import embed
from memorylab.messages import user
from memorylab.shop.records import SCHEMA, ShopRecords
from solutions.shared.chroma import empty_collection

PLACES = ("messages", "summaries", "conversations", "states", "vectors", "keys")
# The contract neither asks for the log to be cleaned nor forbids it, so only a stranger is in it.
_LOG_LINE = "INFO joko Hello"

type _Contents = Counter[tuple[str, str, object]]  # a place, an owner and what is stored


class Customer(TypedDict):
    id: str
    said: str
    has: dict[str, int]  # how many in each place; messages and summaries are for each conversation


class Forgetting(TypedDict):
    raised: str | None
    left: dict[str, int]  # how many of theirs each place still holds
    lost: dict[str, str]  # for each place where someone else lost something, one such owner
    uncommitted: bool
    new_keys: bool  # whether `records.keys` is another dict


class Shop:
    def __init__(self, records: ShopRecords, customers: list[Customer]) -> None:
        self._records = records
        # Taken in turns, so that nobody's conversations have neighbouring numbers.
        chats = [(n, c) for c in customers for n in range(c["has"]["conversations"])]
        in_turns = sorted(chats, key=lambda chat: chat[0])
        self._chats = {number: c for number, (_n, c) in enumerate(in_turns, 1)}
        self._vectors = {
            f"{number}-{n}": c
            for number, c in enumerate(customers)
            for n in range(c["has"]["vectors"])
        }
        self._fill(customers)
        self._contents = self._read()

    def forget(self, answer: Any, user_id: str, *, catch: bool) -> Forgetting:
        records, keys, raised = self._records, self._records.keys, None
        try:
            answer(records, user_id)
        except Exception as error:
            if not catch or isinstance(error, NotImplementedError):
                raise
            raised = describe(error)
        uncommitted = records.db.in_transaction and not raised
        records.db.commit()
        before, self._contents = self._contents, self._read()
        left = Counter[str]()
        for (place, owner, _stored), count in self._contents.items():
            if owner == user_id and place in PLACES:
                left[place] += count
        lost = {item[:2] for item in before - self._contents if item[1] != user_id}
        return {
            "raised": raised,
            "left": dict(left),
            "lost": dict(sorted(lost)),
            "uncommitted": uncommitted,
            "new_keys": records.keys is not keys,
        }

    def crash(self, answer: Any, user_id: str, table: str) -> None:
        """A run that stops at its first delete from `table`, and loses what it had not committed."""
        db = self._records.db
        db.execute(
            f"CREATE TEMP TRIGGER crash BEFORE DELETE ON {table} "
            "BEGIN SELECT RAISE(ABORT, 'the power failed'); END"
        )
        with suppress(Exception):
            answer(self._records, user_id)
        db.rollback()
        db.execute("DROP TRIGGER crash")

    def _fill(self, customers: list[Customer]) -> None:
        records, chats, vectors = self._records, self._chats.items(), self._vectors.values()
        message = {c["id"]: json.dumps(user(c["said"])) for c in customers}
        rows: dict[str, list[tuple[object, str]]] = {
            "conversations": [(n, c["id"]) for n, c in chats],
            "messages": [
                (n, message[c["id"]]) for n, c in chats for _ in range(c["has"]["messages"])
            ],
            "summaries": [(n, c["said"]) for n, c in chats for _ in range(c["has"]["summaries"])],
            "states": [
                (c["id"], json.dumps({"open_request": c["said"]}))
                for c in customers
                if c["has"]["states"]
            ],
        }
        with records.db:
            for table, values in rows.items():
                records.db.executemany(f"INSERT INTO {table} VALUES (?, ?)", values)
        texts = [c["said"] for c in vectors]
        owners: Any = [{"user_id": c["id"]} for c in vectors]
        records.collection.add(list(self._vectors), embed(texts), owners, texts)
        records.keys |= {c["id"]: Fernet.generate_key() for c in customers if c["has"]["keys"]}
        records.log.append(_LOG_LINE)

    def _read(self) -> _Contents:
        records, found = self._records, list[tuple[str, str, object]]()
        for table in ("conversations", "messages", "summaries"):
            rows = records.db.execute(f"SELECT * FROM {table}")
            found += [(table, self._chats[n]["id"], text) for n, text in rows if n in self._chats]
        found += [
            ("states", who, state) for who, state in records.db.execute("SELECT * FROM states")
        ]
        stored = records.collection.get(include=["documents"])
        texts = zip(stored["ids"], stored["documents"] or [], strict=True)
        found += [("vectors", self._vectors[n]["id"], t) for n, t in texts if n in self._vectors]
        found += [("keys", *pair) for pair in records.keys.items()]
        found += [("log", "joko", line) for line in records.log if line == _LOG_LINE]
        return Counter(found)


@contextmanager
def shop_of(customers: list[Customer]) -> Iterator[Shop]:
    with closing(sqlite3.connect(":memory:")) as db, empty_collection() as collection:
        db.executescript(SCHEMA)
        yield Shop(ShopRecords(db, collection), customers)
