"""The practice model: one Chat Completions request in, one completion out."""

from typing import Any

from memorylab.model.answers import answer
from memorylab.model.refusals import output_cap
from memorylab.model.summaries import asks_for_summary, summarise
from memorylab.tokens import clip_text, count_tokens, text_tokens

NAME = "practice-model"


def complete(body: dict[str, Any], context_window: int) -> dict[str, Any]:
    messages = body["messages"]
    prompt_tokens = count_tokens(messages)
    whole = summarise(messages) if asks_for_summary(messages) else answer(messages)
    reply = clip_text(whole, output_cap(body) or context_window - prompt_tokens)
    return {
        "id": "chatcmpl-practice",
        "object": "chat.completion",
        "created": 0,
        "model": NAME,
        "choices": [
            {
                "index": 0,
                "message": {"role": "assistant", "content": reply},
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
