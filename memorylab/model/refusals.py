"""What a strict Chat Completions server refuses, with the API's status and error shape."""

from typing import Annotated, Any, Literal

import httpx2
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from autograder.language import _
from memorylab.messages import Message
from memorylab.model.tool_definitions import ToolSettings, definition_tokens
from memorylab.tokens import TextTooLong, count_tokens


class Refusal(Exception):
    def __init__(
        self, message: str, param: str | None = "messages", code: str | None = None
    ) -> None:
        self.error = {
            "message": message,
            "type": "invalid_request_error",
            "param": param,
            "code": code,
        }

    def response(self, status: int = 400) -> httpx2.Response:
        return httpx2.Response(status, json={"error": self.error})


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _TextPart(_Strict):
    type: Literal["text"]
    text: str


class _MediaPart(BaseModel):
    type: Literal["image_url", "input_audio", "file", "refusal"]


class _Function(_Strict):
    name: str
    arguments: str


class _ToolCall(_Strict):
    id: str
    type: Literal["function"]
    function: _Function


_Content = str | list[_TextPart | _MediaPart]


class _Spoken(_Strict):
    role: Literal["system", "developer", "user"]
    content: _Content
    name: str | None = None


class _Reply(_Strict):
    role: Literal["assistant"]
    content: _Content | None = None
    name: str | None = None
    tool_calls: Annotated[list[_ToolCall], Field(min_length=1)] | None = None
    # The API's own replies carry these, and may be sent back as they came.
    refusal: str | None = None
    annotations: Any = None
    audio: Any = None
    function_call: Any = None


class _ToolResult(_Strict):
    role: Literal["tool"]
    content: _Content
    tool_call_id: str
    name: str | None = None


class _Request(ToolSettings):
    model: str
    messages: list[Annotated[_Spoken | _Reply | _ToolResult, Field(discriminator="role")]] = Field(
        min_length=1
    )
    max_completion_tokens: int | None = Field(None, ge=1)
    max_tokens: int | None = Field(None, ge=1)


def output_cap(body: dict[str, Any]) -> int | None:
    return body.get("max_completion_tokens") or body.get("max_tokens")


def check_request(body: dict[str, Any], window: int, *, allow_unknown_keys: bool) -> None:
    """Raise the `Refusal` that this request earns, if any."""
    _check_shape(body, allow_unknown_keys)
    _check_tool_order(body["messages"])
    try:
        _check_size(
            count_tokens(body["messages"]) + definition_tokens(body), output_cap(body), window
        )
    except TextTooLong as error:
        raise Refusal(str(error), code="context_length_exceeded") from None
    if body.get("stream"):
        raise Refusal(_("The course's client does not stream. Leave out `stream`."), "stream")


def _check_shape(body: dict[str, Any], allow_unknown_keys: bool) -> None:
    try:
        request = _Request.model_validate(body, extra="ignore" if allow_unknown_keys else None)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        field, *inside = problem["loc"]
        # Inside the messages, pydantic's path is the index, the role, then the key.
        param = f"{field}[{inside[0]}]" if inside else str(field)
        if len(inside) > 2:
            param += f".{inside[2]}"
        if len(inside) == 3 and problem["type"] == "extra_forbidden":
            raise Refusal(_(t"Unknown parameter: '{param}'."), param, "unknown_parameter") from None
        cause = problem["msg"]
        raise Refusal(_(t"Invalid '{param}': {cause}."), param, "invalid_value") from None
    if mistake := request.choice_mistake():
        raise Refusal(mistake, "tool_choice")
    for index, message in enumerate(body["messages"]):
        if message.get("content") is None and not message.get("tool_calls"):
            param = f"messages[{index}].content"
            raise Refusal(_(t"Invalid '{param}': only a tool call may have no content."), param)


def _check_tool_order(messages: list[Message]) -> None:
    waiting: list[str] = []
    for index, message in enumerate(messages):
        if message["role"] != "tool":
            if waiting:
                break
            waiting = [call["id"] for call in message.get("tool_calls") or []]
        elif message["tool_call_id"] in waiting:
            waiting.remove(message["tool_call_id"])
        else:
            call_id = message["tool_call_id"]
            raise Refusal(
                _(
                    t"messages[{index}] has role 'tool', but does not follow an assistant message "
                    t"whose 'tool_calls' include '{call_id}'."
                ),
                f"messages[{index}].role",
            )
    if waiting:
        calls = ", ".join(waiting)
        raise Refusal(
            _(
                t"An assistant message with 'tool_calls' needs a tool message for each call directly "
                t"after it. These calls have none: {calls}."
            )
        )


def _check_size(prompt_tokens: int, cap: int | None, context_window: int) -> None:
    if prompt_tokens + (cap or 0) > context_window:
        message = (
            _(
                t"This model's maximum context length is {context_window} tokens, "
                t"but the messages take {prompt_tokens} and {cap} more are kept for the reply."
            )
            if cap
            else _(
                t"This model's maximum context length is {context_window} tokens, "
                t"but the messages take {prompt_tokens}."
            )
        )
        raise Refusal(message, code="context_length_exceeded")
