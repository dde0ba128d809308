from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from autograder.checking.driving import snapshot
from autograder.checking.exercise import Exercise, Failure, Finding, Given, Rule, rule
from memorylab.default_model import MODEL
from memorylab.messages import Message, is_instruction, user
from memorylab.tokens import count_tokens
from memorylab.widgets.transcript import draw_messages
from solutions.shared.memories import quote
from solutions.shared.requests import as_messages
from solutions.shared.work import calls_made

from ._budgets import allowed_results, cases


def drive(answer: Any, chats: Any = None, **sweep: Any) -> Any:
    return _drive_growth(answer, chats) if chats else _drive_sweep(answer, **sweep)


def _drive_sweep(
    answer: Any, messages: list[Message], budgets: list[int], model: str | None
) -> Any:
    results = []
    seen: dict[str, Any]
    for budget in budgets:
        copy = snapshot(messages)
        try:
            result = answer(copy, budget, model=model) if model else answer(copy, budget)
        except ValueError as error:
            seen = {"kept": None, "error": str(error)[:200], "same_list": False}
        else:
            seen = {"kept": as_messages(result, "truncate_to_budget"), "same_list": result is copy}
        results.append(seen | {"changed": copy != messages})
    return results


def _drive_growth(answer: Any, chats: list[Any]) -> list[int]:
    for messages, budget in chats:  # so that neither measurement pays to fill a cache
        answer(snapshot(messages), budget)
    return [calls_made(partial(answer, messages, budget)) for messages, budget in chats]


@dataclass(frozen=True)
class Attempt:
    messages: list[Message]
    budget: int
    model: str
    kept: list[Message] | None  # None where it raised ValueError
    error: str
    allowed: list[list[Message]]
    fitting: list[list[Message]]

    def size(self, messages: list[Message]) -> int:
        return count_tokens(messages, self.model)


def at_each_budget(problem: Callable[[Attempt], str | None]) -> Callable[[Given, Any], Finding]:
    def judge(given: Given, seen: Any) -> Finding:
        if "chats" in given:
            return None
        messages, model = given["messages"], given["model"] or MODEL
        allowed = allowed_results(messages)
        sizes = [count_tokens(result, model) for result in allowed]
        for budget, result in zip(given["budgets"], seen, strict=True):
            fitting = allowed[: bisect_right(sizes, budget)]
            attempt = Attempt(
                messages, budget, model, result["kept"], result.get("error", ""), allowed, fitting
            )
            if text := problem(attempt):
                kept = attempt.kept
                headline = f"Budget {budget:,}: " + (
                    "what it was given"
                    if kept is None
                    else f"it kept {attempt.size(kept):,} tokens"
                )
                draw = partial(draw_messages, messages, headline, kept, model)
                return Failure(f"with budget={budget}: {text}", draw)
        return None

    return judge


def over_budget(attempt: Attempt) -> str | None:
    if attempt.kept is None or not attempt.fitting or attempt.size(attempt.kept) <= attempt.budget:
        return None
    likely = "Are the instructions counted, and the 3 tokens of the request itself?"
    if attempt.model != MODEL:
        likely = "Is `model` passed on to every count?"
    return f"it returned {attempt.size(attempt.kept)} tokens. {likely}"


def lost_instruction(attempt: Attempt) -> str | None:
    if attempt.kept is None:
        return None
    for message in filter(is_instruction, attempt.messages):
        if attempt.kept.count(message) < attempt.messages.count(message):
            return (
                f"it dropped {quote(message)}. Every system and developer message stays, "
                "wherever it stands: not only the one at index 0."
            )
    return None


def broken_turns(attempt: Attempt) -> str | None:
    """Judged without the instructions, which have a rule of their own."""
    kept = [message for message in attempt.kept or [] if not is_instruction(message)]
    runs = [[m for m in result if not is_instruction(m)] for result in attempt.allowed]
    if not kept or kept in runs:
        return None
    if kept == runs[-1][-len(kept) :]:
        if kept[0]["role"] == "tool":
            return (
                "it kept a tool result without its call, which the API refuses. Drop whole turns."
            )
        return f"it starts in the middle of a turn, on {quote(kept[0])}. Drop whole turns."
    if sorted(map(str, kept)) in [sorted(map(str, run)) for run in runs]:
        return "the messages are out of order. If you walk backwards, turn the result round again."
    if runs[0][-1] not in kept:
        return (
            "it dropped the newest message, which is the one to be answered. Drop the oldest turns."
        )
    return (
        "it left a gap, or changed a message. Stop at the first turn that does not fit, "
        "even if an older, smaller one would."
    )


def not_the_most(attempt: Attempt) -> str | None:
    if not attempt.fitting or attempt.kept == (best := attempt.fitting[-1]):
        return None
    due = f"{len(best)} messages fit, in {attempt.size(best)} tokens."
    if attempt.kept is None:
        return f"it raised ValueError ({attempt.error}), but {due} An exact fit is allowed."
    if sorted(map(str, attempt.kept)) == sorted(map(str, best)):
        return "the right messages are in the wrong order. Instructions stay where they stood."
    likely = over_budget(attempt) or lost_instruction(attempt) or broken_turns(attempt)
    return likely or (
        f"it kept {len(attempt.kept)} messages, but {due} An exact fit is allowed, and the "
        "request's own 3 tokens count once, not once a turn."
    )


def silent_overflow(attempt: Attempt) -> str | None:
    if attempt.fitting or attempt.kept is None:
        return None
    needed = attempt.size(attempt.allowed[0])
    did = (
        "went over budget in silence"
        if attempt.size(attempt.kept) > attempt.budget
        else "dropped the question"
    )
    return f"what must stay needs {needed} tokens, and it {did}. Raise ValueError."


@rule("input unchanged", guard=True)
def unchanged(given: Given, seen: Any) -> Finding:
    if "chats" in given:
        return None
    if any(result["changed"] for result in seen):
        return "on one call it changed the list that it was given, which loses the history. Build a new list."
    if any(result["same_list"] for result in seen):
        return "when all fits, it returns the list that it was given. Return a new list then too."
    return None


@rule("work grows linearly", "growth", guard=True)
def linear_work(given: Given, seen: Any) -> Finding:
    short, long = seen
    if long <= 8 * max(short, 1):  # linear work gives 4 times, and quadratic 16
        return None
    return (
        f"Four times the messages took {long / max(short, 1):.0f} times the work ({long:,} function "
        "calls). Is the whole list counted again for each turn? Count each message once."
    )


def _most(name: str, kind: str, if_crash: str = "", weight: int = 1) -> Rule:
    return Rule(name, at_each_budget(not_the_most), (kind,), if_crash=if_crash, weight=weight)


EXERCISE = Exercise(
    id="truncate_to_budget",
    name="truncate_to_budget",
    title="Truncate to a token budget",
    points=4,
    cases=cases,
    drive=drive,
    rules=(
        Rule("within budget", at_each_budget(over_budget), guard=True, weight=2),
        Rule("instructions stay", at_each_budget(lost_instruction), guard=True),
        Rule("whole turns, no gap", at_each_budget(broken_turns), guard=True, weight=2),
        _most("as many turns as fit", "plain", weight=3),
        _most("tool calls", "tools", "A message with tool calls has content=None."),
        _most("the same order", "instructions"),
        _most("greetings and short lists", "edges", "The list may hold no turn at all."),
        _most("the model's own tokenizer", "model"),
        Rule("ValueError when nothing fits", at_each_budget(silent_overflow), guard=True, weight=2),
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
