from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import Message, assistant, flatten, system
from solutions.shared import scenarios
from solutions.shared.requests import as_messages

API_KEYS = {"role", "content", "name", "tool_calls", "tool_call_id"}


def cases(random: Random) -> list[Case]:
    def stamped(messages: list[Message], *keys: str) -> list[Message]:
        return [m | {key: random.randint(1, 9999) for key in keys} for m in messages]

    plain = [system("Be brief."), *flatten(scenarios.plain_turns(random, 2))]
    named = [{"role": "user", "name": "maya", "content": "Hi"}, assistant("")]
    named += [assistant("Hello") | {"tool_calls": None}, {"role": "assistant", "tool_calls": []}]
    tools = [*named, *scenarios.shop_turns(random, 3)[2]]
    other = random.choice(["agent_note", "channel", "risk_score"])
    return [
        Case(
            "timestamp",
            "With a timestamp on each message:",
            {"messages": stamped(plain, "timestamp")},
        ),
        Case(
            "other", "With other private keys:", {"messages": stamped(plain, other, "_row", "id")}
        ),
        Case("tools", "With a name and a tool call:", {"messages": stamped(tools, "timestamp")}),
        Case("other", "With no messages:", {"messages": []}),
    ]


def drive(answer: Any, messages: list[Message]) -> dict[str, Any]:
    return {"sent": as_messages(answer(messages), "sendable"), "input": messages}


def only_api_keys(given: Given, seen: Any) -> Finding:
    if len(seen["sent"]) != len(given["messages"]):
        return (
            f"It returned {len(seen['sent'])} of {len(given['messages'])} messages. Keep them all."
        )
    for number, (stored, sent) in enumerate(zip(given["messages"], seen["sent"], strict=True), 1):
        if leaked := sorted(sent.keys() & stored.keys() - API_KEYS):
            return (
                f"Message {number} still has the private key `{leaked[0]}`. "
                "List the keys to keep, since you cannot list every key to remove."
            )
        if lost := sorted(stored.keys() & API_KEYS - sent.keys()):
            return (
                f"Message {number} lost `{lost[0]}`, which the API needs. "
                "Keep each of the five keys that is there, even when its value is empty or None."
            )
        if added := sorted(sent.keys() - stored.keys()):
            return f"Message {number} gained the key `{added[0]}`. Copy only the keys that it has."
        if any(sent[key] != stored[key] for key in sent):
            return f"Message {number} has changed. Keep the order and the values as they are."
    return None


@rule("input unchanged", guard=True)
def unchanged(given: Given, seen: Any) -> Finding:
    if seen["input"] != given["messages"]:
        return "The stored messages were changed, and their timestamps are lost. Build new dicts."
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
