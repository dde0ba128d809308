"""One customer's conversations, and the questions that a memory of them should answer."""

from dataclasses import dataclass, field
from datetime import date

from memorylab.messages import Message, Turn, text_of


@dataclass(frozen=True)
class Question:
    text: str
    evidence: tuple[str, ...]  # phrases that the request must carry; none if there is no answer
    kind: str = "single"
    stale: tuple[str, ...] = ()  # phrases that the evidence has replaced

    def recall(self, request: list[Message]) -> float:
        """The share of the evidence that stands word for word before the question."""
        return _share_found(self.evidence, request)

    def misleads(self, request: list[Message]) -> bool:
        """Whether the request carries a replaced fact without its replacement."""
        return _share_found(self.stale, request) > 0 and self.recall(request) < 1


@dataclass(frozen=True)
class History:
    user_id: str
    sessions: list[list[Turn]] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    dates: list[date] = field(default_factory=list)  # one for each session, if they are known

    @property
    def turns(self) -> list[Turn]:
        return [turn for session in self.sessions for turn in session]


def _share_found(phrases: tuple[str, ...], request: list[Message]) -> float:
    sent = "\n".join(map(text_of, request[:-1]))
    return sum(phrase in sent for phrase in phrases) / max(1, len(phrases))
