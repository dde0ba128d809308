"""Real `openai` clients. The library is imported on first use, because that takes a second."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from memorylab.model.setting import RealModel, chosen_model

if TYPE_CHECKING:
    from openai import OpenAI

DEFAULT_WINDOW = 128_000
_practice_only_depth = 0


def connect(context_window: int = DEFAULT_WINDOW) -> "OpenAI":
    """The client that lessons use: the practice model, unless MEMORYLAB_MODEL names a real one.

    Either way, a request that does not fit `context_window` is refused before it costs anything.
    """
    return _client(context_window, None if _practice_only_depth else chosen_model())


def practice_client(context_window: int = DEFAULT_WINDOW) -> "OpenAI":
    """A client on the practice model, whatever the settings. It opens no connection."""
    return _client(context_window, None)


@contextmanager
def practice_only() -> Iterator[None]:
    """Within this block the practice model answers every client, so a check spends nothing."""
    global _practice_only_depth
    _practice_only_depth += 1
    try:
        yield
    finally:
        _practice_only_depth -= 1


def _client(context_window: int, real: RealModel | None) -> "OpenAI":
    import httpx2
    from openai import OpenAI

    from memorylab.model.endpoint import respond

    def handle(request: httpx2.Request) -> httpx2.Response:
        return respond(request, context_window, None if _practice_only_depth else real)

    return OpenAI(
        api_key="practice",
        base_url=real.url if real else "http://practice.invalid/v1",
        max_retries=0,
        http_client=httpx2.Client(transport=httpx2.MockTransport(handle), trust_env=False),
    )
