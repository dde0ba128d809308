"""Customers who came back many times, with questions that only their past can answer."""

from memorylab.errors import BadInput
from memorylab.histories.history import History
from memorylab.histories.reader import read_conversations
from memorylab.paths import DATA

CUSTOMERS = ("maya", "tom", "budi")


def returning_customer(name: str = "maya") -> History:
    """Maya (a home brewer) and Tom (a cafe owner) write in English, Budi in Indonesian."""
    if name not in CUSTOMERS:
        raise BadInput(f"There is no customer {name!r}. Choose from {', '.join(CUSTOMERS)}.")
    (history,) = read_conversations(DATA / "returning_customers" / f"{name}.json")
    return history
