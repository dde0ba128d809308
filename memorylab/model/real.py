"""Passes a lesson's request on to the real model that the learner chose."""

from functools import partial
from typing import Any

import httpx2
import openai

from autograder.language import _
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
    url, how_to_start = model.url, model.how_to_start
    try:
        with _client(model) as client:
            if model.is_ollama:
                ollama.check_fits(client, model, body)
            completion = reasoning_of(model).complete(body, partial(_send, client, model))
    except Refusal as refusal:
        return refusal.response()
    except openai.APITimeoutError:
        raise Unavailable(_(t"{url} did not answer in time. {how_to_start}")) from None
    except openai.APIConnectionError:
        raise Unavailable(_(t"Cannot reach {url}. {how_to_start}")) from None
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
        url = model.url
        raise Unavailable(_(t"{url} is not a Chat Completions server. Check {SETTING}."))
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
    url, name, variable, status = model.url, model.name, model.key_variable, error.status_code
    if status in (403, 404):
        return _(
            t"{url} does not offer you the model {name}. Check its name in {SETTING}, "
            t"and that the address is the API's own, which usually ends in /v1."
        )
    if status == 401:
        advice = _(t"{url} refused the key. Put a valid one in {variable}.")
    elif status == 402 or error.code == "insufficient_quota":
        advice = _(t"Your account at {url} has no credit left. Add some.")
    elif status == 429:
        advice = _(t"You have reached the rate limit of {url}. Wait a minute and retry.")
    elif status >= 500:
        advice = _(t"{url} failed with status {status}. Try again shortly.")
    else:
        return None
    return _(t"{advice} Or unset {SETTING} to use the practice model.")
