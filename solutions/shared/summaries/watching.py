"""Drives a summarising memory, and records what reaches the summariser and the model."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from autograder.checking.driving import WrongResult, brief, snapshot
from memorylab.messages import Memory, Message, Turn
from solutions.shared.requests import as_request
from solutions.shared.summaries.chats import PROMPT

Step = dict[str, Any]  # turn, question, request, and the summariser's calls since the last step
MOST_CALLS_A_TURN = 100


class ModelUnavailable(Exception):
    """What the check's summariser raises. Real clients have error classes of their own, too."""


class _NeverEnds(BaseException):
    """Not an Exception, so that it passes through the answer's own `except`."""


def mark(call: int) -> str:
    """What every sentence of a call's summary holds, so that any cut of it can be recognised."""
    return f"memo{call}x"


def summary_text(style: str, call: int) -> str:
    # Order numbers have few characters a token, which defeats a cut by characters or words.
    sentence = f"The {mark(call)} SC-48213/7."
    repeats = {"brief": 2, "verbose": 90, "growing": 3 * call}[style]
    return "\n".join([sentence] * repeats)


class _Summariser:
    def __init__(
        self, style: str, fault: str, on_calls: Sequence[int], on_turns: Sequence[int]
    ) -> None:
        self.style, self.fault, self.on_calls, self.on_turns = style, fault, on_calls, on_turns
        self.calls: list[dict[str, Any]] = []
        self.count = self.turn = self.count_this_turn = 0

    def __call__(self, summary: str, messages: list[Message]) -> str:
        self.count += 1
        self.count_this_turn += 1
        if self.count_this_turn > MOST_CALLS_A_TURN:
            raise _NeverEnds
        fails = self.count in self.on_calls or self.turn in self.on_turns
        call = {"number": self.count, "turn": self.turn, "failed": fails}
        self.calls.append(call | {"summary": summary, "messages": snapshot(list(messages))})
        if fails and self.fault == "raises":
            raise ModelUnavailable("503: the model is overloaded")
        return "" if fails else summary_text(self.style, self.count)


def watch(
    memory_class: Callable[..., Memory],
    turns: list[Turn],
    limit: int,
    prompt: str = PROMPT,
    style: str = "brief",
    fault: str = "",
    on_calls: Sequence[int] = (),
    on_turns: Sequence[int] = (),
    restored: int = 0,
    last_questions: Sequence[str] = ("Thank you. Is that everything?",),
    brimful_question: str = "",
) -> list[Step]:
    """Ask, then add, turn by turn. The first `restored` turns are added with nothing asked."""
    summariser = _Summariser(style, fault, on_calls, on_turns)
    memory = memory_class(prompt, summariser, limit)
    steps: list[Step] = []

    def ask(question: str) -> None:
        sent = memory.context(question)
        request, calls, summariser.calls = as_request(sent), summariser.calls, []
        for call in calls:
            if not all(isinstance(message, dict) for message in call["messages"]):
                raise WrongResult(
                    f"`summarize` was given {brief(call['messages'])}, which is not a list of "
                    "messages. If those are turns, `flatten` them first."
                )
        steps.append(
            {"turn": summariser.turn, "question": question, "request": request, "calls": calls}
        )
        sent.clear()  # it is the caller's list, so this must not harm the memory

    try:
        for number, turn in enumerate(turns, 1):
            summariser.turn, summariser.count_this_turn = number, 0
            if number > restored:
                ask(turn[0]["content"])
            memory.add(snapshot(turn))
        summariser.turn += 1
        for question in last_questions:
            summariser.count_this_turn = 0
            ask(question)
        if brimful_question:
            with suppress(ValueError):  # with no token to spare, an honest refusal will do
                ask(brimful_question)
            ask("Sorry, that was long. Where were we?")
    except _NeverEnds:
        raise WrongResult(
            f"Turn {summariser.turn} called `summarize` {MOST_CALLS_A_TURN} times and had not "
            "finished. Does a loop wait for a success, or a size, that may never come?"
        ) from None
    return steps
