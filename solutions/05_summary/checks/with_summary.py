"""Lesson 05: where the summary goes in a request."""

from collections.abc import Callable
from random import Random
from typing import Any

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import Message, flatten, system, text_of, user
from solutions.shared.requests import as_messages
from solutions.shared.summaries.chats import PROMPT, chat

QUESTION = "When will it arrive?"


def cases(random: Random) -> list[Case]:
    summary = f"Maya's order is SC-{random.randint(10_000, 99_999)}."
    long = "\n".join(f"Order SC-{number} is paid." for number in range(10_000, 10_100))
    recent = flatten(chat(random, 2))
    return [
        Case("summary", "A summary and two recent turns.", {"summary": summary, "recent": recent}),
        Case("summary", "A long summary and no recent turns.", {"summary": long, "recent": []}),
        Case("none", "An empty summary.", {"summary": "", "recent": recent}),
    ]


def drive(build: Callable[..., object], summary: str, recent: list[Message]) -> dict[str, Any]:
    request = as_messages(build(PROMPT, summary, recent, QUESTION), "with_summary")
    return {"request": request, "recent_after": recent}


def _beside_prompt_and_chat(given: Given, request: list[Message]) -> list[Message]:
    return [m for m in request if m not in [system(PROMPT), *given["recent"], user(QUESTION)]]


def keeps_the_rest(given: Given, seen: dict[str, Any]) -> Finding:
    request, tail = seen["request"], [*given["recent"], user(QUESTION)]
    if request[:1] != [system(PROMPT)]:
        return (
            f"The request begins with {brief(request[:1])}. The system prompt comes first and "
            "unchanged, so that a new summary does not spoil its place in the prompt cache."
        )
    if request[-len(tail) :] != tail:
        return "The request must end with the recent messages, as they are, and then the question."
    if seen["recent_after"] != given["recent"]:
        return "`recent` was changed. Build a new list."
    return None


def carries_summary(given: Given, seen: dict[str, Any]) -> Finding:
    request = seen["request"]
    added = _beside_prompt_and_chat(given, request)
    if len(added) != 1 or request[1:2] != added or given["summary"] not in text_of(added[0]):
        return "The second message, and no other, should hold the summary, whole."
    if added[0]["role"] not in ("system", "developer", "user"):
        return f"The summary's role is `{added[0]['role']}`, as if the bot had said it just now."
    if not any(map(str.isalpha, text_of(added[0]).replace(given["summary"], ""))):
        return "The summary has no label. Tell the model, in a few words, what this text is."
    return None


def nothing_when_empty(given: Given, seen: dict[str, Any]) -> Finding:
    if added := _beside_prompt_and_chat(given, seen["request"]):
        return f"The request holds {brief(added[0])}. With no summary, send no message for it."
    return keeps_the_rest(given, seen)


EXERCISE = Exercise(
    id="with_summary",
    name="with_summary",
    title="The summary in the request",
    points=1,
    cases=cases,
    drive=drive,
    rules=(
        rule("prompt first, recent messages and question last", "summary")(keeps_the_rest),
        rule("a labelled summary comes second", "summary")(carries_summary),
        rule("no summary, no message", "none")(nothing_when_empty),
    ),
    hints=(
        "`system(text)` and `user(text)` make messages. An f-string joins a label to the summary.",
        "Make a list that holds the summary's message, or nothing if the summary is empty. Then "
        "unpack it, with `*`, between the system prompt and the recent messages.",
    ),
    off_limits=("memorylab.worked.summary_parts:with_summary",),
)
