from collections.abc import Iterator
from random import Random
from typing import Any, TypedDict
from unittest import mock

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.default_model import MODEL, is_lesson_model
from memorylab.messages import Message, assistant, flatten, system, user
from memorylab.model.client import practice_client
from solutions.shared import awkward, scenarios
from solutions.shared.differences import changed_value, difference
from solutions.shared.requests import each_message

WINDOW = 3000


class Call(TypedDict):
    """One call of `ask`. Where the case has `filler`, the lists leave that many messages out."""

    question: str
    before: list[Message]
    sent: list[list[Message]]  # for each time that it asked the model
    model: str | None
    reply: str | None
    returned: str | None  # as feedback shows it, unless it is a text; None if it raised
    returned_text: bool
    after: list[Message]
    lengths: list[int]  # of what was sent and of the history afterwards, with nothing left out


def cases(random: Random) -> list[Case]:
    history = [system(scenarios.system_prompt(random))]
    turns = scenarios.plain_turns(random, 40)
    first, name = turns[0][0]["content"], "What is my name?"
    so_far = [*history, *flatten(turns)]

    def case(kind: str, call: str, history: list[Message], *questions: str, **more: Any) -> Case:
        return Case(kind, call, {"history": history, "questions": list(questions), **more})

    def failing(call: str, fault: str) -> Case:
        return case("fails", call, so_far[:5], first, name, replies=[fault, "Maya."])

    shapes = [awkward.DEVELOPER, *flatten(scenarios.awkward_turns()), system("Hurry."), user("Hi")]
    texts = [*(text.value for text in awkward.TEXTS), scenarios.LONG_TEXT]
    return [
        case("chat", _("Over three calls:"), history, first, name, name),
        case("chat", _("From an empty history:"), [], first),
        case("chat", _("After 40 turns:"), so_far, name, replies=["Maya."]),
        case("fails", _("When the API refuses:"), history, "help " * WINDOW),
        failing(_("When the network is down:"), "(offline)"),
        failing(_("When the API is too busy:"), "(busy)"),
        failing(_("When the call raises `TimeoutError`:"), "(timeout)"),
        case("chat", _("With tool calls, names and lists of parts:"), shapes, "Hi", replies=["Hi"]),
        case("chat", _("With the same reply twice:"), [], "Hi", "Hi", replies=["Yes?", "Yes?"]),
        case("chat", _("With empty and unusual texts:"), [], *texts, replies=texts),
        case("chat", _("After a very long chat:"), [], name, replies=["Maya."], filler=2_100),
    ]


def _scripted(reply: str, url: Any) -> Any:
    """The API's response with this reply, or the error that it stands for."""
    import httpx2
    from openai import APIConnectionError, RateLimitError
    from openai.types.chat import ChatCompletion

    request = httpx2.Request("POST", url)
    if reply == "(offline)":
        raise APIConnectionError(request=request)
    if reply == "(busy)":
        raise RateLimitError("429", response=httpx2.Response(429, request=request), body=None)
    if reply == "(timeout)":
        raise TimeoutError
    choice = {"index": 0, "finish_reason": "stop", "message": assistant(reply)}
    usage = {"prompt_tokens": 20, "completion_tokens": 5, "total_tokens": 25}
    response = {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": MODEL}
    return ChatCompletion.model_validate(response | {"choices": [choice], "usage": usage})


def drive(
    answer: Any,
    history: list[Message],
    questions: list[str],
    replies: list[str] | None = None,
    filler: int = 0,
) -> list[Call]:
    """Without `replies`, the practice model answers."""
    client = practice_client(WINDOW)
    create, url = client.chat.completions.create, client.base_url
    history += flatten(awkward.short_turns(filler // 2))
    calls: list[Call] = []
    errors: list[type[Exception]] = []

    def watched(**options: Any) -> Any:
        call, messages = calls[-1], options.get("messages")
        if not isinstance(messages, list | tuple | Iterator):
            shown = brief(messages)
            raise WrongResult(_(t"It sent {shown} as `messages`, which must be a list."))
        options["messages"] = messages = list(messages)
        call["sent"].append(each_message(messages[filler:], "ask"))
        call["lengths"][0] = len(messages)
        call["model"] = None if (model := options.get("model")) is None else str(model)
        try:
            response = _scripted(replies[len(calls) - 1], url) if replies else create(**options)
        except Exception as error:
            if replies or getattr(error, "code", None) == "context_length_exceeded":
                errors.append(type(error))
            raise
        call["reply"] = response.choices[0].message.content
        return response

    with (
        mock.patch.object(client.chat.completions, "create", watched),
        mock.patch.object(client, "with_options", lambda **_options: client),
    ):
        for question in questions:
            calls.append(call := _new_call(question, snapshot(history[filler:])))
            try:
                returned = answer(client, history, question)
            except Exception as error:
                if not isinstance(error, tuple(errors)):
                    raise
            else:
                call["returned_text"] = isinstance(returned, str)
                call["returned"] = returned if call["returned_text"] else brief(returned)
            call["after"] = each_message(history[filler:], "history")
            call["lengths"][1] = len(history)
    return calls


def _new_call(question: str, before: list[Message]) -> Call:
    return {
        "question": question,
        "before": before,
        "sent": [],
        "model": None,
        "reply": None,
        "returned": None,
        "returned_text": False,
        "after": [],
        "lengths": [0, 0],
    }


def _not_once(number: int, call: Call) -> str | None:
    if (times := len(call["sent"])) == 1:
        return None
    return _(t"Call {number} asked the model {times} times. Ask it once, with `client`.")


@rule("sends the history, then the question", "chat", weight=2)
def resends(given: Given, seen: list[Call]) -> Finding:
    for number, call in enumerate(seen, 1):
        if fault := _not_once(number, call):
            return fault
        if not is_lesson_model(call["model"]):
            asked, due = brief(call["model"]), brief(MODEL)
            return _(t"Call {number} asked for the model {asked}. Ask for `MODEL`, which is {due}.")
        [sent], expected = call["sent"], [*call["before"], user(call["question"])]
        if sent != expected:
            size, whole = call["lengths"][0], given.get("filler", 0) + len(expected)
            if size == whole:
                fault = _(t"Call {number} did not send the messages as they are.")
                return f"{fault} {difference(sent, expected)}"
            fault = _(
                t"The number of messages that call {number} sent is {size:,}; expected {whole:,}. "
                t"The model sees only what you send: the whole history, then the question, once."
            )
            return fault if "filler" in given else f"{fault} {difference(sent, expected)}"
    return None


@rule("returns the reply's text", "chat")
def returns_text(given: Given, seen: list[Call]) -> Finding:
    for call in seen:
        returned, reply = call["returned"], call["reply"]
        if reply is None or not call["returned_text"]:
            shown = brief(returned) if call["returned_text"] else returned
            return _(t"It returned `{shown}`. The text is `response.choices[0].message.content`.")
        if returned != reply:
            fault = _("The text that it returned is not the reply.")
            return f"{fault} {changed_value(returned, reply)}"
    return None


@rule("records both messages", "chat", weight=2)
def records(given: Given, seen: list[Call]) -> Finding:
    for number, call in enumerate(seen, 1):
        before, after = call["before"], call["after"]
        # A reply that was stored with the API's extra keys is still that reply.
        added = [{"role": m["role"], "content": m.get("content")} for m in after[len(before) :]]
        turn = [user(call["question"]), assistant("") | {"content": call["reply"]}]
        if (got := [*after[: len(before)], *added]) == [*before, *turn]:
            continue
        size, whole = call["lengths"][1], given.get("filler", 0) + len(before) + 2
        fault = _(t"After call {number}, the history's length is {size:,}; expected {whole:,}.")
        if size == whole:
            fault = _(t"After call {number}, the history is not as it should be.")
            likely = difference(got, [*before, *turn])
        elif size == whole - 2 and number == 1 and call["reply"]:
            likely = _("`history = history + ...` makes a new list, which the caller never sees.")
        else:
            likely = _(
                "Keep all that was there. Add the question and then the reply, even if one is "
                "empty or repeated, so that the bot knows what it said too."
            )
        return f"{fault} {likely}"
    return None


@rule("a failed call records nothing", "fails", guard=True)
def survives_refusal(given: Given, seen: list[Call]) -> Finding:
    failed, *later = seen
    if failed["after"] != failed["before"]:
        return _(
            "The history changed, although there was no reply to record. "
            "Change the history only after the reply has arrived."
        )
    if failed["returned"] is not None:
        return _("The error was swallowed. Let it reach the caller.")
    if any(
        user(failed["question"]) in sent[len(c["before"]) :] for c in later for sent in c["sent"]
    ):
        return _("The next call sent the failed question too. Keep nothing of a failed call.")
    return _not_once(1, failed)


def warm_up() -> None:
    client = practice_client()
    client.chat.completions.create(
        model=MODEL, messages=[{"role": "user", "content": "Which bean?"}]
    )
    _scripted("Gayo.", client.base_url)


EXERCISE = Exercise(
    id="resend_history",
    name="ask",
    title="A call that remembers",
    points=2,
    cases=cases,
    drive=drive,
    rules=(resends, returns_text, records, survives_refusal),
    hints=(
        "Send `history + [user(question)]`. That makes a new list, and leaves `history` as it was.",
        "Once you have the reply, `history.append(...)` twice: `user(...)`, then `assistant(...)`.",
    ),
    warm_up=warm_up,
)
