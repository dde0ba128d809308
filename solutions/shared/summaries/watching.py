"""Drives a summarising memory through one chat, and records what reaches the two models."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief
from autograder.language import _
from memorylab.messages import Memory, Message, Turn
from memorylab.tokens import count_tokens
from solutions.shared.requests import as_messages, as_request
from solutions.shared.summaries.chats import PROMPT

MOST_CALLS_A_TURN = 100


class Call(TypedDict):
    number: int
    turn: int
    failed: bool
    summary: Any
    messages: list[Message]


class Step(TypedDict):
    turn: int
    question: str
    request: list[Message]
    calls: list[Call]  # of the summariser, since the last step


class ModelUnavailable(Exception):
    """What the check's summariser raises. Real clients have error classes of their own, too."""


class StopDriving(BaseException):
    """Not an Exception, so that it passes through the answer's own `except`."""


@contextmanager
def stopping() -> Iterator[None]:
    try:
        yield
    except StopDriving as stop:
        raise WrongResult(str(stop)) from None


def received(messages: Any, calls_this_turn: int) -> list[Message]:
    """A copy of what `summarize` was given. Call it inside `stopping`."""
    if calls_this_turn > MOST_CALLS_A_TURN:
        count = MOST_CALLS_A_TURN
        raise StopDriving(
            _(
                t"One turn called `summarize` {count} times and had not finished. "
                t"Does a loop wait for a success, or a size, that may never come?"
            )
        )
    try:
        return as_messages(list(messages), "summarize")
    except WrongResult, TypeError:
        value = brief(messages)
        raise StopDriving(
            _(
                t"`summarize` was given {value}, which is not a list of messages. "
                t"If those are turns, `flatten` them first."
            )
        ) from None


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
        self.calls: list[Call] = []
        self.count = self.turn = self.count_this_turn = 0

    def __call__(self, summary: str, messages: list[Message]) -> str:
        self.count += 1
        self.count_this_turn += 1
        copy = received(messages, self.count_this_turn)
        fails = self.count in self.on_calls or self.turn in self.on_turns
        self.calls.append(
            Call(number=self.count, turn=self.turn, failed=fails, summary=summary, messages=copy)
        )
        if fails and self.fault == "raises":
            raise ModelUnavailable("503: the model is overloaded")
        return "" if fails else summary_text(self.style, self.count)


def _ask_oversized(memory: Memory, question: str, limit: int) -> None:
    try:
        request = memory.context(question)
    except ValueError:
        return
    if (tokens := count_tokens(as_request(request))) > limit:
        raise WrongResult(
            _(
                t"The request takes {tokens:,} tokens; the limit is {limit}. "
                t"Raise `ValueError` when no request can fit."
            )
        )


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
    longest_question: str = "",
    oversized_question: str = "",
) -> list[Step]:
    """Ask, then add, turn by turn. The first `restored` turns are added with nothing asked."""
    summariser = _Summariser(style, fault, on_calls, on_turns)
    steps: list[Step] = []

    def ask(question: str) -> None:
        sent = memory.context(question)
        request, calls, summariser.calls = as_request(sent), summariser.calls, []
        steps.append(Step(turn=summariser.turn, question=question, request=request, calls=calls))
        sent.clear()  # it is the caller's list, so this must not harm the memory

    with stopping():
        memory = memory_class(prompt, summariser, limit)
        for number, turn in enumerate(turns, 1):
            summariser.turn, summariser.count_this_turn = number, 0
            if number > restored:
                ask(turn[0]["content"])
            memory.add(turn)
        summariser.turn += 1
        for question in last_questions:
            summariser.count_this_turn = 0
            ask(question)
        if longest_question:
            with suppress(ValueError):  # with no token to spare, a refusal will do
                ask(longest_question)
            ask("Sorry, that was long. Where were we?")
        if oversized_question:
            _ask_oversized(memory, oversized_question, limit)
    return steps
