"""Runs the real OpenAI Agents SDK, an optional extra, on the course's client."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextvars import copy_context
from importlib import import_module
from importlib.util import find_spec
from threading import Thread
from types import ModuleType
from typing import TYPE_CHECKING, Any

from autograder.language import _
from memorylab.default_model import MODEL
from memorylab.errors import Unavailable
from memorylab.installing import how_to_add

if TYPE_CHECKING:
    from agents import Model
    from openai import OpenAI


def import_sdk() -> ModuleType:
    if not find_spec("agents"):
        advice = how_to_add("agents")
        raise Unavailable(_(t"This demonstration needs the `agents` extra. {advice}"))
    return import_module("agents")


def sdk_model(client: "OpenAI") -> "Model":
    """A model for `agents.Agent` whose requests go to `client`. Switches the SDK's tracing off."""
    import_sdk()
    import httpx2
    from agents import OpenAIResponsesModel, set_tracing_disabled
    from openai import APIStatusError, AsyncOpenAI

    set_tracing_disabled(True)  # otherwise it uploads every run to OpenAI

    def handle(request: httpx2.Request) -> httpx2.Response:
        try:
            reply = client.post("/responses", content=request.content, cast_to=httpx2.Response)
        except APIStatusError as error:
            reply = error.response
        return httpx2.Response(reply.status_code, json=reply.json())

    http_client = httpx2.AsyncClient(transport=httpx2.MockTransport(handle), trust_env=False)
    async_client = AsyncOpenAI(
        api_key="practice", base_url=client.base_url, max_retries=0, http_client=http_client
    )
    return OpenAIResponsesModel(MODEL, async_client)


def run_async[Result](work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
    """`asyncio.run`, in a thread, because a notebook's own thread already runs an event loop."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(asyncio.run(work()))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=copy_context().run, args=[run], daemon=True).start()
    return outcome.result()
