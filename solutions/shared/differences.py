"""Says where two lists of messages first differ, so that feedback never shows two look-alikes."""

import json

from autograder.checking.driving import brief
from autograder.language import _
from memorylab.messages import Message, text_of
from solutions.shared.mismatch import first_difference

_BEFORE, _AFTER = 12, 18  # characters shown around a difference


def quote(message: Message) -> str:
    """A message as a learner would write it, such as `user('Hi')`."""
    return f"{message['role']}({brief(text_of(message))})"


def without(messages: list[Message], others: list[Message]) -> list[Message]:
    """What is left when each of `others` takes away one equal message."""
    left = list(messages)
    for message in others:
        if message in left:
            left.remove(message)
    return left


def difference(got: list[Message], expected: list[Message]) -> str:
    """The first difference between two lists that are not equal, and the likely mistake."""
    missing, extra = without(expected, got), without(got, expected)
    if missing and extra and len(got) == len(expected):
        return changed_message(extra[0], missing[0])
    if missing:
        shown = quote(missing[0])
        if missing[0] in got:
            return _(t"It lacks {shown}, which is repeated. Equal messages each count.")
        if not text_of(missing[0]):
            return _(t"It lacks {shown}. A message with no text is still a message.")
        return _(t"It lacks {shown}.")
    if extra:
        shown = quote(extra[0])
        if extra[0] in expected:
            return _(t"It repeats {shown}.")
        return _(t"It holds {shown}, which does not belong there.")
    shown, due = next((quote(a), quote(b)) for a, b in zip(got, expected, strict=True) if a != b)
    return _(t"The right messages are there, in the wrong order: {shown} comes before {due}.")


def changed_message(got: Message, expected: Message) -> str:
    shown = quote(expected)
    if lost := expected.keys() - got.keys():
        key = min(lost)
        return _(t"The message {shown} has lost its `{key}`. Keep every key of every message.")
    if gained := got.keys() - expected.keys():
        key = min(gained)
        return _(t"The message {shown} has gained the key `{key}`. Add nothing to a message.")
    key = next(key for key in expected if got[key] != expected[key])
    where = changed_value(got[key], expected[key])
    return f"{_(t'The message {shown} has another `{key}`.')} {where}"


def changed_value(got: object, expected: object) -> str:
    """Two unequal values at their first difference, with escapes for what cannot be seen."""
    if not (isinstance(got, str) and isinstance(expected, str)):
        got, expected = (json.dumps(value, sort_keys=True) for value in (got, expected))
    same = first_difference(got, expected)
    if same > _BEFORE + _AFTER and len(got) < len(expected) - _AFTER:
        whole = len(expected)
        return _(t"It is cut off after {same:,} of its {whole:,} characters. Keep all of it.")
    start = max(0, same - _BEFORE)
    found, due = (ascii(text[start : same + _AFTER]) for text in (got, expected))
    return _(t"It has {found} in place of {due}. Keep it exactly as it is.")
