"""Passes a lesson's request on to the real model that the learner chose."""

from functools import partial
from typing import Any

import httpx2
import openai

from memorylab.errors import Unavailable
from memorylab.model import ollama
from memorylab.model.reasoning import reasoning_of
from memorylab.model.refusals import Refusal, output_cap
from memorylab.model.setting import OPENAI_URL, SETTING, RealModel
from memorylab.model.spend import spend_on

TIMEOUT = httpx2.Timeout(180, connect=5)
PLAIN_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent"}


def relay(body: dict[str, Any], model: RealModel) -> httpx2.Response:
    """The server's response. Faults that only the learner can mend become one sentence."""
    try:
        with _client(model) as client:
            if model.is_ollama:
                ollama.check_fits(client, model, body)
            completion = reasoning_of(model).complete(body, partial(_send, client, model))
    except Refusal as refusal:
        return refusal.response()
    except openai.APITimeoutError:
        raise Unavailable(f"{model.url} did not answer in time. {model.how_to_start}") from None
    except openai.APIConnectionError:
        raise Unavailable(f"Cannot reach {model.url}. {model.how_to_start}") from None
    except openai.APIStatusError as error:
        if advice := _advice(error, model):
            raise Unavailable(advice) from None
        return httpx2.Response(error.status_code, json={"error": error.body})
    return httpx2.Response(200, json=completion)


def _send(client: openai.OpenAI, model: RealModel, body: dict[str, Any]) -> dict[str, Any]:
    sent = {key: body[key] for key in body.keys() - {"max_tokens", "max_completion_tokens"}}
    sent["model"] = model.name
    if cap := output_cap(body):
        sent["max_tokens" if model.is_ollama else "max_completion_tokens"] = cap
    completion = client.post("/chat/completions", body=sent, cast_to=object)
    if not isinstance(completion, dict) or not completion.get("choices"):
        raise Unavailable(f"{model.url} is not a Chat Completions server. Check {SETTING}.")
    spend_on(model).record(completion.get("usage") or {})
    return completion


def _client(model: RealModel) -> openai.OpenAI:
    key = model.key or "none"

    def withhold_openai_headers(request: httpx2.Request) -> None:
        # The library adds an organisation, a project and custom headers from OPENAI_ variables.
        for name in set(request.headers) - PLAIN_HEADERS:
            del request.headers[name]
        request.headers["authorization"] = f"Bearer {key}"

    http_client = httpx2.Client(
        trust_env=not model.on_this_machine,  # no proxy for loopback
        event_hooks={"request": [] if model.url == OPENAI_URL else [withhold_openai_headers]},
    )
    return openai.OpenAI(api_key=key, base_url=model.url, timeout=TIMEOUT, http_client=http_client)


def _advice(error: openai.APIStatusError, model: RealModel) -> str | None:
    """What to do about a fault of the account or server; None for a fault of the request."""
    free = f"or unset {SETTING} to use the practice model."
    if error.status_code == 401:
        return f"{model.url} refused the key. Put a valid one in {model.key_variable}, {free}"
    if error.status_code in (403, 404):
        return (
            f"{model.url} does not offer you the model {model.name}. Check its name in {SETTING}, "
            f"and that the address is the API's own, which usually ends in /v1."
        )
    if error.status_code == 402 or error.code == "insufficient_quota":
        return f"Your account at {model.url} has no credit left. Add some, {free}"
    if error.status_code == 429:
        return f"You have reached the rate limit of {model.url}. Wait a minute and retry, {free}"
    if error.status_code >= 500:
        return f"{model.url} failed with status {error.status_code}. Try again shortly, {free}"
    return None
