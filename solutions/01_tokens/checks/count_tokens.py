"""Each case changes one thing in a plain request, so that one mistake costs one rule."""

import json
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Failure, Finding, Given, Judge, rule
from autograder.language import N_, _
from memorylab.default_model import MODEL
from memorylab.messages import Message, assistant, flatten, system, user
from memorylab.tokens import count_tokens
from memorylab.widgets.transcript import draw_messages
from solutions.shared import awkward, scenarios

SPECIAL = "What does <|endoftext|> mean? And <|endofprompt|>?"
PICTURE = {"type": "image_url", "image_url": {"url": "parcel.png"}}
SOUND = {"type": "input_audio", "input_audio": {"data": "UklGRg==", "format": "wav"}}
# Special tokens have a rule of their own.
TEXTS = [text for text in awkward.TEXTS if text.kind != "special token"]


class Counts(TypedDict):
    count: int
    baseline: int  # for a simpler request, where the case has one


def _in_parts(*parts: str | dict[str, Any]) -> Message:
    content = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
    return {"role": "user", "content": content}


def _calling(content: str | None, *arguments: str) -> Message:
    functions = [{"name": "simpan_catatan_pelanggan", "arguments": text} for text in arguments]
    calls = [
        {"id": f"call_{n}", "type": "function", "function": f} for n, f in enumerate(functions)
    ]
    return {"role": "assistant", "content": content, "tool_calls": calls}


def _note(text: str) -> str:
    return json.dumps({"note": text})


def cases(random: Random) -> list[Case]:
    turns = scenarios.shop_turns(random, 9)
    plain = [system(scenarios.system_prompt(random)), *turns[1]]
    indonesian = flatten(scenarios.plain_turns(random, 3, "id"))

    def case(kind: str, call: str, messages: list[Message], **more: Any) -> Case:
        given = {"messages": messages, "model": None, "baseline": None, "times": 1}
        return Case(kind, call, given | more)

    def ending(kind: str, call: str, last: Message, simpler: Message = plain[-1]) -> Case:
        return case(kind, call, [*plain[:-1], last], baseline=[*plain[:-1], simpler])

    def with_model(model: str, messages: list[Message]) -> Case:
        return case("model", _(t'With model="{model}":'), messages, model=model)

    pieces = _in_parts("My parcel is dam", "aged. ", PICTURE, "See the photo.")
    everything = [
        user(SPECIAL) | {"name": "pelanggan_setia_bandung"},
        pieces,
        _in_parts("Pesanannya belum sampai"),
        _calling(None, _note("Pesanannya terlambat")),
    ]
    texts, long = [text.value for text in TEXTS], scenarios.LONG_TEXT
    untidy = ['{ "order" :\n\n  "SC-1" , "n": 1.50 }', '{"note":"咖啡"}', '{"cut', ""]
    named = user("Hi") | {"name": "maya"}
    untidy_call = _calling(None, *untidy, *["{}"] * awkward.PAST_A_HUNDRED, _note(long))
    return [
        case("plain", _("For three plain messages:"), plain),
        case("plain", _("For an empty list:"), []),
        case(
            "plain",
            _("For a chat in Indonesian:"),
            [*indonesian, user("  Terima kasih! ☕\n\n"), user("")],
        ),
        ending("name", _("With a named message:"), user("Hello!") | {"name": "maya_from_bogor"}),
        ending("name", _("With a named assistant:"), plain[-1] | {"name": "senja"}),
        ending("content", _("With content=None:"), {"role": "assistant", "content": None}),
        ending("content", _("With a list of text parts:"), _in_parts("Gay", "o, order 48", "21")),
        ending("content", _("With a picture among the parts:"), pieces),
        ending("special", _("With `<|endoftext|>` in a question:"), user(SPECIAL)),
        ending("special", _("With `<|endoftext|>` in a part:"), _in_parts(SPECIAL)),
        ending(
            "tools", _("With 500 words of tool arguments:"), _calling("", _note("very late " * 250))
        ),
        ending("tools", _("With a text and a tool call:"), _calling("One moment.", _note(SPECIAL))),
        ending("tools", _("With two tool calls:"), turns[8][1]),
        ending("tools", _("With a tool's result:"), turns[8][2]),
        with_model("gpt-4", indonesian),
        with_model("gpt-4", everything),
        with_model("gpt-4o-mini", indonesian),
        with_model("gpt-3.5-turbo", indonesian),
        *(ending("plain", _(text.about), user(text.value)) for text in TEXTS),
        ending("plain", _("With a text of spaces alone:"), assistant(" \n ")),
        ending("plain", _("With Windows line breaks:"), user("a\r\n" + "\r\n" * 20 + "b\r")),
        ending("plain", _("With a very long text:"), user(long)),
        ending("plain", _("With a developer message:"), awkward.DEVELOPER),
        ending(
            "plain", _("With a `timestamp`, which is free:"), user("Hi") | {"timestamp": "9:41"}
        ),
        case("plain", _("For a very long chat of equal messages:"), [user("Hi")], times=1_100),
        ending("name", _("With a named system message:"), system("Hi") | {"name": "McKINLEY-BOT"}),
        ending("name", _("With a name and an empty text:"), user("") | {"name": "maya"}),
        ending(
            "name",
            _("With a named tool's result:"),
            turns[8][2] | {"name": "track_order"},
            turns[8][2],
        ),
        ending("content", _("With an empty list of parts:"), _in_parts()),
        ending("content", _("With a sound among the parts:"), _in_parts(SOUND, "Listen.")),
        ending("content", _("With equal parts:"), _in_parts(*["Hi"] * awkward.PAST_A_HUNDRED)),
        ending("content", _("With unusual texts as parts:"), _in_parts(*texts, long)),
        ending(
            "content",
            _("With a name and a list of parts:"),
            _in_parts("Hi") | {"name": "maya"},
            named,
        ),
        ending("tools", _("With an empty list of tool calls:"), _calling("Hello.")),
        ending("tools", _("With arguments that are untidy, repeated or not JSON:"), untidy_call),
        ending(
            "tools", _("With a name and a tool call:"), _calling("", "{}") | {"name": "maya"}, named
        ),
        ending(
            "content",
            _("With a list of parts and a tool call:"),
            _calling(None, "{}") | {"content": _in_parts("Let me look.")["content"]},
            _calling("Let me look.", "{}"),
        ),
    ]


def drive(
    answer: Any, messages: list[Message], model: str | None, baseline: Any, times: int
) -> Counts:
    def count(request: list[Message]) -> int:
        total = answer(request, model=model) if model else answer(request)
        if not hasattr(total, "__index__"):
            shown = brief(total)
            raise WrongResult(_(t"`count_tokens` returned {shown}, not a whole number."))
        return int(total)

    request = [dict(message) for message in messages * times]
    return {"count": count(request), "baseline": count(baseline) if baseline else 0}


def counts_right(likely: str) -> Judge:
    def judge(given: Given, seen: Counts) -> Finding:
        messages, model = given["messages"] * given["times"], given["model"] or MODEL
        count, expected = seen["count"], count_tokens(messages, model)
        # An error that the simpler request has too is charged there, and not again here.
        carried = seen["baseline"] - count_tokens(given["baseline"]) if given["baseline"] else 0
        if count - carried == expected:
            return None
        if carried:
            expected += carried
            fault = _(
                t"It returned {count}; going by its count of a simpler request, expected {expected}."
            )
        else:
            fault = _(t"It returned {count}; expected {expected}.")
        is_basic = not (given["baseline"] or given["model"]) and given["times"] == 1
        cause = _plain_mistake(messages, expected - count) if is_basic else None
        total = expected - carried
        headline = _(t"3 for the request, plus these messages: {total}")
        return Failure(
            f"{fault} {cause or _(likely)}", lambda: draw_messages(messages, headline, model=model)
        )

    return judge


def _plain_mistake(messages: list[Message], short_by: int) -> str | None:
    # The first case has three messages, so "3 short" could be the primer or the three roles.
    count = len(messages)
    other_model = count_tokens(messages) - count_tokens(messages, "gpt-4")
    once_a_message = _(
        "The 3 tokens that prime the reply count once a request, not once a message."
    )
    no_frames = _("Each message costs 3 tokens besides its role and text, and the request 3 more.")
    return {
        other_model: _("That is gpt-4's count: use `model`."),
        3 - 3 * count: once_a_message,
        3 * count: _("Each message costs 3 tokens besides its role and text."),
        3 * count + 3: no_frames,
        count: _("Is each message's role counted?"),
        3: _("Are the 3 tokens that prime the reply counted, and each message's role?"),
    }.get(short_by)


PLAIN = N_("A request is 3 tokens, and each message is 3 more, plus its role and its exact text.")
NAME = N_("A `name` costs its own tokens, plus 1, on a message of any kind.")
CONTENT = N_(
    "None costs nothing. In a list, encode each text part separately, and skip the others."
)
SPECIAL_TEXT = N_(
    "Text that spells a special token is ordinary text, of several tokens: use `encode_ordinary`."
)
TOOLS = N_(
    "Each tool call costs its function's name and its arguments, exactly as they are written. "
    "Ids cost nothing here."
)
TOKENIZER = N_(
    "If the other rules hold, check that every text goes through `encoding_for_model(model)`."
)


EXERCISE = Exercise(
    id="count_tokens",
    name="count_tokens",
    title="Count a request's tokens",
    points=4,
    cases=cases,
    drive=drive,
    rules=(
        rule("plain messages", "plain", if_crash="The list, or a text, may be empty.", weight=3)(
            counts_right(PLAIN)
        ),
        rule("names", "name")(counts_right(NAME)),
        rule(
            "None and lists of parts",
            "content",
            if_crash="`content` may be None, or a list of parts of which only some are text.",
        )(counts_right(CONTENT)),
        rule(
            "special-token text",
            "special",
            if_crash="`encode` refuses text that spells a special token: use `encode_ordinary`.",
        )(counts_right(SPECIAL_TEXT)),
        rule(
            "tool calls",
            "tools",
            if_crash="A message with tool calls often has content=None, and its arguments may hold any text.",
        )(counts_right(TOOLS)),
        rule("the model's own tokenizer", "model")(counts_right(TOKENIZER)),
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
