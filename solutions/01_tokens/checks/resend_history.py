from random import Random
from typing import Any
from unittest import mock

from autograder.checking.driving import brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.default_model import MODEL, is_lesson_model
from memorylab.messages import Message, assistant, flatten, system, user
from memorylab.model.client import practice_client
from solutions.shared import scenarios
from solutions.shared.requests import each_message

WINDOW = 3000


def cases(random: Random) -> list[Case]:
    history = [system(scenarios.system_prompt(random))]
    turns = scenarios.plain_turns(random, 40)
    questions = [turns[0][0]["content"], "What is my name?", "What is my name?"]
    so_far = [*history, *flatten(turns)]

    def case(kind: str, call: str, history: list[Message], *questions: str, **more: bool) -> Case:
        return Case(kind, call, {"history": history, "questions": list(questions), **more})

    return [
        case("chat", "Over three calls:", history, *questions),
        case("chat", "From an empty history:", [], questions[0]),
        case("chat", "After 40 turns:", so_far, questions[1]),
        case("fails", "When the API refuses:", history, "help " * WINDOW),
        case("fails", "When the network is down:", so_far[:5], questions[0], offline=True),
    ]


def drive(
    answer: Any, history: list[Message], questions: list[str], offline: bool = False
) -> list[dict[str, Any]]:
    import httpx2
    from openai import APIConnectionError, BadRequestError

    client = practice_client(WINDOW)
    create = client.chat.completions.create
    steps: list[dict[str, Any]] = []

    def watched(**options: Any) -> Any:
        steps[-1]["sent"].append(snapshot(options.get("messages")))
        steps[-1]["model"] = options.get("model")
        if offline:
            raise APIConnectionError(request=httpx2.Request("POST", client.base_url))
        response = create(**options)
        steps[-1]["reply"] = response.choices[0].message.content
        return response

    with mock.patch.object(client.chat.completions, "create", watched):
        for question in questions:
            step: dict[str, Any] = {"before": snapshot(history), "sent": [], "reply": None}
            steps.append(step)
            try:
                returned = answer(client, history, question)
                step["returned"] = returned if isinstance(returned, str) else [brief(returned)]
            except (APIConnectionError, BadRequestError) as error:
                if not offline and error.code != "context_length_exceeded":
                    raise
            step["after"] = each_message(history, "history")
    return steps


def _gist(messages: list[Message]) -> list[Message]:
    """A reply that was stored with the API's extra keys is still that reply."""
    return [{"role": message["role"], "content": message["content"]} for message in messages]


@rule("sends the history, then the question", "chat", weight=2)
def resends(given: Given, seen: Any) -> Finding:
    for number, (question, step) in enumerate(zip(given["questions"], seen, strict=True), 1):
        if len(step["sent"]) != 1:
            return f"Call {number} asked the model {len(step['sent'])} times. Ask it once."
        if not is_lesson_model(step["model"]):
            asked = f"Call {number} asked for the model {brief(step['model'])}."
            return f"{asked} Ask for `MODEL`, which is {MODEL!r}."
        sent, expected = step["sent"][0], [*step["before"], user(question)]
        if sent != expected:
            likely = (
                "The model sees only what you send: the whole history, then the question, once."
            )
            roles = [message["role"] for message in sent]
            return f"Call {number} sent {brief(roles)}; expected {len(expected)} messages. {likely}"
    return None


@rule("returns the reply's text", "chat")
def returns_text(given: Given, seen: Any) -> Finding:
    for step in seen:
        if step["reply"] is None or step["returned"] != step["reply"]:
            shown = (
                step["returned"][0]
                if isinstance(step["returned"], list)
                else brief(step["returned"])
            )
            return f"It returned {shown}. The text is `response.choices[0].message.content`."
    return None


@rule("records both messages", "chat", weight=2)
def records(given: Given, seen: Any) -> Finding:
    for number, (question, step) in enumerate(zip(given["questions"], seen, strict=True), 1):
        if _gist(step["after"]) != _gist(
            [*step["before"], user(question), assistant(step["reply"])]
        ):
            added = [message["role"] for message in step["after"][len(step["before"]) :]]
            likely = (
                "Add the question and then the reply, so that the bot knows what it said too."
                if added
                else "`history = history + ...` makes a new list, which the caller never sees."
            )
            return f"After call {number}, the history had gained {added or 'nothing'}. {likely}"
    return None


@rule("a failed call records nothing", "fails", guard=True)
def survives_refusal(given: Given, seen: Any) -> Finding:
    [step] = seen
    if step["after"] != step["before"]:
        return (
            "The history changed, although there was no reply to record. "
            "Change the history only after the reply has arrived."
        )
    return "The error was swallowed. Let it reach the caller." if "returned" in step else None


def warm_up() -> None:
    practice_client().chat.completions.create(
        model=MODEL, messages=[{"role": "user", "content": "Which bean?"}]
    )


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
