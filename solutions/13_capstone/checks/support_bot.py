"""The shop's bot: a memory for each customer, room for the reply, and only finished turns kept."""

from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any

from autograder.checking.driving import snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import Message, Turn, assistant, system, user
from memorylab.shop.conversations import SYSTEM_PROMPT

REPLY_TOKENS = 200
_FOLDER = Path("memories")
_DOCUMENTS = ["Returns take 14 days.", "Shipping is free from Rp 300,000."]
_OUTAGE = "Is anybody there?"


def cases(rng: Random) -> list[Case]:
    def says(user_id: str) -> list[str]:
        return [user_id, f"Where is order SC-{rng.randint(10_000, 99_999)}?"]

    window = 100 * rng.randint(8, 15)
    chat = [says("maya"), says("budi"), says("maya"), ["maya"], says("budi"), ["tom"], says("maya")]
    chat.append(says("Maya"))  # another customer
    outage = [says("maya"), ["maya", _OUTAGE], says("maya")]
    return [
        Case("chat", "Maya and Budi chat in turn.", {"window": window, "events": chat}),
        Case(
            "outage",
            "The model fails on Maya's second message.",
            {"window": window, "events": outage},
        ),
    ]


def drive(bot_class: Any, window: int, events: list[list[str]]) -> Any:
    """An event is `[user_id, text]` for a message, or `[user_id]` for a goodbye."""
    from openai.types.chat import ChatCompletion

    seen: dict[str, list[Any]] = {"opened": [], "calls": [], "kept": [], "replies": []}

    def summarize(summary: str, messages: list[Message]) -> str:
        return summary

    class WatchedMemory:
        def __init__(
            self,
            system_prompt: str,
            summarize: Any,
            max_tokens: int,
            user_id: str,
            folder: Path,
            documents: Any = (),
        ) -> None:
            self.user_id = user_id
            settings = {
                "system_prompt": system_prompt == SYSTEM_PROMPT,
                "summarize": summarize is given_summarize,
                "folder": Path(folder) == _FOLDER,
                "documents": list(documents) == _DOCUMENTS,
            }
            seen["opened"].append({"user": user_id, "max_tokens": max_tokens, "right": settings})

        def add(self, turn: Turn) -> None:
            seen["kept"].append([self.user_id, snapshot(turn)])

        def end_session(self) -> None:
            seen["kept"].append([self.user_id, "closed"])

        def context(self, question: str) -> list[Message]:
            return _request(self.user_id, question)

    def create(*, model: str, messages: list[Message], **options: Any) -> ChatCompletion:
        cap = options.get("max_completion_tokens", options.get("max_tokens"))
        seen["calls"].append({"messages": snapshot(messages), "cap": cap})
        if messages[-1]["content"] == _OUTAGE:
            raise ConnectionError("the model is down")
        reply = assistant(_answer(messages[-1]["content"]))
        choice = {"index": 0, "message": reply, "finish_reason": "stop"}
        fields = {"id": "", "object": "chat.completion", "created": 0, "model": model}
        return ChatCompletion.model_validate(fields | {"choices": [choice]})

    given_summarize = summarize
    client = SimpleNamespace(chat=SimpleNamespace(completions=SimpleNamespace(create=create)))
    bot = bot_class(client, WatchedMemory, summarize, _FOLDER, list(_DOCUMENTS), window)
    for user_id, *text in events:
        try:
            if text:
                seen["replies"].append(bot.reply(user_id, *text))
            else:
                bot.goodbye(user_id)
        except ConnectionError:
            seen["replies"].append("raised")
    return seen


def _request(user_id: str, question: str) -> list[Message]:
    return [system(f"The memory of {user_id}."), user(question)]


def _answer(question: str) -> str:
    return f"You asked: {question}"


def _messages(given: Given) -> list[list[str]]:
    return [event for event in given["events"] if len(event) == 2]


def _turns_kept(seen: Any) -> list[Any]:
    return [
        [user_id, [{"role": m["role"], "content": m["content"]} for m in turn]]
        for user_id, turn in seen["kept"]
        if turn != "closed"
    ]


def _turns_finished(given: Given) -> list[Any]:
    return [
        [user_id, [user(text), assistant(_answer(text))]]
        for user_id, text in _messages(given)
        if text != _OUTAGE
    ]


@rule("answers from this customer's memory", "chat")
def answers(given: Given, seen: Any) -> Finding:
    if [call["messages"] for call in seen["calls"]] != [_request(*m) for m in _messages(given)]:
        return (
            "The model was not sent `context(text)` of that customer's memory, once a message. "
            "Do two customers share a memory? Even 'maya' and 'Maya' are two."
        )
    if seen["replies"] != [_answer(text) for _, text in _messages(given)]:
        return "`reply` did not return the text of the model's answer."
    return None


@rule("opens each memory once, with the shop's settings", "chat", "outage")
def opens(given: Given, seen: Any) -> Finding:
    if not seen["opened"]:
        return "A new bot opened no memory. Is its dict made in `__init__`, or shared by all bots?"
    for opened in seen["opened"]:
        if wrong := [name for name, right in opened["right"].items() if not right]:
            return f"The memory of {opened['user']!r} was not given the shop's `{wrong[0]}`."
    # Letting go of a memory at its goodbye is good housekeeping, so Maya's may be opened again.
    if (times := [opened["user"] for opened in seen["opened"]].count("budi")) > 1:
        return f"Budi's memory was opened {times} times. Opening reads the whole file: keep it."
    return None


@rule("room for the reply", "chat")
def room_for_reply(given: Given, seen: Any) -> Finding:
    budget = given["window"] - REPLY_TOKENS
    if (sizes := {opened["max_tokens"] for opened in seen["opened"]}) != {budget}:
        return (
            f"A window of {given['window']} leaves a memory {budget} tokens, not {sorted(sizes)}."
        )
    if {call["cap"] for call in seen["calls"]} != {REPLY_TOKENS}:
        return f"The reply could outgrow its room. Pass `max_completion_tokens={REPLY_TOKENS}`."
    return None


@rule("records each finished turn", "chat", "outage")
def records(given: Given, seen: Any) -> Finding:
    if _turns_kept(seen) != _turns_finished(given):
        return (
            "What was added is not each customer's message and its answer, as one turn. "
            "Add the turn only after the model has answered."
        )
    if [text == _OUTAGE for _, text in _messages(given)] != [
        r == "raised" for r in seen["replies"]
    ]:
        return "The model's error was hidden. Let it reach the caller."
    return None


@rule("a goodbye closes the session", "chat", if_crash="Tom says goodbye before he has written.")
def closes(given: Given, seen: Any) -> Finding:
    closed = [user_id for user_id, turn in seen["kept"] if turn == "closed"]
    if closed != ["maya", "tom"]:
        return (
            f"Maya and Tom said goodbye, but `end_session` was called for {closed}. Tom has not "
            "written since the bot started, yet his file may hold an open session."
        )
    return None


EXERCISE = Exercise(
    id="support_bot",
    name="SupportBot",
    title="The support bot",
    points=3,
    part="capstone",
    cases=cases,
    drive=drive,
    rules=(answers, opens, room_for_reply, records, closes),
    hints=(
        "Keep a dict from user id to memory, and a small method that fills it on first use.",
        "`reply` has three steps: `context`, the call to the model, then `add`. If the call "
        "raises, the third step is never reached, which is what you want.",
    ),
    off_limits=("memorylab.worked.support_bot:SupportBot",),
    warm_up=lambda: __import__("openai"),
    explanation="The bot is small because the memory does the work. Go and talk to it.",
)
