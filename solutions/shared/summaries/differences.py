"""Says where two values first differ, so that feedback never shows two that look alike."""

from autograder.checking.driving import brief
from autograder.language import _
from memorylab.messages import Message
from solutions.shared.mismatch import first_difference

_AROUND = 25  # characters on each side of a difference


def text_difference(text: str, expected: str) -> str:
    at = first_difference(text, expected)
    if at == len(text) and at > _AROUND:
        length = len(expected)
        return _(t"It is cut off after {at:,} of its {length:,} characters.")
    got, due = (each[max(0, at - _AROUND) : at + _AROUND] for each in (text, expected))
    return _(t"It has {got!a} in place of {due!a}.")


def messages_difference(messages: list[Message], expected: list[Message]) -> str:
    """For two lists that are not equal."""
    at = first_difference(messages, expected)
    if at == len(expected) or (len(messages) > len(expected) and messages[at] not in expected[at:]):
        extra = brief(messages[at])
        return _(t"There is an extra message, {extra}.")
    due = brief(expected[at])
    is_gone = len(messages) < len(expected) or expected[at] not in messages
    if at == len(messages) or (is_gone and messages[at] in expected[at:]):
        return _(t"The message {due} is missing.")
    if messages[at] in expected or messages[at]["role"] != expected[at]["role"]:
        got = brief(messages[at])
        return _(t"The message {got} stands in place of {due}.")
    a, b = messages[at], expected[at]
    key = next(key for key in b | a if key not in a or key not in b or a[key] != b[key])
    if key not in a:
        return _(t"The message {due} has lost its key `{key}`.")
    texts = [str(message.get(key)) for message in (a, b)]
    if key not in b or texts[0] == texts[1]:
        got = brief(a[key])
        return _(t"The message {due} has been given {got} as its `{key}`.")
    return _(t"The `{key}` of the message {due} is changed.") + " " + text_difference(*texts)
