import json
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import Message, assistant, system, user
from memorylab.worked.privacy import redact, redact_message

from . import _secrets as secrets


def _calls(*arguments: object, content: str | None = None) -> Message:
    calls = [
        {"id": f"call_{n}", "type": "function", "function": {"name": "contact", "arguments": text}}
        for n, text in enumerate(map(json.dumps, arguments))
    ]
    return {"role": "assistant", "content": content, "tool_calls": calls}


def cases(random: Random) -> list[Case]:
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
    situations = [
        ("string", "With plain content:", user(f"I am {email}.") | {"name": "maya"}),
        ("string", "With a tool's result:", result),
        ("string", "With a system message:", system(f"The customer is {email}.")),
        ("string", "With `tool_calls` of `None`:", assistant("Hello!") | {"tool_calls": None}),
        ("parts", "With a list of parts:", {"role": "user", "content": parts}),
        ("calls", "With a tool call:", _calls({"to": email})),
        ("calls", "With text and two calls:", _calls({}, {"to": phone}, content=f"Hi {email}")),
        ("deep", "With nested arguments:", _calls(nested)),
        ("deep", "With numbers as arguments:", _calls(numbers)),
        ("deep", "With a list as the arguments:", _calls([[phone], {barcode: 2}])),
    ]
    return [Case(kind, call, {"message": message}) for kind, call, message in situations]


def drive(answer: Any, message: Message) -> dict[str, Any]:
    clean = answer(message, redact)
    if not isinstance(clean, dict):
        raise WrongResult(f"`redact_message` returned {brief(clean)}, not a message.")
    return {"clean": clean, "input": message, "same": clean is message}


def _arguments(message: Message) -> list[str]:
    """Each call's arguments in one spelling, since spacing and key order are free."""
    calls = message.get("tool_calls") or []
    return [json.dumps(json.loads(c["function"]["arguments"]), sort_keys=True) for c in calls]


def _frame(message: Message) -> Message:
    """All but the content and the arguments."""
    calls = [c | {"function": c["function"]["name"]} for c in message.get("tool_calls") or []]
    return message | {"content": None, "tool_calls": calls}


def right_message(given: Given, seen: Any) -> Finding:
    clean, expected = seen["clean"], redact_message(given["message"], redact)
    if clean.get("content") != expected["content"]:
        likely = {
            "str": "Pass it through `redact`.",
            "list": "Redact every text part, and keep its other keys and the other parts.",
        }.get(type(expected["content"]).__name__, "No content stays `None`.")
        return (
            f"The content is {clean.get('content')!r}; expected {expected['content']!r}. {likely}"
        )
    try:
        arguments = _arguments(clean)
    except TypeError, ValueError:
        return (
            "The arguments are no longer a string of valid JSON. Parse, redact, then `json.dumps`."
        )
    for got, wanted in zip(arguments, _arguments(expected), strict=False):
        if got != wanted:
            likely = "Each secret gets its own label. Keys stay, and other values keep their type."
            if got.count('"[') < wanted.count('"[') or got.count("]") < wanted.count("]"):
                likely = (
                    "Tool arguments hold secrets too: in every call, at any depth, and as numbers."
                )
            return f"A call's arguments are `{got}`; expected `{wanted}`. {likely}"
    if _frame(clean) != _frame(expected) or clean.keys() != expected.keys():
        return f"It returned {brief(clean)}. The other keys, and every id, must stay as they were."
    return None


@rule("input unchanged", guard=True)
def unchanged(given: Given, seen: Any) -> Finding:
    if seen["input"] == given["message"]:
        return "It returned the message itself. Always return a copy." if seen["same"] else None
    return (
        "It changed the message that it was given. Parts and calls are nested: use `copy.deepcopy`."
    )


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
