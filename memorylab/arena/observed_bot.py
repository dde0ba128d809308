"""A support bot under observation: what it sent to the model, and what that was made from."""

from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

from memorylab.arena.attribution import Sources
from memorylab.arena.contest import replay
from memorylab.messages import Message, Turn, assistant, flatten, user
from memorylab.model.client import connect
from memorylab.shop.conversations import SYSTEM_PROMPT
from memorylab.shop.knowledge import knowledge_base
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.summarisers import practice_summarize

WINDOW = 800
BUDGET = WINDOW - 200  # less the room that the lesson's bot keeps for a reply


class Event(NamedTuple):
    kind: Literal["turn", "goodbye", "restart"]
    turn: Turn = []  # noqa: RUF012


Chats = dict[str, list[Event]]  # by customer


@dataclass
class Visit:
    """One customer's time with the bot."""

    said: list[Message] = field(default_factory=list)  # their past conversations and this one
    earlier_conversations: int = 0
    summaries: list[str] = field(default_factory=list)
    request: list[Message] = field(default_factory=list)  # the latest
    said_before_request: int = 0


class ObservedBot:
    """Runs a bot on a throwaway folder, which holds the customers' pasts and then their `chats`."""

    def __init__(self, memory_class: Any, chats: Chats) -> None:
        self._memory_class, self.chats = memory_class, chats
        self._scratch = TemporaryDirectory(prefix="memorylab-bot-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name)
        self._client = connect(WINDOW)
        self._documents = [article.document for article in knowledge_base()]
        self._visits: dict[str, Visit] = {}
        self._serving = Visit()

    def start(self, bot_class: Any) -> None:
        """A new bot, which knows only what is on disk."""
        client = SimpleNamespace(
            chat=SimpleNamespace(completions=SimpleNamespace(create=self._create))
        )
        self._bot = bot_class(
            client, self._memory_class, self._summarize, self._folder, list(self._documents), WINDOW
        )

    def restart(self) -> None:
        self.start(type(self._bot))
        for chat in self.chats.values():
            chat.append(Event("restart"))

    def open_memory(self, customer: str) -> Any:
        return self._memory_class(SYSTEM_PROMPT, self._summarize, BUDGET, customer, self._folder)

    def visit(self, customer: str) -> Visit:
        """Turn to a customer."""
        self._serving = visit = self._visits.get(customer) or Visit()
        if customer not in self._visits:
            memory = self.open_memory(customer)
            if customer in CUSTOMERS:
                history = returning_customer(customer)
                replay(history, memory)
                visit.said = flatten(history.turns)
                visit.earlier_conversations = len(history.sessions)
            for event in self.chats.get(customer, []):
                if event.kind == "turn":
                    memory.add(deepcopy(event.turn))
                    visit.said += event.turn
                elif event.kind == "goodbye":
                    memory.end_session()
        return self._visits.setdefault(customer, visit)

    def send(self, customer: str, text: str) -> None:
        visit = self.visit(customer)
        turn = [user(text), assistant(str(self._bot.reply(customer, text)))]
        visit.said += turn
        self.chats.setdefault(customer, []).append(Event("turn", turn))

    def goodbye(self, customer: str) -> None:
        self.visit(customer)
        self._bot.goodbye(customer)
        self.chats.setdefault(customer, []).append(Event("goodbye"))

    def sources(self, visit: Visit) -> Sources:
        said = visit.said[: visit.said_before_request]
        return Sources(SYSTEM_PROMPT, said, visit.summaries, self._documents)

    def _create(self, **request: Any) -> Any:
        self._serving.request = list(request["messages"])
        self._serving.said_before_request = len(self._serving.said)
        return self._client.chat.completions.create(**request)

    def _summarize(self, summary: str, messages: list[Message]) -> str:
        self._serving.summaries.append(practice_summarize(summary, messages))
        return self._serving.summaries[-1]
