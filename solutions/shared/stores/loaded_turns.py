"""Says how the turns that a history returned differ from those that it was given."""

from typing import Any

from autograder.checking.driving import brief
from autograder.checking.exercise import Failure
from autograder.language import _
from memorylab.messages import flatten
from memorylab.widgets.transcript import draw_messages

type AnyTurns = list[Any]


def wrong_selection(size: int, stored: AnyTurns, loaded: AnyTurns) -> str | None:
    """Why `loaded` is not the newest `size` turns, where all the turns differ."""
    wanted = stored[max(0, len(stored) - size) :]
    if loaded == wanted:
        return None
    if strays := [turn for turn in loaded if turn not in stored]:
        foreign = [message for message in strays[0] if message not in flatten(stored)]
        texts = [message.get("content") for message in flatten(stored)]
        if not foreign or foreign[0].get("content") in texts:
            return changed_turn(size, stored, strays[0])
        message = brief(foreign[0])
        return _(
            t"With `max_turns={size}` it returned `{message}`, which was never stored in this "
            t"conversation. Are the rows chosen by the conversation's id, and decoded unchanged?"
        )
    got, expected = ([stored.index(turn) + 1 for turn in turns] for turns in (loaded, wanted))
    if size == 0:
        cause = _("Zero means none. Take care: -0 is 0, which counts from the start.")
    elif got == expected[::-1]:
        cause = _("They are newest first. Reverse them after you have picked them.")
    elif sorted(got) == list(range(1, size + 1)):
        cause = _("Those are the oldest turns. Count from the newest end.")
    elif len(got) < len(expected):
        cause = _(
            "Is the limit counted in turns, not messages, and is it off by one? If you count "
            "back from the last turn's number, is it this conversation's own, with no gaps?"
        )
    elif len(got) > len(expected):
        cause = _("Is the limit counted in turns, not messages, and is it off by one?")
    else:
        cause = _("What puts them in order? A clock can tie, and numbers kept as text sort badly.")
    fault = _(t"With `max_turns={size}` it returned turns {got}; expected {expected}.")
    return f"{fault} {cause}"


def changed_turn(size: int, stored: AnyTurns, turn: list[Any]) -> str:
    """What happened to a turn that came back unlike any that was stored."""
    for original in stored:
        kept, whole = len(turn), len(original)
        if kept < whole and [m for n, m in enumerate(original) if m not in original[:n]] == turn:
            return _(
                t"With `max_turns={size}` it returned only {kept} of a turn's {whole} messages. "
                t"Messages that are equal were merged into one. Keep both: is there a `DISTINCT`, "
                t"a `GROUP BY` or a set?"
            )
    for original in stored:
        kept, whole = len(turn), len(original)
        if kept < whole and turn in (original[-kept:], original[:kept]):
            return _(
                t"With `max_turns={size}` it returned only {kept} of a turn's {whole} messages. "
                t"A limit on rows cuts a turn in half: limit the turns, and keep each one whole."
            )
    known = flatten(stored)
    if altered := [message for message in turn if message not in known]:
        original = max(known, key=lambda message: _likeness(message, altered[0]))
        got, expected = _first_difference(altered[0], original)
        return _(
            t"With `max_turns={size}` a message came back with `{got}`, but it was stored with "
            t"`{expected}`. Keep the whole message as JSON, `tool_calls` and all, with its text "
            t"untouched."
        )
    roles = [message.get("role") for message in turn]
    return _(
        t"With `max_turns={size}` it returned a turn with the roles `{roles}`, unlike any stored. "
        t"Are its messages grouped by turn, and ordered by their position in it?"
    )


def drawn(fault: str, size: int, stored: AnyTurns, loaded: AnyTurns) -> Failure:
    """The fault, with what came back as its picture if that is made of stored messages."""
    messages, known = flatten(loaded), flatten(stored)
    if not 0 < len(messages) <= len(known) or any(message not in known for message in messages):
        return Failure(fault)
    return Failure(fault, lambda: draw_messages(messages, _(t"What max_turns={size} returned")))


def _same_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))


def _likeness(one: Any, other: Any) -> int:
    """How much of their values is the same at the start and at the end."""
    pairs = [(repr(one[key]), repr(other[key])) for key in one.keys() & other.keys()]
    return sum(min(len(a), _same_start(a, b) + _same_start(a[::-1], b[::-1])) for a, b in pairs)


def _first_difference(got: Any, expected: Any) -> tuple[str, str]:
    """The two messages around the place where they part, with invisible characters spelt out."""
    if got.keys() != expected.keys():
        return f"keys = {brief(sorted(got))}", f"keys = {brief(sorted(expected))}"
    key = next(key for key in expected if got[key] != expected[key])
    texts = [ascii(message[key]) for message in (got, expected)]
    start = max(0, _same_start(*texts) - 20)
    one, other = (
        f"{key} = {'...' * bool(start)}{text[start : start + 50]}{'...' * (len(text) > start + 50)}"
        for text in texts
    )
    return one, other
