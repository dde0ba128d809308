from random import Random
from typing import Any
from unittest import mock

from autograder.checking.driving import brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.rules import scenarios
from autograder.rules.requests import as_messages
from memorylab.messages import Message, assistant, system, user
from memorylab.model.client import practice_client

WINDOW = 300


def cases(random: Random) -> list[Case]:
    history = [system(scenarios.system_prompt(random))]
    introduction = scenarios.shop_turns(random, 1)[0][0]["content"]
    questions = [introduction, "What is my name?", "What is my name?"]
    return [
        Case("chat", "Over three calls:", {"history": history, "questions": questions}),
        Case("chat", "From an empty history:", {"history": [], "questions": questions[:2]}),
        Case(
            "refused",
            "When the API refuses:",
            {"history": history, "questions": ["help " * WINDOW]},
        ),
    ]


def drive(answer: Any, history: list[Message], questions: list[str]) -> list[dict[str, Any]]:
    from openai import BadRequestError

    client = practice_client(WINDOW)
    create = client.chat.completions.create
    steps: list[dict[str, Any]] = []

    def watched(**options: Any) -> Any:
        steps[-1]["sent"].append(snapshot(options.get("messages")))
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
            except BadRequestError as error:
                if error.code != "context_length_exceeded":
                    raise
            step["after"] = as_messages(history, "history", verb="ended up as")
    return steps


def _gist(messages: list[Message]) -> list[Message]:
    """A reply that was stored with the API's extra keys is still that reply."""
    return [{"role": message["role"], "content": message["content"]} for message in messages]


@rule("sends the history, then the question", "chat", weight=2)
def resends(given: Given, seen: Any) -> Finding:
    for number, (question, step) in enumerate(zip(given["questions"], seen, strict=True), 1):
        if len(step["sent"]) != 1:
            return f"Call {number} asked the model {len(step['sent'])} times. Ask it once."
        sent, expected = step["sent"][0], [*step["before"], user(question)]
        if sent != expected:
            likely = (
                "The model sees only what you send: the whole history, then the question, once."
            )
            roles, due = ([message["role"] for message in request] for request in (sent, expected))
            return f"Call {number} sent {roles}; expected {due}. {likely}"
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


@rule("a failed call records nothing", "refused", guard=True)
def survives_refusal(given: Given, seen: Any) -> Finding:
    [step] = seen
    if step["after"] != step["before"]:
        return (
            "The question stayed in the history, so every later call would be refused too. "
            "Change the history only after the reply has arrived."
        )
    return "The error was swallowed. Let it reach the caller." if "returned" in step else None


def warm_up() -> None:
    practice_client().chat.completions.create(
        model="gpt-4o", messages=[{"role": "user", "content": "Which bean?"}]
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
