"""Runs a bot on a stand-in model and stand-in memories, and records what each step did to them."""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypedDict

from autograder.checking.driving import snapshot
from memorylab.messages import Message, assistant, flatten, system, user
from memorylab.shop.conversations import SYSTEM_PROMPT
from solutions.shared import awkward
from solutions.shared.requests import each_message

Step = dict[str, Any]

ERRORS = ("connection", "timeout", "rate limit", "bad request", "other")


class Opened(TypedDict):
    user: Any
    max_tokens: Any
    wrong: list[str]  # the names of the settings that are not the bot's


class Call(TypedDict):
    model: Any
    messages: list[Message]
    cap: Any


class Added(TypedDict):
    user: Any
    turn: list[Message]


class Events(TypedDict):
    opened: list[Opened]
    calls: list[Call]
    added: list[Added]
    closed: list[Any]
    returned: Any
    raised: bool


def request_for(step: Step, number: int, user_id: str, question: str) -> list[Message]:
    """What a stand-in memory returns. It differs at each step, as a real one's does."""
    history = [assistant(f"Step {number}.")]
    if step.get("shapes"):
        history += deepcopy([awkward.DEVELOPER, *flatten(turn.value for turn in awkward.TURNS)])
        history += [system("A summary."), *flatten(awkward.short_turns(awkward.PAST_A_HUNDRED))]
    return [system(f"The memory of {user_id}."), *history, user(question)]


def _as_messages(value: Any) -> list[Message]:
    return each_message([*value] if isinstance(value, list | tuple) else [value], "reply")


def _error(kind: str) -> Exception:
    import httpx2
    import openai

    request = httpx2.Request("POST", "https://model.invalid")
    response = httpx2.Response(429 if kind == "rate limit" else 400, request=request)
    return {
        "connection": ConnectionError("the model is down"),
        "timeout": openai.APITimeoutError(request),
        "rate limit": openai.RateLimitError("too many requests", response=response, body=None),
        "bad request": openai.BadRequestError("context too long", response=response, body=None),
        "other": ValueError("the model is down"),
    }[kind]


class _Shop:
    """The step that is being played, and all that a bot is given."""

    def __init__(self, window: int, documents: list[str]) -> None:
        self.window, self.documents = window, documents
        self.begin({}, 0)

    def begin(self, step: Step, number: int) -> Events:
        self.step, self.number = step, number
        self.error = _error(step["error"]) if "error" in step else None
        self.events = Events(opened=[], calls=[], added=[], closed=[], returned=None, raised=False)
        return self.events

    def create(self, *, model: str, messages: list[Message], **options: Any) -> Any:
        from openai.types.chat import ChatCompletion

        cap = options.get("max_completion_tokens", options.get("max_tokens"))
        sent = _as_messages(messages)
        self.events["calls"].append(Call(model=model, messages=sent, cap=cap))
        if self.error and len(self.events["calls"]) == 1:
            raise self.error
        reason = "length" if self.step.get("cut_off") else "stop"
        reply = assistant(self.step.get("answer", "Hello."))
        choice = {"index": 0, "message": reply, "finish_reason": reason}
        usage = {"prompt_tokens": 30, "completion_tokens": 5, "total_tokens": 35}
        fields = {"id": "", "object": "chat.completion", "created": 0, "model": "", "usage": usage}
        return ChatCompletion.model_validate(fields | {"choices": [choice]})

    def new_bot(self, bot_class: Any, folder: Path) -> Any:
        def summarize(summary: str, messages: list[Message]) -> str:
            return summary

        completions = SimpleNamespace(create=self.create)
        client = SimpleNamespace(chat=SimpleNamespace(completions=completions))
        memory_class = _memory_class(self, summarize, folder)
        return bot_class(client, memory_class, summarize, folder, self.documents[:], self.window)


def _memory_class(shop: _Shop, bots_summarize: Callable[..., str], bots_folder: Path) -> type:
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
            right = {
                "SYSTEM_PROMPT": system_prompt == SYSTEM_PROMPT,
                "summarize": summarize is bots_summarize,
                "folder": str(folder) == str(bots_folder),
                "documents": list(documents) == shop.documents,
            }
            if shop.step.get("bot", 0) != (bots_folder.name == "other"):
                right["folder"] = False  # it is the other bot's memory
            wrong = [name for name in right if not right[name]]
            shop.events["opened"].append(Opened(user=user_id, max_tokens=max_tokens, wrong=wrong))

        def add(self, turn: Any) -> None:
            shop.events["added"].append(Added(user=self.user_id, turn=_as_messages(turn)))

        def end_session(self) -> None:
            shop.events["closed"].append(self.user_id)

        def context(self, question: str) -> list[Message]:
            return request_for(shop.step, shop.number, self.user_id, question)

    return WatchedMemory


def drive(bot_class: Any, window: int, documents: list[str], steps: list[Step]) -> list[Events]:
    """The events of making two bots, then those of each step."""
    shop = _Shop(window, documents)
    bots = [shop.new_bot(bot_class, Path("memories", name)) for name in ("first", "other")]
    seen = [shop.events]
    for number, step in enumerate(steps, 1):
        seen.append(events := shop.begin(step, number))
        bot = bots[step.get("bot", 0)]
        if step["do"] == "goodbye":
            bot.goodbye(step["user"])
        elif step["do"] == "crowd":
            for customer in range(step["size"]):
                bot.reply(f"customer {customer}", "Hello?")
            events.update({"opened": [], "calls": [], "added": []})
        else:
            try:
                events["returned"] = snapshot(bot.reply(step["user"], step["text"]))
            except Exception as error:
                if shop.error is None or not isinstance(error, type(shop.error)):
                    raise
                events["raised"] = True
    return seen
