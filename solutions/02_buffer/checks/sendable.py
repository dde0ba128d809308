from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Message, assistant, flatten, system, user
from solutions.shared import awkward, scenarios
from solutions.shared.differences import difference
from solutions.shared.requests import as_messages

API_KEYS = {"role", "content", "name", "tool_calls", "tool_call_id"}
# Keys that are nearly one of the five, or that some other version of the API knows.
NEAR_KEYS = (
    *("Role", "NAME", "name ", "names", "user_name", "content_type", "tool", "call", "tool_call"),
    *("tool_name", "type", "refusal", "function_call", "audio", "annotations", "metadata", ""),
)


class Sent(TypedDict):
    count: int
    sent: list[Message]  # without the first `filler`
    changed: bool


def cases(random: Random) -> list[Case]:
    def stamped(messages: list[Message], *keys: str) -> list[Message]:
        return [m | {key: random.randint(1, 9999) for key in keys} for m in messages]

    def case(kind: str, call: str, messages: list[Message], filler: int = 0) -> Case:
        return Case(kind, call, {"messages": messages, "filler": filler})

    plain = [system("Be brief."), *flatten(scenarios.plain_turns(random, 2))]
    named = [{"role": "user", "name": "maya", "content": "Hi"}, assistant("")]
    named += [assistant("Hello") | {"tool_calls": None}, {"role": "assistant", "tool_calls": []}]
    tools = [*named, *scenarios.shop_turns(random, 3)[2]]
    other = random.choice(["agent_note", "channel", "risk_score"])
    later = [user("Hi"), user("Hi") | {"mood": None}, user("Hi") | {"tags": []}, user("Hi")]
    near = [assistant("Hi") | dict.fromkeys(NEAR_KEYS, "x")]
    return [
        case("timestamp", _("With a timestamp on each message:"), stamped(plain, "timestamp")),
        case("other", _("With other private keys:"), stamped(plain, other, "_row", "id")),
        case("tools", _("With a name and a tool call:"), stamped(tools, "timestamp")),
        case("other", _("With no messages:"), []),
        case("other", _("With equal messages, of which only some have a private key:"), later),
        case("other", _("With keys that look like the API's:"), near),
        scenarios.messages_case("tools", _("With unusual messages:"), _unusual(), filler=0),
        case("other", _("In a very long chat:"), later, filler=2 * awkward.PAST_A_THOUSAND),
    ]


def _unusual() -> list[Message]:
    """The five keys stay on any role, and what is inside their values stays too."""
    picture = {"type": "image_url", "image_url": {"url": "parcel.png", "detail": None}}
    function = {"name": "track", "arguments": '{ "timestamp" : 1 }'}
    call = {"id": "call_1", "index": 0, "type": "function", "function": function}
    messages: list[Message] = [
        awkward.DEVELOPER | {"name": "shop"},
        {"role": "user", "content": [picture], "name": "", "tool_call_id": None},
        {"role": "assistant", "tool_calls": [call], "name": None},
        {"role": "tool", "content": "", "tool_call_id": "call_1", "name": "track"},
        {"role": "assistant"},
        *flatten(scenarios.awkward_turns()),
    ]
    return [message | {"timestamp": "09:41"} for message in messages]


def drive(answer: Any, messages: list[Message], filler: int) -> Sent:
    stored = [*flatten(awkward.short_turns(filler // 2)), *snapshot(messages)]
    sent = as_messages(answer(stored), "sendable")
    return {"count": len(sent), "sent": sent[filler:], "changed": stored[filler:] != messages}


def only_api_keys(given: Given, seen: Sent) -> Finding:
    messages, filler = given["messages"], given["filler"]
    count, total = seen["count"], filler + len(messages)
    if count != total:
        return _(
            t"It returned {count:,} of {total:,} messages. "
            t"Keep each one once, even if it is empty or equal to another."
        )
    for number, (stored, sent) in enumerate(zip(messages, seen["sent"], strict=True), filler + 1):
        if leaked := sent.keys() & stored.keys() - API_KEYS:
            key = min(leaked)
            return _(
                t"Message {number} still has the private key `{key}`. "
                t"List the keys to keep, since you cannot list every key to remove."
            )
    expected = [{key: m[key] for key in m if key in API_KEYS} for m in messages]
    for number, (due, sent) in enumerate(zip(expected, seen["sent"], strict=True), filler + 1):
        if sent == due:
            continue
        if sent not in expected and (lost := due.keys() - sent.keys()):
            key = min(lost)
            return _(
                t"Message {number} lost `{key}`, which the API needs. "
                t"Keep each of the five keys that is there, even when its value is empty or None."
            )
        return difference(seen["sent"], expected)
    return None


@rule("input unchanged", guard=True)
def unchanged(given: Given, seen: Sent) -> Finding:
    if seen["changed"]:
        return _("The stored messages were changed, and their notes may be lost. Build new dicts.")
    return None


EXERCISE = Exercise(
    id="sendable",
    name="sendable",
    title="Send only what the API knows",
    points=1,
    cases=cases,
    drive=drive,
    rules=(
        rule("no timestamp", "timestamp")(only_api_keys),
        rule("no private key at all", "other")(only_api_keys),
        rule("names and tool calls stay", "tools", if_crash="Not every message has every key.")(
            only_api_keys
        ),
        unchanged,
    ),
    hints=(
        "Put the five keys in a set, and keep a key when it is in that set.",
        "`{key: value for key, value in message.items() if ...}` builds a new dict.",
    ),
)
