"""The practice model: one Chat Completions request in, one completion out."""

from typing import Any

from memorylab.model.answers import answer
from memorylab.model.refusals import output_cap
from memorylab.model.structured import CannotFill, json_reply, wants_json
from memorylab.model.summaries import asks_for_summary, summarise
from memorylab.tokens import clip_text, count_tokens, text_tokens

NAME = "practice-model"


def _reply(body: dict[str, Any]) -> tuple[str, dict[str, str | None]]:
    """Its text, and the keys that a refusal sets in the message."""
    messages = body["messages"]
    if not wants_json(body):
        return summarise(messages) if asks_for_summary(messages) else answer(messages), {}
    try:
        return json_reply(body), {}
    except CannotFill as refusal:
        return str(refusal), {"content": None, "refusal": str(refusal)}


def complete(body: dict[str, Any], context_window: int) -> dict[str, Any]:
    messages = body["messages"]
    prompt_tokens = count_tokens(messages)
    whole, refusal = _reply(body)
    reply = clip_text(whole, output_cap(body) or context_window - prompt_tokens)
    return {
        "id": "chatcmpl-practice",
        "object": "chat.completion",
        "created": 0,
        "model": NAME,
        "choices": [
            {
                "index": 0,
                "message": {"role": "assistant", "content": reply} | refusal,
                "finish_reason": "stop" if reply == whole else "length",
            }
        ],
        "usage": {
            "prompt_tokens": prompt_tokens,
            "completion_tokens": text_tokens(reply),
            "total_tokens": prompt_tokens + text_tokens(reply),
            "prompt_tokens_details": {"cached_tokens": 0},
        },
    }
