"""Play a history into a memory, ask its questions, and score the requests that come back."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from datetime import date
from functools import partial
from inspect import signature
from pathlib import Path
from statistics import fmean

from memorylab.histories.history import History, Question
from memorylab.layers.journal import DEFAULT_DAY
from memorylab.messages import Memory, Message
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


def replay(history: History, memory: Memory, *, close_last: bool = True) -> None:
    """Add every turn. A memory that knows about dates and sessions is told of those too."""
    for number, session in enumerate(history.sessions, start=1):
        day = history.dates[number - 1 : number]
        add = _dated(memory.add, "when", day)
        with DEFAULT_DAY.set(day[0] if day else None):
            for turn in session:
                add(deepcopy(turn))
        if hasattr(memory, "end_session") and (close_last or number < len(history.sessions)):
            memory.end_session()


def play(history: History, entrant: Entrant, budget: int, *, close_last: bool = True) -> Result:
    """The questions are asked on the day of the last session."""
    with scratch_folder() as folder:
        memory = entrant(budget, folder)
        try:
            replay(history, memory, close_last=close_last)
            context = _dated(memory.context, "now", history.dates[-1:])
            return Result(budget, [_scored(q, context(q.text)) for q in history.questions])
        finally:
            if close := getattr(memory, "close", None):
                close()


def pooled(results: list[Result]) -> Result:
    """Several histories' results at one budget, as one."""
    return Result(results[0].budget, [answer for result in results for answer in result.answers])


def _dated[T](method: Callable[..., T], parameter: str, day: list[date]) -> Callable[..., T]:
    if day and parameter in signature(method).parameters:
        return partial(method, **{parameter: day[0]})
    return method


def _scored(question: Question, request: list[Message]) -> Answer:
    return Answer(
        question, question.recall(request), question.misleads(request), count_tokens(request)
    )
