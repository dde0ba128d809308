"""A file to try the arena on, for a learner who has none."""

import csv
from pathlib import Path

from memorylab.messages import flatten, text_of
from memorylab.shop.returning import returning_customer

_SIDES = {"user": "customer", "assistant": "agent"}


def write_sample_export(folder: Path) -> Path:
    """Tom's conversations, as a help desk's CSV."""
    tom, path = returning_customer("tom"), folder / "tickets.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Ticket ID", "Customer", "Date", "Author type", "Body"])
        for ticket, (day, session) in enumerate(zip(tom.dates, tom.sessions, strict=True), 101):
            writer.writerows(
                [ticket, tom.user_id, day, _SIDES[message["role"]], text_of(message)]
                for message in flatten(session)
                if message["role"] in _SIDES
            )
    return path
