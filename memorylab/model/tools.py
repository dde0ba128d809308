"""The practice model's tool calls. It does not plan: three fixed rules read the user's message."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

from memorylab.messages import Message, assistant, text_of, user
from memorylab.model import reading
from memorylab.model.answers import ENGLISH, INDONESIAN, answer
from memorylab.model.refusals import output_cap
from memorylab.model.tool_definitions import definition_tokens
from memorylab.tokens import clip_text, text_tokens
from memorylab.words import terms

Function = dict[str, Any]  # a tool's name, description and parameters
Call = tuple[str, dict[str, str]]

_QUOTED = re.compile(r'["“]([^"“”]*)["”]')
_FIRST_WORD = re.compile(r"(?:please |tolong )?(\w+):? (?:that |bahwa )?(.+)", re.IGNORECASE)


def fingerprint(value: object) -> str:
    """An id that differs from request to request, and is the same on every run."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def with_tools(body: dict[str, Any], completion: dict[str, Any]) -> dict[str, Any]:
    """The completion, with a remark on the newest result and the next call, if there are any."""
    if not body.get("tools"):
        return completion
    messages, usage = body["messages"], completion["usage"]
    call = _next_call(body)
    remark = None if body.get("response_format") else _remark(messages)
    if call or remark:
        reply: Message = {"role": "assistant", "content": remark}
        if call:
            function = {"name": call[0], "arguments": json.dumps(call[1], ensure_ascii=False)}
            call_id = f"call_{fingerprint(messages)}"
            reply["tool_calls"] = [{"id": call_id, "type": "function", "function": function}]
        size, reason = text_tokens(text_of(reply)), "tool_calls" if call else "stop"
        if (cap := output_cap(body)) and size > cap:
            reply, size, reason = assistant(clip_text(remark or "", cap)), cap, "length"
        completion["choices"][0] |= {"message": reply, "finish_reason": reason}
        usage["completion_tokens"] = size
    usage["prompt_tokens"] += definition_tokens(body)
    usage["total_tokens"] = usage["prompt_tokens"] + usage["completion_tokens"]
    return completion


def _remark(messages: list[Message]) -> str | None:
    if messages[-1]["role"] != "tool":
        return None
    last_line = text_of(messages[-1]).strip().rpartition("\n")[2]
    return f"The tool says: “{last_line}”"


def _next_call(body: dict[str, Any]) -> Call | None:
    messages, choice = body["messages"], body.get("tool_choice") or "auto"
    if choice == "none":
        return None
    functions = [tool["function"] for tool in body["tools"]]
    if isinstance(choice, dict):
        functions = [each for each in functions if each["name"] == choice["function"]["name"]]
    asked = max((n for n, m in enumerate(messages) if m["role"] == "user"), default=0)
    made = [call["function"] for m in messages[asked:] for call in m.get("tool_calls") or []]
    done = {(each["name"], each["arguments"]) for each in made}
    said = text_of(messages[asked])
    for sentence in reading.sentences(said):
        for name, arguments in _calls_for(sentence, functions, messages[:asked]):
            if (name, json.dumps(arguments, ensure_ascii=False)) not in done:
                return name, arguments
    return None if choice == "auto" else _call(functions[0], [said])


def _calls_for(sentence: str, functions: list[Function], earlier: list[Message]) -> Iterator[Call]:
    is_question = reading.is_question(sentence)
    if not is_question and (order := _FIRST_WORD.match(sentence)):
        for function in functions:
            about = f"{function['name'].replace('_', ' ')} {function.get('description') or ''}"
            if not _pattern(function) and set(terms(order[1])) & set(terms(about)):
                yield _call(function, _QUOTED.findall(sentence) or [order[2]])
                return
    matches = [
        _call(function, [found[0]])
        for function in functions
        if (pattern := _pattern(function))
        for found in re.finditer(pattern, sentence)
    ]
    yield from matches
    search = next((each for each in functions if "search" in each["name"]), None)
    unknown = (ENGLISH.not_found, INDONESIAN.not_found)
    if search and is_question and not matches and answer([*earlier, user(sentence)]) in unknown:
        yield _call(search, [sentence])


def _text_parameters(function: Function) -> dict[str, dict[str, Any]]:
    schema = function.get("parameters") or {}
    return {
        name: about
        for name, about in schema.get("properties", {}).items()
        if name in schema.get("required", []) and about.get("type") == "string"
    }


def _pattern(function: Function) -> str:
    parameters = list(_text_parameters(function).values())
    pattern: str = parameters[0].get("pattern", "") if len(parameters) == 1 else ""
    return pattern.removeprefix("^").removesuffix("$")


def _call(function: Function, texts: list[str]) -> Call:
    """With too few texts, the first parameters are left empty."""
    names = list(_text_parameters(function))
    padded = [""] * (len(names) - len(texts)) + texts
    return function["name"], dict(zip(names, padded, strict=False))
