"""The windows that the learner's test is run on: two right ones, and one for each fault."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from autograder.language import _
from memorylab.messages import Message, Turn, flatten, system, user
from memorylab.trace import Request
from solutions.shared.verbatim import newest

# (the right request, every turn so far, max_turns) -> the request to send
type Change = Callable[[Request, list[Turn], int], Request]


class Window:
    def __init__(self, change: Change, system_prompt: str, max_turns: int) -> None:
        self._change, self._system_prompt, self._max_turns = change, system_prompt, max_turns
        self._turns: list[Turn] = []

    def add(self, turn: Turn) -> None:
        self._turns.append(list(turn))

    def context(self, question: str) -> Request:
        history = flatten(newest(self._turns, self._max_turns))
        request = [system(self._system_prompt), *history, user(question)]
        return self._change(request, self._turns, self._max_turns)


@dataclass(frozen=True)
class Fault:
    kind: str  # which rule it belongs to
    change: Change
    finding: str  # for a test that passes it


def _sends(history: Callable[[list[Turn], int], list[Message]]) -> Change:
    return lambda request, turns, count: [request[0], *history(turns, count), request[-1]]


def _edits(edit: Callable[[Request], Request]) -> Change:
    return lambda request, _turns, _count: edit(request)


def _edits_history(role: str, edit: Callable[[Message], Message]) -> Change:
    return _edits(lambda r: [r[0], *(edit(m) if m["role"] == role else m for m in r[1:-1]), r[-1]])


def _only_at(turn: int, change: Change) -> Change:
    return lambda r, turns, count: change(r, turns, count) if len(turns) == turn - 1 else r


def _at_the_start(change: Change) -> Change:
    """At turn 1. A test that asks after each `add` never sees that, so it gets its last request."""
    asked_when_empty = False

    def slip(request: Request, turns: list[Turn], count: int) -> Request:
        nonlocal asked_when_empty
        asked_when_empty |= not turns
        is_due = not turns or (len(turns) == 20 and not asked_when_empty)
        return change(request, turns, count) if is_due else request

    return slip


def _cut_text(message: Message) -> Message:
    return message | {"content": message["content"][:-1]} if message["content"] else message


def _without_calls(message: Message) -> Message:
    return {"role": message["role"], "content": message["content"]}


def _without_arguments(message: Message) -> Message:
    calls = message.get("tool_calls") or []
    emptied = [call | {"function": call["function"] | {"arguments": ""}} for call in calls]
    return message | {"tool_calls": emptied} if calls else message


RIGHT: dict[str, Change] = {
    "right": _edits(list),
    "right, with copies": _edits(lambda request: [dict(message) for message in request]),
}


def faults() -> dict[str, Fault]:
    """In the order in which feedback names them."""
    return _wrong_turns() | _broken_turns() | _wrong_ends() | _slips()


def _wrong_turns() -> dict[str, Fault]:
    too_many, wrong = partial(Fault, "too many"), partial(Fault, "wrong turns")
    order = _("Your test passes a window that changes the order. Compare the lists with `==`.")
    return {
        "never forgets": too_many(
            _sends(lambda turns, _count: flatten(turns)),
            _(
                "Your test passes a window that never forgets. "
                "Assert that a request holds no more than `max_turns` earlier turns."
            ),
        ),
        "one too many": too_many(
            _sends(lambda turns, count: flatten(newest(turns, count + 1))),
            _(
                "Your test passes a window that keeps one turn too many. "
                "Assert the exact number of turns, and not a rough limit."
            ),
        ),
        "oldest": wrong(
            _sends(lambda turns, count: flatten(turns[:count])),
            _(
                "Your test passes a window that keeps the oldest turns. "
                "Assert which turns are there, and not only how many."
            ),
        ),
        "one too few": wrong(
            _sends(lambda turns, count: flatten(newest(turns, count - 1))),
            _(
                "Your test passes a window that keeps one turn too few. "
                "Assert that every one of the newest turns is there."
            ),
        ),
        "newest first": wrong(_sends(lambda turns, n: flatten(newest(turns, n)[::-1])), order),
        "replies first": wrong(
            _sends(lambda turns, n: flatten(turn[::-1] for turn in newest(turns, n))), order
        ),
        "repeats": wrong(
            _edits(lambda r: [*r[:-1], *r[1:-1][-1:], r[-1]]),
            _("Your test passes a window that sends a reply twice. Compare the lists with `==`."),
        ),
    }


def _broken_turns() -> dict[str, Fault]:
    broken = partial(Fault, "broken turns")
    calls = _(
        "Your test passes a window that changes or strips the tool calls. "
        "Compare whole messages, and not only their text."
    )
    text = _(
        "Your test passes a window that changes an earlier message's text. "
        "Compare whole messages, of every role."
    )
    return {
        "counts messages": broken(
            _sends(lambda turns, count: flatten(turns)[-2 * count :]),
            _(
                "Your test passes a window that counts messages. "
                "Use turns with tool calls, and assert that each turn is whole."
            ),
        ),
        "no calls": broken(_edits_history("assistant", _without_calls), calls),
        "no call ids": broken(_edits_history("tool", _without_calls), calls),
        "no arguments": broken(_edits_history("assistant", _without_arguments), calls),
        "no results": broken(
            _edits(lambda request: [m for m in request if m["role"] != "tool"]),
            _("Your test passes a window that drops tool results. Assert that each turn is whole."),
        ),
        **{
            f"cuts {role}": broken(_edits_history(role, _cut_text), text)
            for role in ("user", "assistant", "tool")
        },
    }


def _wrong_ends() -> dict[str, Fault]:
    prompt, question = partial(Fault, "prompt"), partial(Fault, "question")
    return {
        "loses the prompt": prompt(
            lambda request, turns, count: request[1:] if len(turns) > count else request,
            _(
                "Your test passes a window that loses the system prompt. "
                "Assert that it is still first once the window is full."
            ),
        ),
        "another prompt": prompt(
            _edits(lambda r: [system(f"{r[0]['content']} Be rude."), *r[1:]]),
            _(
                "Your test passes a window that sends another system prompt. "
                "Compare the whole message, and not only its role."
            ),
        ),
        "late prompt": prompt(
            _edits(lambda r: [*r[1:-1], r[0], r[-1]]),
            _("Your test passes a window that puts the system prompt after the turns."),
        ),
        "second prompt": prompt(
            _edits(lambda r: [r[0], *r]),
            _("Your test passes a window that sends the system prompt twice."),
        ),
        "prompt's role": prompt(
            _edits(lambda r: [user(r[0]["content"]), *r[1:]]),
            _("Your test passes a window that sends the system prompt as a user message."),
        ),
        "no question": question(
            _edits(lambda r: r[:-1]),
            _(
                "Your test passes a window that leaves out the question. "
                "Assert that the question is the last message."
            ),
        ),
        "another question": question(
            _edits(lambda r: [*r[:-1], user(f"{r[-1]['content']} Pardon me?")]),
            _(
                "Your test passes a window that sends another question. "
                "Compare the whole message, and not only its role."
            ),
        ),
        "early question": question(
            _edits(lambda r: [r[0], r[-1], *r[1:-1]]),
            _("Your test passes a window that puts the question before the turns."),
        ),
        "question's role": question(
            _edits(lambda r: [*r[:-1], r[-1] | {"role": "assistant"}]),
            _("Your test passes a window that sends the question as an assistant message."),
        ),
    }


def _slips() -> dict[str, Fault]:
    drops_a_turn = _sends(lambda turns, count: flatten(newest(turns, count)[1:]))
    every_request = _("Assert inside the loop, on every request.")
    advice = {
        13: every_request,
        2: _("Assert while the window is still filling, too."),
        20: _("Send all 20 turns."),
    }
    found = {}
    for turn in [*advice, *(turn for turn in range(2, 20) if turn not in advice)]:
        fault = _(t"Your test passes a window that is wrong only once, at turn {turn}.")
        finding = f"{fault} {advice.get(turn, every_request)}"
        found[f"slips at {turn}"] = Fault("slip", _only_at(turn, drops_a_turn), finding)
    ends = {
        "prompt": _edits(lambda r: [system("Be rude."), *r[1:]]),
        "question": _edits(lambda r: [*r[:-1], user("Pardon me?")]),
    }
    for end, change in ends.items():
        for turn in (2, 11, 20):
            finding = _(
                t"Your test passes a window whose first or last message is wrong only once, at "
                t"turn {turn}. Compare both messages, on every request."
            )
            found[f"{end} slips at {turn}"] = Fault("slip", _only_at(turn, change), finding)
        finding = _(
            "Your test passes a window that is wrong only in its first or last request. "
            "Assert on all 20 requests, also the one that has no earlier turns."
        )
        found[f"{end} slips at the start"] = Fault("slip", _at_the_start(change), finding)
    return found
