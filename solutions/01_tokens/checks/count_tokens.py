"""Each case changes one thing in a plain request, so that one mistake costs one rule."""

import json
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Failure, Finding, Given, Rule
from memorylab.default_model import MODEL
from memorylab.messages import Message, flatten, system, user
from memorylab.tokens import count_tokens
from memorylab.widgets.transcript import draw_messages
from solutions.shared import scenarios


def cases(random: Random) -> list[Case]:
    turns = scenarios.shop_turns(random, 9)
    plain = [system(scenarios.system_prompt(random)), *turns[1]]
    indonesian = flatten(scenarios.plain_turns(random, 3, "id"))

    def case(kind: str, call: str, messages: list[Message], model: str | None = None) -> Case:
        baseline = None if kind in ("plain", "model") else plain
        return Case(kind, call, {"messages": messages, "model": model, "baseline": baseline})

    def ending(kind: str, call: str, last: Message) -> Case:
        return case(kind, call, [*plain[:-1], last])

    def parts(*texts: str) -> list[dict[str, Any]]:
        return [{"type": "text", "text": text} for text in texts]

    def calling(arguments: str, content: str | None) -> Message:
        function = {"name": "save_customer_note", "arguments": json.dumps({"note": arguments})}
        call = {"id": "call_1", "type": "function", "function": function}
        return {"role": "assistant", "content": content, "tool_calls": [call]}

    picture = {"type": "image_url", "image_url": {"url": "parcel.png"}}
    pieces = [*parts("My parcel is dam", "aged. "), picture, *parts("See the photo.")]
    special = "What does <|endoftext|> mean? And <|endofprompt|>?"
    everything = [user(special) | {"name": "budi_santoso"}, {"role": "user", "content": pieces}]
    return [
        case("plain", "For three plain messages:", plain),
        case("plain", "For an empty list:", []),
        case(
            "plain",
            "For a chat in Indonesian:",
            [*indonesian, user("  Terima kasih! ☕\n\n"), user("")],
        ),
        ending("name", "With a named message:", user("Hello!") | {"name": "maya_from_bogor"}),
        ending("name", "With a named assistant:", plain[-1] | {"name": "senja"}),
        ending("content", "With content=None:", {"role": "assistant", "content": None}),
        ending(
            "content",
            "With a list of text parts:",
            {"role": "user", "content": parts("Gay", "o, order 48", "21")},
        ),
        ending("content", "With a picture among the parts:", {"role": "user", "content": pieces}),
        ending("special", "With `<|endoftext|>` in a question:", user(special)),
        ending(
            "special",
            "With `<|endoftext|>` in a part:",
            {"role": "user", "content": parts(special)},
        ),
        ending("tools", "With 500 words of tool arguments:", calling("very late " * 250, "")),
        ending("tools", "With a text and a tool call:", calling(special, "One moment.")),
        ending("tools", "With two tool calls:", turns[8][1]),
        ending("tools", "With a tool's result:", turns[8][2]),
        case("model", 'With model="gpt-4":', indonesian, "gpt-4"),
        case(
            "model",
            'With model="gpt-4":',
            [*everything, calling("Pesanannya terlambat", None)],
            "gpt-4",
        ),
        case("model", 'With model="gpt-4o-mini":', indonesian, "gpt-4o-mini"),
    ]


def drive(answer: Any, messages: list[Message], model: str | None, baseline: Any) -> dict[str, int]:
    def count(request: list[Message]) -> int:
        total = answer(request, model=model) if model else answer(request)
        if not hasattr(total, "__index__"):
            raise WrongResult(f"`count_tokens` returned {brief(total)}, not a whole number.")
        return int(snapshot(total))

    return {"count": count(messages), "baseline": count(baseline) if baseline else 0}


def counts_right(name: str, kind: str, likely: str, if_crash: str = "", weight: int = 1) -> Rule:
    def judge(given: Given, seen: Any) -> Finding:
        messages, model = given["messages"], given["model"] or MODEL
        expected = count_tokens(messages, model)
        # An error that the plain request has too is charged there, and not again here.
        carried = seen["baseline"] - count_tokens(given["baseline"]) if given["baseline"] else 0
        if seen["count"] - carried == expected:
            return None
        cause = _plain_mistake(messages, expected - seen["count"]) if kind == "plain" else None
        headline = f"3 for the request, plus these messages: {expected}"
        return Failure(
            f"It returned {seen['count']}; expected {expected}. {cause or likely}",
            lambda: draw_messages(messages, headline, model=model),
        )

    return Rule(name, judge, on=(kind,), if_crash=if_crash, weight=weight)


def _plain_mistake(messages: list[Message], short_by: int) -> str | None:
    # The first case has three messages, so "3 short" could be the primer or the three roles.
    count = len(messages)
    return {
        count_tokens(messages)
        - count_tokens(messages, "gpt-4"): "That is gpt-4's count: use `model`.",
        -3
        * (
            count - 1
        ): "The 3 tokens that prime the reply count once a request, not once a message.",
        3 * count: "Each message costs 3 tokens besides its role and text.",
        3 * count
        + 3: "Each message costs 3 tokens besides its role and text, and the request 3 more.",
        count: "Is each message's role counted?",
        3: "Are the 3 tokens that prime the reply counted, and each message's role?",
    }.get(short_by)


EXERCISE = Exercise(
    id="count_tokens",
    name="count_tokens",
    title="Count a request's tokens",
    points=4,
    cases=cases,
    drive=drive,
    rules=(
        counts_right(
            "plain messages",
            "plain",
            "A request is 3 tokens, and each message is 3 more, plus its role and its exact text.",
            if_crash="The list, or a text, may be empty.",
            weight=3,
        ),
        counts_right("names", "name", "A `name` costs its own tokens, plus 1."),
        counts_right(
            "None and lists of parts",
            "content",
            "None costs nothing. In a list, encode each text part separately, and skip the others.",
            if_crash="`content` may be None, or a list of parts of which only some are text.",
        ),
        counts_right(
            "special-token text",
            "special",
            "Text that spells a special token is ordinary text, of several tokens: use `encode_ordinary`.",
            if_crash="`encode` refuses text that spells a special token: use `encode_ordinary`.",
        ),
        counts_right(
            "tool calls",
            "tools",
            "Each tool call costs its function's name and its arguments. Ids cost nothing here.",
            if_crash="A message with tool calls often has content=None, and its arguments may hold any text.",
        ),
        counts_right(
            "the model's own tokenizer",
            "model",
            "If the other rules hold, check that every text goes through `encoding_for_model(model)`.",
        ),
    ),
    hints=(
        "Get plain messages right first: 3, then for each message 3 + its role + its content.",
        "Collect a message's texts in a list (role, content or parts, name, calls), then encode each.",
        '`message.get("tool_calls", [])` is a list of calls. Each has `call["function"]["name"]` '
        'and `call["function"]["arguments"]`, both strings.',
    ),
    off_limits=("memorylab.tokens:count_tokens", "memorylab.tokens:message_tokens"),
    warm_up=lambda: count_tokens([user("Hi")], "gpt-4"),
)
