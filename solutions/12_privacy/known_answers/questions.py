"""Each answer, found in another way than its key finds it."""

import sqlite3
from contextlib import closing, suppress

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from ..questions import DELETE


def q_privacy_copies(raw, copy):
    places = dict.fromkeys(["history", raw], "4111") | dict.fromkeys(
        ["summary", "vectors"], "[CARD]"
    )
    places[copy] = places["history"]
    places |= dict.fromkeys(["history", "summary", "vectors"], "")
    return [place for place, text in places.items() if text == "4111"]


def q_privacy_orphans(conversations, messages, others):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(
            "CREATE TABLE conversations (id, user_id); CREATE TABLE messages (conversation_id)"
        )
        for number, (owner, count) in enumerate(
            [("maya", messages)] * conversations + [("budi", others)]
        ):
            db.execute("INSERT INTO conversations VALUES (?, ?)", (number, owner))
            db.executemany("INSERT INTO messages VALUES (?)", [[number]] * count)
        db.execute("DELETE FROM conversations WHERE user_id = 'maya'")
        db.execute(DELETE)
        return db.execute("SELECT count(*) FROM messages").fetchone()[0]


def q_privacy_shredding(old, others, new):
    destroyed, budis, fresh = (Fernet(Fernet.generate_key()) for _ in range(3))
    readable = 0
    for key, count in ((destroyed, old), (budis, others), (fresh, new)):
        with suppress(InvalidToken):
            readable += count * bool(MultiFernet([budis, fresh]).decrypt(key.encrypt(b"text")))
    return readable
