"""What a memory accepts as a turn, and the plain Chat Completions messages that it stores."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from memorylab.errors import BadInput
from memorylab.messages import Message, Turn, assistant, text_of

MAX_TEXT = 1_000_000  # characters in a turn
MAX_JSON = 20_000_000  # the same, with its images

_ROLES = ("user", "assistant", "tool", "system", "developer")
_TEXT_PARTS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}


def checked_turn(turn: Iterable[Any]) -> Turn:
    """A copy that the API accepts, or `BadInput` naming what cannot be stored."""
    if not isinstance(turn, Iterable) or isinstance(turn, str | Mapping) or _is_object(turn):
        raise BadInput("A turn is a list of messages. For one message, write [message].")
    messages = []
    for place, item in enumerate(turn, start=1):
        try:
            messages.append(_message(_plain(item)))
        except BadInput as error:
            raise BadInput(f"Message {place} of the turn cannot be stored: {error}") from None
    if sum(len(text_of(m)) for m in messages) > MAX_TEXT or len(json.dumps(messages)) > MAX_JSON:
        raise BadInput(f"A turn holds up to {MAX_TEXT:,} characters, or {MAX_JSON:,} with images.")
    return _calls_joined(messages)


def readable_turn(stored: Turn) -> Turn:
    """A journal may hold turns that were never checked. What the API would refuse becomes text."""
    messages = []
    for item in stored:
        try:
            messages.append(_message(_plain(item)))
        except BadInput:
            role = "assistant" if item.get("role", "assistant") == "assistant" else "user"
            messages.append({"role": role, "content": whole_characters(_as_text(item))})
    return _calls_joined(messages)


def whole_characters(text: str) -> str:
    """Half an emoji cannot be sent as UTF-8, so it becomes a question mark."""
    return text.encode(errors="replace").decode()


def _is_object(value: object) -> bool:
    return hasattr(value, "model_dump")  # one of the SDK's


def _plain(item: Any) -> Any:
    def dump(value: Any) -> Any:
        if _is_object(value):
            return value.model_dump(mode="json", exclude_none=True)
        if isinstance(value, Mapping):
            return dict(value)
        raise TypeError(f"it holds a {type(value).__name__}")

    try:
        return json.loads(whole_characters(json.dumps(item, default=dump, ensure_ascii=False)))
    except (TypeError, ValueError, RecursionError) as error:
        raise BadInput(f"it is not JSON data ({error}).") from None


def _message(item: Any) -> Message:
    if not isinstance(item, dict):
        raise BadInput(f"it is a {type(item).__name__}, not a dict with a role and content.")
    item = _from_responses(item)
    role = item.get("role")
    if role not in _ROLES:
        raise BadInput(f"its role is {role!r}, not one of {', '.join(_ROLES)}.")
    for key in ("function_call", "audio"):
        if item.get(key):
            raise BadInput(f"`{key}` is not supported. Give text, or `tool_calls`.")
    message = {"role": role, "content": _content(item)}
    if calls := item.get("tool_calls"):
        if role != "assistant" or not isinstance(calls, list):
            raise BadInput("`tool_calls` must be a list, in an assistant message.")
        message["tool_calls"] = [_call(call) for call in calls]
        if len({call["id"] for call in calls}) < len(calls):
            raise BadInput("two of its `tool_calls` have the same id.")
    elif message["content"] is None:
        raise BadInput("it has neither `content` nor `tool_calls`.")
    if role == "tool":
        message["tool_call_id"] = _text(item, "tool_call_id")
    elif item.get("name"):
        message["name"] = re.sub(r"[\s<|\\/>]", "_", _text(item, "name"))[:64]  # the API's rule
    return message


def _from_responses(item: dict[str, Any]) -> dict[str, Any]:
    match item.get("type", "message"):
        case "function_call":
            call = {"id": _text(item, "call_id"), "function": item}
            return {"role": "assistant", "tool_calls": [call]}
        case "function_call_output":
            call_id = _text(item, "call_id")
            return {"role": "tool", "tool_call_id": call_id, "content": item.get("output")}
        case "message":
            return item
        case other:
            raise BadInput(f"items of type {other!r} are not supported. Leave them out.")


def _content(item: dict[str, Any]) -> str | list[dict[str, Any]] | None:
    content = item.get("content")
    if content is None and item.get("refusal"):
        return _text(item, "refusal")
    if content is None or isinstance(content, str):
        return content
    is_parts = isinstance(content, list) and all(isinstance(p, dict) for p in content)
    if item["role"] == "tool" and not (is_parts and content and all("type" in p for p in content)):
        return _as_text(content)  # the tool's return value, as it came
    if not is_parts:
        raise BadInput("its `content` is neither text nor a list of parts.")
    return [_part(part, item["role"]) for part in content] or ""


def _part(part: dict[str, Any], role: str) -> dict[str, Any]:
    kind = str(part.get("type"))
    if kind in _TEXT_PARTS:
        return {"type": "text", "text": _text(part, _TEXT_PARTS[kind], may_be_empty=True)}
    if kind not in ("image_url", "input_image"):
        raise BadInput(f"parts of type {kind!r} are not supported. Give text or an `image_url`.")
    if role != "user":
        raise BadInput(f"only a user message may hold a part of type {kind!r}.")
    image = part.get("image_url")
    image = image if isinstance(image, dict) else part | {"url": image}
    if not str(image.get("url")).startswith(("http://", "https://", "data:")):
        raise BadInput(f"a part of type {kind!r} needs an http, https or data URL.")
    detail = {"detail": image["detail"]} if image.get("detail") in ("low", "high", "auto") else {}
    return {"type": "image_url", "image_url": {"url": image["url"], **detail}}


def _call(call: Any) -> dict[str, Any]:
    if not isinstance(call, dict) or not isinstance(function := call.get("function"), dict):
        raise BadInput("each of its `tool_calls` needs a `function`.")
    if not re.fullmatch(r"[\w-]{1,64}", name := _text(function, "name"), re.ASCII):
        raise BadInput(
            f"a function's name is up to 64 letters, digits, _ and -, not {name[:80]!r}."
        )
    arguments = _as_text(function.get("arguments") or {})
    return {
        "id": _text(call, "id"),
        "type": "function",
        "function": {"name": name, "arguments": arguments},
    }


def _calls_joined(messages: Turn) -> Turn:
    """Responses gives parallel calls an item each. Chat Completions wants them in one message."""
    joined: Turn = []
    for message in messages:
        earlier = (joined[-1] if joined else assistant("")).get("tool_calls", [])
        calls = message.get("tool_calls", [])
        distinct = len({call["id"] for call in earlier + calls}) == len(earlier + calls)
        if earlier and calls and distinct and not message["content"]:
            earlier += calls
        else:
            joined.append(message)
    return joined


def _text(item: dict[str, Any], key: str, *, may_be_empty: bool = False) -> str:
    value = item.get(key)
    if not isinstance(value, str) or not (value or may_be_empty):
        raise BadInput(f"`{key}` is missing, or is not text.")
    return value


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
