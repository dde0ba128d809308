"""The table of facts, as plain rows."""

import sqlite3
from typing import Any

from memorylab.shop.facts import open_facts

COLUMNS = ("user_id", "attribute", "value", "valid_from", "valid_to", "turn")
VALUES = {
    "city": ["Bogor", "Medan", "Malang", "Surabaya", "Depok", "Semarang"],
    "coffee": ["Gayo", "Toraja", "Flores"],
    "payment": ["cash", "bank transfer", "card"],
}

type Row = list[Any]


def table_with(rows: list[Row]) -> sqlite3.Connection:
    db = open_facts()
    with db:
        db.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?)", rows)
    return db
