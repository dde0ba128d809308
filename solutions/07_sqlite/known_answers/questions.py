"""Each answer, found in another way than its key finds it."""

import re
import sqlite3
from contextlib import closing, suppress

from .. import questions


def q_safe_limits(sizes):
    rows = [position for size in sizes for position in range(size)]
    return [n for n in range(1, len(rows) + 1) if rows[-n] == 0]


def q_rows_after_crash(sizes, failing):
    turns = [["text"] * size for size in sizes]
    turns[-1][failing - 1] = None
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE messages (text NOT NULL)")
        names = {
            "turns": turns,
            "db": db,
            "insert": lambda m: db.execute("INSERT INTO messages VALUES (?)", [m]),
        }
        with suppress(sqlite3.IntegrityError):
            exec(questions.LOOP.strip("`").removeprefix("python"), names)
        return db.execute("SELECT count(*) FROM messages").fetchone()[0]


def q_shared_link(order):
    wording = questions.q_shared_link.wording(order=order)
    return re.search(r"\*\*(\w)\.\*\* Look up the conversation's id as well", wording)[1]
