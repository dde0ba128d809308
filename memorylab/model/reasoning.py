"""Keeps a model's hidden reasoning from using up a request's small output cap."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import openai

from autograder.language import _
from memorylab.errors import Unavailable
from memorylab.model.refusals import output_cap
from memorylab.model.setting import SETTING, RealModel
from memorylab.tokens import clip_text

REASONING_ROOM = 4000

type Json = dict[str, Any]
type Send = Callable[[Json], Json]


@dataclass
class Reasoning:
    """What one model has turned out to need. No server says so beforehand."""

    name: str
    efforts: tuple[str | None, ...] = ("none", "low", None)  # None leaves the parameter out
    needs_room: bool = False

    def complete(self, body: Json, send: Send) -> Json:
        cap = output_cap(body)
        if cap is None:
            return send(body)
        if not self.needs_room:
            completion = self._with_least_effort(body, send)
            if not _cut_by_reasoning(completion):
                return completion
        roomy = body | {"max_completion_tokens": cap + REASONING_ROOM}
        completion = self._with_least_effort(roomy, send)
        self.needs_room = True
        if any(map(_is_cut_and_empty, completion["choices"])):
            name, tokens = self.name, cap + REASONING_ROOM
            raise Unavailable(
                _(
                    t"{name} reasoned for {tokens:,} tokens and wrote no reply. "
                    t"Choose a model that reasons less in {SETTING}."
                )
            )
        for choice in completion["choices"]:
            text = choice["message"].get("content") or ""
            if (clipped := clip_text(text, cap)) != text:
                choice["message"]["content"], choice["finish_reason"] = clipped, "length"
        return completion

    def _with_least_effort(self, body: Json, send: Send) -> Json:
        if body.get("reasoning_effort") not in (None, "none"):
            return send(body)
        plain = {key: value for key, value in body.items() if key != "reasoning_effort"}
        for place, effort in enumerate(self.efforts[:-1]):
            try:
                completion = send(plain | {"reasoning_effort": effort})
            except openai.BadRequestError, openai.UnprocessableEntityError:
                continue  # Servers word this refusal in many ways, and a refusal costs nothing.
            self.efforts = self.efforts[place:]
            return completion
        completion = send(plain)
        self.efforts = (None,)
        return completion


def _is_cut_and_empty(choice: Json) -> bool:
    message = choice.get("message") or {}
    has_reply = (message.get("content") or "").strip() or message.get("tool_calls")
    return choice.get("finish_reason") == "length" and not has_reply


def _cut_by_reasoning(completion: Json) -> bool:
    details = (completion.get("usage") or {}).get("completion_tokens_details") or {}
    choice = completion["choices"][0]
    message = choice.get("message") or {}
    # OpenAI counts the reasoning, and other servers return its text.
    reasoned = details.get("reasoning_tokens") or any(
        map(message.get, ("reasoning", "reasoning_content"))
    )
    return _is_cut_and_empty(choice) or bool(reasoned and choice.get("finish_reason") == "length")


@cache
def reasoning_of(model: RealModel) -> Reasoning:
    return Reasoning(model.name)
