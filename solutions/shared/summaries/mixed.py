"""Drives summarising memories through any sequence of steps, with turns of any shape.

A step is `{"memory": "a"}` with one of `add` (a turn), `many` (a count of one-message turns) and
`ask` (a question). Its `results` are what `summarize` returns during it, the last one again and
again. None stands for an exception.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Finding, Given, Judge
from autograder.checking.sequences import sequence_case
from autograder.language import _
from memorylab.messages import Memory, Message, Turn, assistant, flatten, text_of, user
from solutions.shared import awkward
from solutions.shared.requests import as_request
from solutions.shared.summaries.watching import Step, StopDriving, received, stopping, watch

type Action = dict[str, Any]

PROMPTS = {
    "a": "You are the support bot of Senja Coffee.",
    "b": " Jawab {singkat}.\n\n100% sopan. ",
}
GREETING = [assistant("Welcome! How can I help?")]
THANKS = [user("Thanks"), assistant("You are welcome.")]
_STEPS_LISTED = 8


class Call(TypedDict):
    summary: Any
    messages: list[Message]  # of a failed call, only the first
    result: str  # empty if it failed


class Record(TypedDict):
    calls: list[Call]
    request: list[Message]  # empty unless the step asks


class Mixed(TypedDict):
    records: list[Record]  # one a step


def turns_of(step: Action) -> list[Turn]:
    if "many" in step:
        return [[user(f"{step['text']} {number}")] for number in range(1, step["many"] + 1)]
    return [step["add"]] if "add" in step else []


def drive(memory_class: Callable[..., Memory], **given: Any) -> list[Step] | Mixed:
    """Play either kind of case: a sequence of steps, or one chat for `watch`."""
    return _play(memory_class, **given) if "steps" in given else watch(memory_class, **given)


def _play(
    memory_class: Callable[..., Memory], steps: list[Action], limits: dict[str, int]
) -> Mixed:
    records: list[Record] = [{"calls": [], "request": []} for _step in steps]
    at = calls_this_turn = 0

    def summarize(owner: str, summary: str, messages: list[Message]) -> str:
        nonlocal calls_this_turn
        calls_this_turn += 1
        if owner != steps[at]["memory"]:
            raise StopDriving(
                _("It called the `summarize` of another memory. Keep each on `self`.")
            )
        calls, results = records[at]["calls"], steps[at]["results"]
        result: str | None = results[min(len(calls), len(results) - 1)]
        copy = received(messages if result else [*messages][:1], calls_this_turn)
        calls.append({"summary": summary, "messages": copy, "result": result or ""})
        if result is None:
            raise ValueError("The model's reply could not be read.")
        return result

    with stopping():
        memories = {
            name: memory_class(PROMPTS[name], partial(summarize, name), n)
            for name, n in limits.items()
        }
        for at, step in enumerate(steps):
            memory = memories[step["memory"]]
            for turn in turns_of(step):
                calls_this_turn = 0
                memory.add(turn)
            if "ask" in step:
                calls_this_turn = 0
                sent = memory.context(step["ask"])
                records[at]["request"] = as_request(sent)
                sent.clear()
    return {"records": records}


def by_case(chat: Judge, sequence: Callable[[Moment], Finding]) -> Judge:
    """One rule for both kinds of case. `sequence` judges each step."""

    def judge(given: Given, seen: list[Step] | Mixed) -> Finding:
        if isinstance(seen, list):
            return chat(given, seen)
        return next(filter(None, map(sequence, _moments(given, seen))), None)

    return judge


@dataclass
class Moment:
    """One memory after one step: what it has been given, and what it did."""

    step: Action
    limit: int
    turns: list[Turn]  # all that were added to it
    known: dict[str, list[Message]]  # all that any memory is ever given, by text
    earlier: list[Call]  # its calls before this step
    calls: list[Call]
    request: list[Message]

    @property
    def code(self) -> str:
        return _code(self.step)

    @property
    def prompt(self) -> str:
        return PROMPTS[self.step["memory"]]

    def is_known(self, message: Message) -> bool:
        return message in self.known.get(text_of(message), [])

    def calls_with_summary(self) -> Iterator[tuple[Call, str]]:
        """Each call of this step, with the last good result before it."""
        summary = last_result(self.earlier)
        for call in self.calls:
            yield call, summary
            summary = call["result"] or summary


def last_result(calls: list[Call]) -> str:
    return next((call["result"] for call in reversed(calls) if call["result"]), "")


def unchanged_is_no_failure(calls: list[Call]) -> str:
    """The likely mistake, if the last call returned the summary that it was given."""
    if calls and calls[-1]["result"] and calls[-1]["result"] == calls[-1]["summary"]:
        return _(
            "The summary came back unchanged. That is a success: there was nothing new to note."
        )
    return ""


def _moments(given: Given, seen: Mixed) -> Iterator[Moment]:
    added = [turns_of(step) for step in given["steps"]]
    known: dict[str, list[Message]] = {}
    for message in flatten(turn for new in added for turn in new):
        known.setdefault(text_of(message), []).append(message)
    turns: dict[str, list[Turn]] = {name: [] for name in given["limits"]}
    calls: dict[str, list[Call]] = {name: [] for name in given["limits"]}
    for step, new, record in zip(given["steps"], added, seen["records"], strict=False):
        name = step["memory"]
        turns[name] += new
        limit = given["limits"][name]
        yield Moment(step, limit, turns[name], known, calls[name], **record)
        calls[name] += record["calls"]


def _code(step: Action) -> str:
    if "ask" in step:
        return f"`{step['memory']}.context({brief(step['ask'])})`"
    texts = ", ".join(brief(text_of(message)) for message in step.get("add", []))
    return f"`{step['memory']}.add([{texts or '...'}])`"


def awkward_turns(random: Random) -> list[Turn]:
    """Every legal shape of turn and every awkward text, with one turn that comes again and again."""
    turns = [each.value for each in (*awkward.TURNS, *awkward.text_turns())]
    turns.append([awkward.QUESTION_IN_PARTS, assistant("It is on its way.")])
    random.shuffle(turns)
    for at in (15, 10, 10, 5, 0):
        turns.insert(at, THANKS)
    return turns


def awkward_summaries() -> list[str]:
    """With no white space at their ends, which a memory may strip."""
    return [text.value.strip() for text in awkward.TEXTS if text.value] + [
        "Error E2 again.",
        "None",
    ]


def two_memories(kind: str, steps: list[Action], setting: str, limits: dict[str, int]) -> Case:
    a, b = (f"{setting}={limit}" for limit in (limits["a"], limits["b"]))

    def describe(steps: list[Action]) -> str:
        count, listed = len(steps), ", ".join(map(_code, steps[:_STEPS_LISTED]))
        if count > _STEPS_LISTED:
            return _(t"Memory `a` has `{a}` and `b` has `{b}`. They are used in {count} steps.")
        return _(t"Memory `a` has `{a}` and `b` has `{b}`. The steps, by their texts: {listed}.")

    return sequence_case(kind, steps, describe, limits=limits)
