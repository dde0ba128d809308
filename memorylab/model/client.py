"""Real `openai` clients. The library is imported on first use, because that takes a second."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from openai import OpenAI

DEFAULT_WINDOW = 128_000


def connect(context_window: int = DEFAULT_WINDOW) -> "OpenAI":
    """The client that lessons use."""
    return practice_client(context_window)


def practice_client(context_window: int = DEFAULT_WINDOW) -> "OpenAI":
    """A client on the practice model, whatever the settings. It opens no connection."""
    import httpx2
    from openai import OpenAI

    from memorylab.model.practice import respond

    transport = httpx2.MockTransport(lambda request: respond(request, context_window))
    return OpenAI(
        api_key="practice",
        base_url="http://practice.invalid/v1",
        max_retries=0,
        http_client=httpx2.Client(transport=transport, trust_env=False),
    )
