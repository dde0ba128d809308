"""The Responses endpoint: a request is checked, put as Chat Completions, and its reply put back."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

import httpx2
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from autograder.language import _
from memorylab.items import Item, as_messages, tool_call
from memorylab.messages import system, user
from memorylab.model.refusals import Refusal
from memorylab.model.tool_definitions import FunctionDefinition
from memorylab.model.tools import fingerprint

_CHAT_NAMES = {"messages": "input", "max_completion_tokens": "max_output_tokens"}


class _Item(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    type: str = "message"
    id: str | None = None
    status: str | None = None


class _Text(BaseModel):
    type: Literal["input_text", "output_text"]
    text: str


class _Refused(BaseModel):
    type: Literal["refusal"]
    refusal: str


class _Message(_Item):
    role: Literal["system", "developer", "user", "assistant"]
    content: str | list[_Text | _Refused]
    phase: str | None = None


class _Call(_Item):
    call_id: str
    name: str
    arguments: str


class _Result(_Item):
    call_id: str
    output: str | list[_Text]


class _Reasoning(_Item):
    model_config = ConfigDict(extra="ignore")


class _Tool(FunctionDefinition):
    type: Literal["function"]


class _Request(BaseModel):
    model: str
    input: list[dict[str, Any]] = Field(min_length=1)
    instructions: str | None = None
    tools: list[_Tool] | None = None
    max_output_tokens: int | None = Field(None, ge=16)


_ITEMS: dict[str, type[_Item]] = {
    "message": _Message,
    "function_call": _Call,
    "function_call_output": _Result,
    "reasoning": _Reasoning,
}


def through_chat(
    request: httpx2.Request, chat: Callable[[httpx2.Request], httpx2.Response]
) -> httpx2.Response:
    body = json.loads(request.content)
    if isinstance(body.get("input"), str):
        body["input"] = [user(body["input"])]
    try:
        _check(body)
    except Refusal as refusal:
        return refusal.response()
    reply = chat(httpx2.Request("POST", request.url.join("chat/completions"), json=as_chat(body)))
    found = reply.json()
    if reply.is_success:
        found = _as_response(found, body)
    elif isinstance(error := found.get("error"), dict) and error.get("param") in _CHAT_NAMES:
        error["param"] = _CHAT_NAMES[error["param"]]
    return httpx2.Response(reply.status_code, json=found)


def as_chat(body: dict[str, Any]) -> dict[str, Any]:
    """The Chat Completions request that says the same as this Responses request."""
    instructions = [system(body["instructions"])] if body.get("instructions") else []
    choice, form = body.get("tool_choice"), (body.get("text") or {}).get("format") or {}
    chat = {
        "model": body.get("model"),
        "messages": instructions + as_messages(body["input"]),
        "tools": [_nested(tool) for tool in body.get("tools") or []],
        "tool_choice": _nested(choice) if isinstance(choice, dict) else choice,
        "max_completion_tokens": body.get("max_output_tokens"),
        "reasoning_effort": (body.get("reasoning") or {}).get("effort"),
        "response_format": {"json_schema": _nested(form), "json_object": form}.get(
            form.get("type", "")
        ),
        "stream": body.get("stream"),
    }
    return {key: value for key, value in chat.items() if value}


def _nested(flat: dict[str, Any]) -> dict[str, Any]:
    """Chat Completions keeps the details under a key that is named after the type."""
    kind = str(flat.get("type"))
    return {"type": kind, kind: {key: value for key, value in flat.items() if key != "type"}}


def _check(body: dict[str, Any]) -> None:
    if earlier := body.get("previous_response_id"):
        raise Refusal(
            _(
                t"Previous response with id '{earlier}' not found. The course's client stores no "
                t"responses, so send the whole history in 'input'."
            ),
            "previous_response_id",
            "previous_response_not_found",
        )
    if body.get("conversation"):
        raise Refusal(_("The course's client stores no conversations."), "conversation")
    _validate(_Request, body)
    for index, item in enumerate(body["input"]):
        place = f"input[{index}]"
        if (shape := _ITEMS.get(str(item.get("type", "message")))) is None:
            kinds = ", ".join(_ITEMS)
            message = _(t"Invalid '{place}.type': the course's client takes only {kinds}.")
            raise Refusal(message, f"{place}.type", "invalid_value")
        _validate(shape, item, place)
    _check_pairs(body["input"])


def _validate(shape: type[BaseModel], value: object, place: str = "") -> None:
    try:
        shape.model_validate(value)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        # Inside an item, the rest of pydantic's path names the members of a union.
        path = problem["loc"][:1] if place else problem["loc"]
        steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        param, cause = (place + steps).removeprefix("."), problem["msg"]
        message, code = {
            "missing": (_(t"Missing required parameter: '{param}'."), "missing_required_parameter"),
            "extra_forbidden": (_(t"Unknown parameter: '{param}'."), "unknown_parameter"),
        }.get(problem["type"], (_(t"Invalid '{param}': {cause}."), "invalid_value"))
        raise Refusal(message, param, code) from None


def _check_pairs(items: list[Item]) -> None:
    answered: dict[str, bool] = {}
    for item in items:
        if item.get("type") == "function_call":
            answered[item["call_id"]] = False
        elif item.get("type") == "function_call_output":
            if (call_id := item["call_id"]) not in answered:
                message = _(t"No tool call found for function call output with call_id {call_id}.")
                raise Refusal(message, "input")
            answered[call_id] = True
    for call_id, has_result in answered.items():
        if not has_result:
            raise Refusal(_(t"No tool output found for function call {call_id}."), "input")
    for item_id, count in Counter(item["id"] for item in items if item.get("id")).items():
        if count > 1:
            raise Refusal(_(t"Duplicate item found with id {item_id}."), "input")


def _as_response(completion: dict[str, Any], body: dict[str, Any]) -> dict[str, Any]:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    cut = choice.get("finish_reason") == "length"
    status, mark = "incomplete" if cut else "completed", fingerprint([body, choice])
    output: list[Item] = []
    text, refusal = choice["message"].get("content"), choice["message"].get("refusal")
    if text or refusal:
        said = {"type": "output_text", "text": text, "annotations": []}
        part = {"type": "refusal", "refusal": refusal} if refusal else said
        reply = {"type": "message", "role": "assistant", "content": [part]}
        output.append(reply | {"id": f"msg_{mark}", "status": status})
    for number, call in enumerate(choice["message"].get("tool_calls") or []):
        item = tool_call(call["id"], call["function"]["name"], call["function"]["arguments"])
        output.append(item | {"id": f"fc_{mark}{number}", "status": status})
    return {
        "id": f"resp_{mark}",
        "object": "response",
        "created_at": completion.get("created", 0),
        "model": completion.get("model"),
        "status": status,
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": output,
        "parallel_tool_calls": body.get("parallel_tool_calls", True),
        "tool_choice": body.get("tool_choice", "auto"),
        "tools": body.get("tools") or [],
        "usage": {
            "input_tokens": usage.get("prompt_tokens", 0),
            "output_tokens": usage.get("completion_tokens", 0),
            "total_tokens": usage.get("total_tokens", 0),
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0}
            | (usage.get("prompt_tokens_details") or {}),
            "output_tokens_details": {"reasoning_tokens": 0}
            | (usage.get("completion_tokens_details") or {}),
        },
    }
