"""The practice model's endpoint: one Chat Completions request in, one response out."""

import json

import httpx2

from memorylab.model.answers import answer
from memorylab.model.refusals import Refusal, check_request, output_cap
from memorylab.tokens import clip_text, count_tokens, text_tokens

NAME = "practice-model"


def respond(request: httpx2.Request, context_window: int) -> httpx2.Response:
    if not request.url.path.endswith("/chat/completions"):
        return Refusal("The practice model serves chat.completions only.", None).response(404)
    body = json.loads(request.content)
    try:
        check_request(body, context_window)
        if body.get("stream"):
            raise Refusal("The practice model does not stream. Leave out `stream`.", "stream")
    except Refusal as refusal:
        return refusal.response()

    prompt_tokens = count_tokens(body["messages"])
    whole = answer(body["messages"])
    reply = clip_text(whole, output_cap(body) or context_window - prompt_tokens)
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": reply},
        "finish_reason": "stop" if reply == whole else "length",
    }
    usage = {
        "prompt_tokens": prompt_tokens,
        "completion_tokens": text_tokens(reply),
        "total_tokens": prompt_tokens + text_tokens(reply),
        "prompt_tokens_details": {"cached_tokens": 0},
    }
    completion = {"id": "chatcmpl-practice", "object": "chat.completion", "created": 0}
    return httpx2.Response(
        200, json=completion | {"model": NAME, "choices": [choice], "usage": usage}
    )
