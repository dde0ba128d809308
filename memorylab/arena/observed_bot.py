"""A support bot under observation: what it sent to the model, and what that was made from."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from memorylab.arena.attribution import Sources
from memorylab.arena.contest import replay
from memorylab.messages import Message, assistant, flatten, user
from memorylab.model.client import connect
from memorylab.shop.conversations import SYSTEM_PROMPT
from memorylab.shop.knowledge import knowledge_base
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.summarisers import practice_summarize
from memorylab.worked.support_bot import REPLY_TOKENS

WINDOW = 800
BUDGET = WINDOW - REPLY_TOKENS


@dataclass
class Visit:
    """One customer's time with the bot."""

    said: list[Message]  # their past conversations and this one
    summaries: list[str] = field(default_factory=list)
    chat: list[tuple[str, str]] = field(default_factory=list)  # who, and what
    request: list[Message] = field(default_factory=list)  # the latest
    said_before_request: int = 0


class ObservedBot:
    """Runs a bot on a throwaway folder, which already holds the returning customers' pasts."""

    def __init__(self, bot_class: Any, memory_class: Any) -> None:
        self._bot_class, self._memory_class = bot_class, memory_class
        self._scratch = TemporaryDirectory(prefix="memorylab-bot-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name)
        self._client = connect(WINDOW)
        self._documents = [article.document for article in knowledge_base()]
        self._visits: dict[str, Visit] = {}
        self._serving = Visit([])
        self.restart()

    def restart(self) -> None:
        """A new bot, which knows only what is on disk."""
        client = SimpleNamespace(
            chat=SimpleNamespace(completions=SimpleNamespace(create=self._create))
        )
        self._bot = self._bot_class(
            client, self._memory_class, self._summarize, self._folder, list(self._documents), WINDOW
        )
        for visit in self._visits.values():
            visit.chat.append(("", "The bot was restarted."))

    def visit(self, customer: str) -> Visit:
        """Turn to a customer."""
        self._serving = self._visits.get(customer) or Visit([])
        if customer in CUSTOMERS and customer not in self._visits:
            history = returning_customer(customer)
            settings = (SYSTEM_PROMPT, self._summarize, BUDGET, customer, self._folder)
            replay(history, self._memory_class(*settings))
            self._serving.said = flatten(history.turns)
            self._serving.chat.append(("", f"{len(history.sessions)} earlier conversations."))
        return self._visits.setdefault(customer, self._serving)

    def send(self, customer: str, text: str) -> None:
        visit = self.visit(customer)
        reply = str(self._bot.reply(customer, text))
        visit.said += [user(text), assistant(reply)]
        visit.chat += [(customer.title(), text), ("Bot", reply)]

    def goodbye(self, customer: str) -> None:
        visit = self.visit(customer)
        self._bot.goodbye(customer)
        visit.chat.append(("", "The conversation ended."))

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
