"""The Responses API's items as plain dicts, and the chat messages that say the same."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memorylab.messages import Message

Item = dict[str, Any]


@dataclass(frozen=True)
class Tool:
    definition: dict[str, Any]  # what the model is told
    run: Callable[[str], str]  # from the arguments, as the model wrote them, to the result


def tool_call(call_id: str, name: str, arguments: str) -> Item:
    return {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}


def tool_result(call_id: str, output: str) -> Item:
    return {"type": "function_call_output", "call_id": call_id, "output": output}


def as_messages(items: list[Item]) -> list[Message]:
    """Each call is followed directly by its result, as Chat Completions requires."""
    results = {i["call_id"]: i["output"] for i in items if i.get("type") == "function_call_output"}
    messages: list[Message] = []
    for item in items:
        if item.get("type", "message") == "message":
            messages.append({"role": item["role"], "content": _text(item["content"])})
        elif item["type"] == "function_call":
            call_id, function = item["call_id"], {key: item[key] for key in ("name", "arguments")}
            call = {"id": call_id, "type": "function", "function": function}
            messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
            if call_id in results:
                result = _text(results[call_id])
                messages.append({"role": "tool", "tool_call_id": call_id, "content": result})
    return messages


def _text(content: str | list[dict[str, str]]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["refusal" if part["type"] == "refusal" else "text"] for part in content)
