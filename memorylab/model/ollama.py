"""Ollama drops the oldest messages of an oversized request in silence, so we refuse it first."""

import json
import math
from typing import Any

import openai

from autograder.language import _
from memorylab.model.refusals import Refusal, output_cap
from memorylab.model.setting import RealModel
from memorylab.tokens import count_tokens, text_tokens

DEFAULT_CONTEXT = 4096  # Ollama's own, with less than 24 GiB of video memory
# We do not have the model's tokenizer, so we take the less compact of ours and add a margin.
COUNTED_AS, MARGIN = "gpt-4", 1.25


def check_fits(client: openai.OpenAI, model: RealModel, body: dict[str, Any]) -> None:
    if model.name.endswith((":cloud", "-cloud")):  # these run elsewhere, at their full length
        return
    tokens = count_tokens(body["messages"], COUNTED_AS)
    if tools := body.get("tools"):
        tokens += text_tokens(json.dumps(tools), COUNTED_AS)
    needed = math.ceil(tokens * MARGIN) + (output_cap(body) or 0)
    if needed > (context := _context_length(client, model)):
        name = model.name
        raise Refusal(
            _(
                t"Ollama runs {name} with a context of {context:,} tokens, and this request may "
                t"need {needed:,}. Ollama would drop its oldest messages without telling you. "
                t"Send less, or start Ollama with a larger OLLAMA_CONTEXT_LENGTH."
            ),
            code="context_length_exceeded",
        )


def _context_length(client: openai.OpenAI, model: RealModel) -> int:
    """The length in use, which only a loaded model has. A request with no prompt loads it."""
    api = model.url.removesuffix("/v1") + "/api"
    client.post(f"{api}/generate", body={"model": model.name, "stream": False}, cast_to=object)
    running = client.get(f"{api}/ps", cast_to=object)
    names = (model.name.lower(), f"{model.name.lower()}:latest")
    for loaded in (running.get("models") or []) if isinstance(running, dict) else []:
        if loaded["name"].lower() in names:
            return int(loaded.get("context_length") or DEFAULT_CONTEXT)
    return DEFAULT_CONTEXT
