"""Calling a summariser, which may be slow, fail, ramble or be a coroutine."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from functools import cache
from inspect import isawaitable
from threading import Thread

from memorylab.layers.fitting import batches
from memorylab.messages import Message, Turn
from memorylab.tokens import clip_text

Summarize = Callable[[str, list[Message]], str | Awaitable[str]]

ASYNC_SECONDS = 120  # for one call of an `async def` summariser


def summary_of(
    turns: list[Turn],
    summarize: Summarize,
    max_tokens: int,
    loop: asyncio.AbstractEventLoop | None = None,
) -> str:
    """The turns' summary, or "" if the summariser fails. A coroutine is run on `loop`, if given."""
    text = ""
    try:
        for batch in batches(turns):
            result = summarize(text, batch)
            if isawaitable(result):
                running = asyncio.run_coroutine_threadsafe(
                    asyncio.wait_for(result, None), loop or _spare_loop(os.getpid())
                )
                try:
                    result = running.result(ASYNC_SECONDS)
                finally:
                    running.cancel()
            text = clip_text(result.strip(), max_tokens)
            if not text:
                break
    except Exception as error:
        logging.getLogger(__name__).warning("No summary this time: %r", error)
        return ""
    return text


@cache
def _spare_loop(process_id: int) -> asyncio.AbstractEventLoop:
    """It outlives each call, because an async client keeps its connections on one loop."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="summaries", daemon=True).start()
    return loop
