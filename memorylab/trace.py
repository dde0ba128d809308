"""Plays a conversation to a memory and keeps the requests. Checks and widgets both read these."""

from collections.abc import Callable
from typing import Any

from memorylab.messages import Memory, Message, Turn, flatten, system, user

Request = list[Message]


def record(
    memory: Memory, turns: list[Turn], keep: Callable[[Any], Request] = list
) -> list[Request]:
    """Ask `context` for each turn's question, then `add` the turn. `keep` copies each request.

    An opening greeting answers no question, so its request is empty.
    """
    requests = []
    for turn in turns:
        asks = turn[0]["role"] == "user"
        requests.append(keep(memory.context(turn[0]["content"])) if asks else [])
        memory.add([dict(message) for message in turn])
    return requests


class TrimmedMemory:
    """Keeps every turn, and passes each request through a function like `truncate_to_budget`."""

    def __init__(
        self, truncate: Callable[[Request, int], Request], system_prompt: str, budget: int
    ) -> None:
        self._truncate, self._system_prompt, self._budget = truncate, system_prompt, budget
        self._turns: list[Turn] = []

    def add(self, turn: Turn) -> None:
        self._turns.append(turn)

    def context(self, question: str) -> Request:
        everything = [system(self._system_prompt), *flatten(self._turns), user(question)]
        return self._truncate(everything, self._budget)
