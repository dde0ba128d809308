"""Lesson 05: where the summary goes in a request."""

from collections.abc import Callable
from copy import deepcopy
from random import Random
from typing import TypedDict

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Message, assistant, flatten, is_plain, system, user
from solutions.shared import awkward
from solutions.shared.requests import as_messages
from solutions.shared.summaries.chats import PROMPT, chat
from solutions.shared.summaries.differences import messages_difference

from ._label import not_labelled, not_whole

QUESTION = "When will it arrive?"


class Seen(TypedDict):
    request: list[Message]
    recent_changed: bool
    is_new: bool


def cases(random: Random) -> list[Case]:
    def case(call: str, summary: str, recent: list[Message], **others: str) -> Case:
        given = {"prompt": PROMPT, "summary": summary, "recent": recent, "question": QUESTION}
        return Case("summary" if summary else "none", call, given | others)

    summary, count = (
        f"Maya's order is SC-{random.randint(10_000, 99_999)}.",
        awkward.PAST_A_THOUSAND,
    )
    recent, long = flatten(chat(random, 2)), awkward.long_text(Random(0))
    odd = " | ".join(text.value for text in awkward.TEXTS[::-1] if text.value) + "."
    shapes = [
        assistant("Welcome!"),
        system("The shop is closed today."),
        *flatten(turn.value for turn in (*awkward.TURNS, *awkward.text_turns())),
        *awkward.long_turn(long),
        awkward.DEVELOPER,
        user(QUESTION),
    ]
    return [
        case(_("A summary and two recent turns."), summary, recent),
        case(_("A long summary and no recent turns."), long, []),
        case(_("An empty summary."), "", recent),
        case(_("An empty summary and no recent turns."), "", []),
        case(_("Recent messages of every shape, which end with the question."), "None", shapes),
        case(
            _("The prompt, the summary and the question hold unusual characters."),
            odd,
            [user(odd)],
            prompt=f" {odd}\n",
            question=f" {odd} {long}\n",
        ),
        case(_("An empty prompt and an empty question."), "0", [], prompt="", question=""),
        case(_(t"{count:,} recent messages."), "Ok.", flatten(awkward.short_turns(count // 2))),
    ]


def drive(
    build: Callable[..., object], prompt: str, summary: str, recent: list[Message], question: str
) -> Seen:
    before = [dict(message) if is_plain(message) else deepcopy(message) for message in recent]
    result = build(prompt, summary, recent, question)
    request, changed = as_messages(result, "with_summary"), recent != before
    is_new = result is not build(prompt, summary, before, question)
    return {"request": request, "recent_changed": changed, "is_new": is_new}


def _tail(given: Given) -> list[Message]:
    return [*given["recent"], user(given["question"])]


def _added(given: Given, request: list[Message]) -> list[Message]:
    """The messages that were not given."""
    prompt, tail = system(given["prompt"]), _tail(given)
    if request[:1] == [prompt] and request[-len(tail) :] == tail:
        return request[1 : -len(tail)]
    return [message for message in request if message != prompt and message not in tail]


def keeps_the_rest(given: Given, seen: Seen) -> Finding:
    request, prompt, tail = seen["request"], [system(given["prompt"])], _tail(given)
    if request[:1] != prompt:
        fault = _(
            "The system prompt comes first and unchanged, so that a new summary does not spoil "
            "its place in the prompt cache."
        )
        return f"{fault} {messages_difference(request[:1], prompt)}"
    if request[-len(tail) :] != tail:
        fault = _("The request must end with the recent messages, as they are, and the question.")
        start = 2 if given["summary"] and request[1:2] and request[1] not in tail else 1
        return f"{fault} {messages_difference(request[start:], tail)}"
    if seen["recent_changed"]:
        return _("`recent` was changed. Build a new list.")
    if not seen["is_new"]:
        return _("Two calls returned the very same list. Build a new list each time.")
    return None


def carries_summary(given: Given, seen: Seen) -> Finding:
    request, summary = seen["request"], given["summary"]
    added = _added(given, request)
    if len(added) != 1 or request[1:2] != added:
        return _("The second message, and no other, should hold the summary, whole.")
    return not_whole(added[0], summary) or not_labelled(added[0], summary)


def nothing_when_empty(given: Given, seen: Seen) -> Finding:
    if added := _added(given, seen["request"]):
        value = brief(added[0])
        return _(t"The request holds {value}. With no summary, send no message for it.")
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
