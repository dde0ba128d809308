from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypedDict

from autograder.checking.driving import brief, snapshot
from autograder.checking.exercise import Exercise, Failure, Finding, Given, Judge, rule
from autograder.language import _
from memorylab.default_model import MODEL
from memorylab.messages import Message, is_instruction, user
from memorylab.tokens import count_tokens
from memorylab.widgets.transcript import draw_messages
from solutions.shared.differences import difference, quote, without
from solutions.shared.requests import as_messages, explaining_append_and_extend
from solutions.shared.work import calls_made

from ._budgets import allowed_results, cases, long_list

NAME = "truncate_to_budget"


class Result(TypedDict):
    kept: list[Message] | None  # None where it raised ValueError
    error: str
    same_list: bool
    changed: bool


class Work(TypedDict):
    short: int
    long: int


def drive(answer: Any, **given: Any) -> list[Result] | Work | int:
    with explaining_append_and_extend():
        if "chats" in given:
            return _drive_growth(answer, given["chats"])
        if "turns" in given:
            return len(as_messages(answer(long_list(given["turns"]), given["budget"]), NAME))
        return [_call(answer, given["messages"], n, given["model"]) for n in given["budgets"]]


def _call(answer: Any, messages: list[Message], budget: int, model: str | None) -> Result:
    copy = snapshot(messages)
    try:
        result = answer(copy, budget, model=model) if model else answer(copy, budget)
    except ValueError as error:
        return {
            "kept": None,
            "error": brief(error),
            "same_list": False,
            "changed": copy != messages,
        }
    kept = as_messages(result, NAME)
    return {"kept": kept, "error": "", "same_list": result is copy, "changed": copy != messages}


def _drive_growth(answer: Any, chats: list[Any]) -> Work:
    for messages, budget in chats:  # so that neither measurement pays to fill a cache
        answer(snapshot(messages), budget)
    short, long = (calls_made(partial(answer, messages, budget)) for messages, budget in chats)
    return {"short": short, "long": long}


@dataclass(frozen=True)
class Attempt:
    messages: list[Message]
    budget: int
    model: str
    kept: list[Message] | None
    error: str
    allowed: list[list[Message]]
    fitting: list[list[Message]]

    def size(self, messages: list[Message]) -> int:
        return count_tokens(messages, self.model)

    def draw(self) -> str:
        budget = self.budget
        headline = _(t"Budget {budget:,}: what it was given")
        if self.kept is not None:
            size = self.size(self.kept)
            headline = _(t"Budget {budget:,}: it kept {size:,} tokens")
        return draw_messages(self.messages, headline, self.kept, self.model)


def at_each_budget(problem: Callable[[Attempt], str | None]) -> Judge:
    def judge(given: Given, seen: list[Result]) -> Finding:
        if "budgets" not in given:
            return None
        messages, model = given["messages"], given["model"] or MODEL
        allowed = allowed_results(messages)
        sizes = [count_tokens(result, model) for result in allowed]
        for budget, result in zip(given["budgets"], seen, strict=True):
            fitting = allowed[: bisect_right(sizes, budget)]
            attempt = Attempt(
                messages, budget, model, result["kept"], result["error"], allowed, fitting
            )
            if text := problem(attempt):
                return Failure(f"{_(t'The budget was {budget}.')} {text}", attempt.draw)
        return None

    return judge


def over_budget(attempt: Attempt) -> str | None:
    if attempt.kept is None or not attempt.fitting:
        return None
    if (size := attempt.size(attempt.kept)) <= attempt.budget:
        return None
    if attempt.model != MODEL:
        return _(t"It returned {size} tokens. Is `model` passed on to every count?")
    return _(
        t"It returned {size} tokens. Is every message counted whole, with `message_tokens`? "
        t"Are the instructions counted, and the 3 tokens of the request itself?"
    )


def lost_instruction(attempt: Attempt) -> str | None:
    if attempt.kept is None:
        return None
    if lost := without([*filter(is_instruction, attempt.messages)], attempt.kept):
        shown = quote(lost[0])
        return _(
            t"It dropped the instruction {shown}. Every system and developer message stays as "
            t"it is, wherever it stands: not only the one at index 0."
        )
    return None


def _same_messages(some: list[Message], others: list[Message]) -> bool:
    return len(some) == len(others) and not without(some, others)


def broken_turns(attempt: Attempt) -> str | None:
    """Judged without the instructions, which have a rule of their own."""
    kept = [message for message in attempt.kept or [] if not is_instruction(message)]
    runs = [[m for m in result if not is_instruction(m)] for result in attempt.allowed]
    if not kept or kept in runs:
        return None
    newest = runs[-1][-len(kept) :]
    if kept == newest:
        if kept[0]["role"] == "tool":
            return _(
                "It kept a tool result without its call, which the API refuses. Drop whole turns."
            )
        shown = quote(kept[0])
        return _(t"It starts in the middle of a turn, on {shown}. Drop whole turns.")
    if any(_same_messages(kept, run) for run in runs):
        return _("The messages are out of order. If you walk backwards, reverse the result again.")
    if without(kept, runs[-1]):
        return difference(kept, newest)
    if runs[0][-1] not in kept:
        return _(
            "It dropped the newest message, which is the one to be answered. Drop the oldest turns."
        )
    advice = _(
        "It left a gap. Keep every message of a turn, and stop at the first turn that does not "
        "fit, even if an older, smaller one would."
    )
    backwards = zip(reversed(newest), reversed(kept), strict=True)
    shown = quote(next(due for due, got in backwards if due != got))
    return f"{advice} {_(t'The gap is at {shown}.')}"


def not_the_most(attempt: Attempt) -> str | None:
    if not attempt.fitting or attempt.kept == (best := attempt.fitting[-1]):
        return None
    count, size, error = len(best), attempt.size(best), attempt.error
    if attempt.kept is None:
        return _(
            t"It raised `{error}`, but there is room for {count} of the messages, in {size} tokens. "
            t"An exact fit is allowed."
        )
    if _same_messages(attempt.kept, best):
        return _("The right messages are in the wrong order. Instructions stay where they stood.")
    if likely := over_budget(attempt) or lost_instruction(attempt) or broken_turns(attempt):
        return likely
    if without(attempt.kept, best):
        return difference(attempt.kept, best)
    kept = len(attempt.kept)
    return _(
        t"It kept {kept} of the messages, but there is room for {count}, in {size} tokens. "
        t"An exact fit is allowed, and the request's own 3 tokens count once, not once a turn."
    )


the_most = at_each_budget(not_the_most)


@rule("as many turns as fit", "plain", "long", weight=3)
def as_many_as_fit(given: Given, seen: Any) -> Finding:
    if "turns" not in given:
        return the_most(given, seen)
    if seen == (expected := given["kept"]):
        return None
    return _(
        t"It kept {seen:,} of the messages; expected {expected:,}. "
        t"Does your code have a limit of its own, on turns, messages, tokens or rounds of a loop?"
    )


def silent_overflow(attempt: Attempt) -> str | None:
    if attempt.fitting or attempt.kept is None:
        return None
    needed = attempt.size(attempt.allowed[0])
    if attempt.size(attempt.kept) > attempt.budget:
        return _(
            t"What must stay needs {needed} tokens, and it went over budget in silence. "
            t"Raise ValueError."
        )
    return _(
        t"What must stay needs {needed} tokens, and it dropped the question or an instruction, "
        t"or cut one short. Raise ValueError."
    )


@rule("input unchanged", guard=True)
def unchanged(given: Given, seen: list[Result]) -> Finding:
    if "budgets" not in given:
        return None
    if any(result["changed"] for result in seen):
        return _("It changed the list that it was given, or a message in it. Build a new list.")
    if any(result["same_list"] for result in seen):
        return _(
            "When all fits, it returns the list that it was given. Return a new list then too."
        )
    return None


@rule("work grows linearly", "growth", guard=True)
def linear_work(given: Given, seen: Work) -> Finding:
    calls = seen["long"]
    if (times := calls / max(seen["short"], 1)) <= 8:  # linear work gives 4, and quadratic 16
        return None
    return _(
        t"Four times the messages took {times:.0f} times the work ({calls:,} function calls). "
        t"Is the whole list counted or searched again for each turn? Count each message once."
    )


EXERCISE = Exercise(
    id="truncate_to_budget",
    name=NAME,
    title="Truncate to a token budget",
    points=4,
    cases=cases,
    drive=drive,
    rules=(
        rule("within budget", guard=True, weight=2)(at_each_budget(over_budget)),
        rule("instructions stay", guard=True)(at_each_budget(lost_instruction)),
        rule("whole turns, no gap", guard=True, weight=2)(at_each_budget(broken_turns)),
        as_many_as_fit,
        rule("tool calls", "tools", if_crash="A `content` may be None, or a list of parts.")(
            the_most
        ),
        rule("the same order", "instructions")(the_most),
        rule("greetings and short lists", "edges", if_crash="The list may hold no turn at all.")(
            the_most
        ),
        rule("the model's own tokenizer", "model")(the_most),
        rule("ValueError when nothing fits", guard=True, weight=2)(at_each_budget(silent_overflow)),
        unchanged,
        linear_work,
    ),
    hints=(
        "Start with `used = count_tokens(instructions, model)`, which includes the request's own 3.",
        "Walk `reversed(split_turns(messages))`, adding each turn's `message_tokens`. Stop at the "
        "first turn that goes over. If it was the newest, raise.",
        "To keep the order, find the index in `messages` at which the oldest kept turn starts. "
        "Keep everything from there on, and only the instructions before it.",
    ),
    off_limits=("memorylab.worked.truncation:truncate_to_budget",),
    warm_up=lambda: count_tokens([user("Hi")], "gpt-4"),
)
