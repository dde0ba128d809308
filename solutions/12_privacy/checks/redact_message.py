"""Lesson 12: redacting every text that a message holds."""

import json
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Message, assistant, system, user
from memorylab.worked.privacy import redact, redact_message
from solutions.shared import awkward
from solutions.shared.mismatch import mismatch

from . import _secrets as secrets

type _Situation = tuple[str, str, Message]


class Seen(TypedDict):
    clean: dict[str, Any]
    unchanged: bool
    is_copy: bool


def _calls(*arguments: object, content: object = None) -> Message:
    calls = [
        {"id": f"call_{n}", "type": "function", "function": {"name": "contact", "arguments": text}}
        for n, text in enumerate(map(json.dumps, arguments))
    ]
    return {"role": "assistant", "content": content, "tool_calls": calls}


def _parts(*texts: str) -> list[Given]:
    return [{"type": "text", "text": text} for text in texts]


def cases(random: Random) -> list[Case]:
    situations = [*_ordinary(random), *_awkward(Random(0))]
    return [Case(kind, call, {"message": message}) for kind, call, message in situations]


def _ordinary(random: Random) -> list[_Situation]:
    email, phone, card = secrets.email(random), secrets.mobile(random), secrets.card(random)
    barcode = secrets.card(random, "899")  # passes Luhn by chance
    parts = [
        {"type": "text", "text": f"I am {email}.", "cache_control": {"type": "ephemeral"}},
        {"type": "image_url", "image_url": {"url": f"https://example.com/{barcode}.png"}},
        {"type": "text", "text": f"Call {phone}."},
    ]
    nested = {"order": "SC-48213", "people": [{"emails": [email]}], "note": f"Call:\n{phone}"}
    numbers = {
        "card": int(card),
        "phone": int(secrets.mobile(random, "62", "")),
        "bags": 2,
        "kg": 0.8123456789,  # its digits read as a phone number
        "gift": True,
        "voucher": None,
        "zip": "40111",
    }
    result = {"role": "tool", "tool_call_id": f"call_{card}", "content": f"Sent to {email}"}
    two_calls = _calls({}, {"to": phone}, content=f"Hi {email}")
    return [
        ("string", _("The content is a string."), user(f"I am {email}.") | {"name": "maya"}),
        ("string", _("The message is a tool's result."), result),
        ("string", _("It is a system message."), system(f"The customer is {email}.")),
        ("string", _("`tool_calls` is `None`."), assistant("Hello!") | {"tool_calls": None}),
        ("parts", _("The content is a list of parts."), {"role": "user", "content": parts}),
        ("calls", _("The message has a tool call."), _calls({"to": email})),
        ("calls", _("The message has a text and two calls."), two_calls),
        ("deep", _("The arguments are nested."), _calls(nested)),
        ("deep", _("The arguments hold numbers."), _calls(numbers)),
        ("deep", _("The arguments are a list."), _calls([[phone], {barcode: 2}])),
    ]


def _awkward(random: Random) -> list[_Situation]:
    """The same for every seed."""
    email, phone = secrets.email(random), secrets.mobile(random, mark="")
    unusual = [text.value for text in awkward.TEXTS]
    one_text = f" {' | '.join(unusual)} {email}\n"
    long = "The parcel is on its way. " * (awkward.LONG_TEXT // 26) + email
    count = awkward.PAST_A_HUNDRED
    deep: object = email
    for level in range(count):
        deep = [deep] if level % 2 else {"in": deep}
    named = {"role": "developer", "content": one_text, "name": phone, "meta": {"by": [email]}}
    with_more = _calls({"to": email}, {"to": email}, content=_parts(email)) | {"refusal": None}
    for call in with_more["tool_calls"] or []:
        call |= {"id": f"call {phone}", "index": 0}
        call["function"]["strict"] = True
    many_parts = {"role": "assistant", "content": _parts(*unusual, *["a"] * count, long)}
    values = [0, False, -3, 1.0, 0.1 + 0.2, 10**25, {}, [], [None], '{"a":1}', *unusual, one_text]
    numbers = [int(secrets.nik(random)), int(secrets.tracking_number(random))]
    numbers.append(int(secrets.card(random, length=19)))
    return [
        ("string", _("The content is an empty string."), assistant("")),
        ("string", _("`tool_calls` is an empty list."), assistant(email) | {"tool_calls": []}),
        ("string", _("The text is unusual, and the message has other keys."), named),
        ("string", _("The content is JSON."), user(f'{{"to":"{email}",  "bags":2}}')),
        ("string", _("The content is long."), user(long)),
        ("parts", _("The list of parts is empty."), {"role": "user", "content": []}),
        ("parts", _("There are many parts, and the last is long."), many_parts),
        ("calls", _("There are parts, and two equal calls with other keys."), with_more),
        ("calls", _("The content is an empty string."), _calls({"to": email}, content="")),
        ("calls", _("There are many calls."), _calls(*[{}] * count, {"to": email})),
        ("deep", _("The only secret follows a line break."), _calls({"note": f"WA:\n{phone}"})),
        ("deep", _("The arguments hold unusual values."), _calls({"values": values})),
        ("deep", _("The arguments hold long numbers."), _calls({email: numbers, "id": email})),
        ("deep", _("Each call's arguments are one value."), _calls(email, numbers[0], None, [])),
        ("deep", _(t"The arguments are {count} levels deep."), _calls(deep)),
        ("deep", _("The arguments are long."), _calls([*[None] * awkward.PAST_A_THOUSAND, long])),
    ]


def drive(answer: Any, message: Message) -> Seen:
    before = json.dumps(message)
    clean = answer(message, redact)
    if not isinstance(clean, dict):
        result = brief(clean)
        raise WrongResult(_(t"`redact_message` returned `{result}`, not a message."))
    unchanged = message == json.loads(before)
    return {"clean": clean, "unchanged": unchanged, "is_copy": clean is not message}


def _functions(message: Message) -> list[Given]:
    """Of each call that still has one, with its arguments."""
    calls = message.get("tool_calls")
    found = [c.get("function") for c in calls if isinstance(c, dict)] if type(calls) is list else []
    return [f for f in found if isinstance(f, dict) and "arguments" in f]


def _take_arguments(message: Message) -> list[Any]:
    """Parsed, since spacing and key order are free. The message is left without them."""
    arguments = []
    for function in _functions(message):
        arguments.append(json.loads(function["arguments"]))
        function["arguments"] = "..."
    return arguments


def right_message(given: Given, seen: Seen) -> Finding:
    clean, expected = (
        json.loads(json.dumps(seen["clean"])),
        redact_message(given["message"], secrets.redacted),
    )
    content = expected["content"]
    if difference := mismatch(clean.get("content"), content, "content"):
        if isinstance(content, list):
            likely = _("Redact every text part, and keep its other keys and the other parts.")
        elif content is None:
            likely = _("A content of `None` stays `None`.")
        else:
            likely = _("Pass all of it through `redact`, and change nothing else.")
        return f"{difference} {likely}"
    try:
        arguments = _take_arguments(clean)
    except TypeError, ValueError, RecursionError:
        return _(
            "The arguments are no longer a string of valid JSON. Parse, redact, then `json.dumps`."
        )
    wanted_arguments = _take_arguments(expected)
    if len(arguments) == len(wanted_arguments):
        for number, (got, wanted) in enumerate(zip(arguments, wanted_arguments, strict=True), 1):
            if difference := mismatch(got, wanted, "arguments"):
                return f"{_(t'Call {number} is wrong.')} {difference} {_likely(got, wanted)}"
    if difference := mismatch(clean, expected, "message"):
        return difference + " " + _("The other keys, and every id, must stay as they were.")
    return None


def _likely(got: object, wanted: object) -> str:
    def labels(value: object) -> int:
        return sum(map(str(value).count, ("[EMAIL]", "[CARD]", "[NIK]", "[PHONE]")))

    if labels(got) < labels(wanted):
        return _("Tool arguments hold secrets too: in every call, at any depth, and as numbers.")
    return _("Each secret gets its own label. Keys stay, and other values keep their type.")


@rule("input unchanged", guard=True)
def unchanged(given: Given, seen: Seen) -> Finding:
    if not seen["unchanged"]:
        return _(
            "It changed the message that it was given. "
            "Parts and calls are nested: use `copy.deepcopy`."
        )
    return None if seen["is_copy"] else _("It returned the message itself. Always return a copy.")


EXERCISE = Exercise(
    id="redact_message",
    name="redact_message",
    title="Redact a message",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("plain content", "string", if_crash="`tool_calls` may be missing, or `None`.")(
            right_message
        ),
        rule("text parts", "parts", if_crash="Content may be a list, and not every part is text.")(
            right_message
        ),
        rule("tool arguments", "calls", if_crash="A tool call's content may be `None`.")(
            right_message
        ),
        rule(
            "at any depth",
            "deep",
            if_crash="`redact` takes a string, and JSON can be a dict, a list, a number or more.",
        )(right_message),
        unchanged,
    ),
    hints=(
        "Start with `copy.deepcopy(message)`. You can then change the copy freely.",
        "For the arguments, write a helper that calls itself on each item of a dict or a list.",
        "For a string or a whole number, redact `str(value)`. If nothing changed, keep the value.",
    ),
    off_limits=("memorylab.worked.privacy:redact_message",),
    warm_up=secrets.warm_up,
)
