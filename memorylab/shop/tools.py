"""The tools of the shop's agent, and what they read, for the lesson on agents."""

import json
from typing import Any

from memorylab.items import Tool
from memorylab.words import terms

_TOWNS = ("Bandung", "Cimahi", "Purwakarta", "Karawang", "Bekasi", "Depok")
_STATES = (
    "was delivered on Monday",
    "is out for delivery",
    "is held at the Bekasi depot",
    "arrives on Friday",
)
MEMORIES = {
    "maya": [
        "I bought the Kenari hand grinder in March.",
        "My address is Jl. Pajajaran 8, Bogor.",
        "I brew with a V60 filter.",
    ],
    "budi": ["My address is Jl. Darmo 41, Surabaya.", "I returned the electric grinder."],
}


def _definition(name: str, description: str, **parameters: dict[str, Any]) -> dict[str, Any]:
    required = [key for key, about in parameters.items() if about["type"] == "string"]
    return {
        "type": "function",
        "name": name,
        "description": description,
        "parameters": {"type": "object", "properties": parameters, "required": required},
        "strict": False,
    }


TRACK_ORDER = _definition(
    "track_order",
    "Get the courier's log for one order.",
    order_id={"type": "string", "pattern": "^SC-[0-9]{4}$"},
)
EDIT_NOTES = _definition(
    "edit_notes",
    "Remember a fact, or replace one. To add a line, leave `old` empty.",
    old={"type": "string"},
    new={"type": "string"},
)
SEARCH_MEMORY = _definition(
    "search_memory",
    "Search what this customer said in earlier chats.",
    query={"type": "string"},
    limit={"type": "integer"},
)
UNSAFE_SEARCH = _definition(
    "search_memory",
    "Search what a customer said in earlier chats.",
    user_id={"type": "string"},
    query={"type": "string"},
)


def courier_log(order_id: str) -> str:
    """Many lines, of which only the last matters, as is usual for a tool's result."""
    scans = [
        f"Scan {n + 1}: {order_id} passed the {_TOWNS[n // 4]} depot at {n:02}:15."
        for n in range(24)
    ]
    state = _STATES[sum(map(ord, order_id)) % len(_STATES)]
    return "\n".join([*scans, f"{order_id} {state}."])


TRACKING = Tool(TRACK_ORDER, lambda arguments: courier_log(json.loads(arguments)["order_id"]))


def search_memories(user_id: str, query: str, limit: int) -> list[str]:
    """That user's texts that share a word with the query, the best first."""
    wanted = set(terms(query))
    shared = {text: len(wanted.intersection(terms(text))) for text in MEMORIES.get(user_id, [])}
    return sorted(filter(shared.get, shared), key=shared.__getitem__, reverse=True)[:limit]
