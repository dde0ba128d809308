"""Play a history into a memory, ask its questions, and score the requests that come back."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from memorylab.histories.history import History, Question
from memorylab.messages import Memory
from memorylab.scratch import scratch_folder
from memorylab.tokens import count_tokens

Entrant = Callable[[int, Path], Memory]  # (budget, an empty folder) -> a new memory


@dataclass(frozen=True)
class Answer:
    question: Question
    recall: float
    misleads: bool
    tokens: int


@dataclass(frozen=True)
class Result:
    budget: int
    answers: list[Answer]

    def recall(self, kind: str | None = None) -> float:
        """The mean over the questions that have an answer, or over those of one kind."""
        scores = [
            answer.recall
            for answer in self.answers
            if answer.question.evidence and kind in (None, answer.question.kind)
        ]
        return fmean(scores or [0])

    @property
    def tokens(self) -> float:
        """The mean size of a request."""
        return fmean(answer.tokens for answer in self.answers)

    @property
    def over_budget(self) -> bool:
        return any(answer.tokens > self.budget for answer in self.answers)

    @property
    def misled(self) -> int:
        """How many requests carried a replaced fact without its replacement."""
        return sum(answer.misleads for answer in self.answers)


def replay(history: History, memory: Memory) -> None:
    """Add every turn, and close each session if the memory knows about sessions."""
    for session in history.sessions:
        for turn in session:
            memory.add(deepcopy(turn))
        if end_session := getattr(memory, "end_session", None):
            end_session()


def play(history: History, entrant: Entrant, budget: int) -> Result:
    with scratch_folder() as folder:
        memory = entrant(budget, folder)
        try:
            replay(history, memory)
            return Result(budget, [_ask(memory, question) for question in history.questions])
        finally:
            if close := getattr(memory, "close", None):
                close()


def pooled(results: list[Result]) -> Result:
    """Several histories' results at one budget, as one."""
    return Result(results[0].budget, [answer for result in results for answer in result.answers])


def _ask(memory: Memory, question: Question) -> Answer:
    request = memory.context(question.text)
    return Answer(
        question, question.recall(request), question.misleads(request), count_tokens(request)
    )
