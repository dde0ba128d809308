"""A real client whose reply is fixed in advance, so that a check can make the model misbehave."""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from openai import OpenAI


def scripted_client(
    content: str | None, refusal: str | None = None, finish: str = "stop", status: int = 200
) -> tuple[OpenAI, list[dict[str, Any]]]:
    """Also gives a list that gains each request's body. With status 0, the connection fails."""
    import httpx2
    from openai import OpenAI

    from memorylab.model.client import DEFAULT_WINDOW
    from memorylab.model.refusals import Refusal, check_request
    from memorylab.model.structured import check_format

    bodies = []

    def respond(request: httpx2.Request) -> httpx2.Response:
        body = json.loads(request.content)
        try:
            check_request(body, DEFAULT_WINDOW, allow_unknown_keys=False)
            check_format(body)
        except Refusal as refused:
            return refused.response()
        bodies.append(body)
        if status == 0:
            raise httpx2.ConnectError("no connection")
        if status != 200:
            return httpx2.Response(status, json={"error": {"message": "Try again later."}})
        message = {"role": "assistant", "content": content, "refusal": refusal}
        choice = {"index": 0, "message": message, "finish_reason": finish}
        completion = {"id": "scripted", "object": "chat.completion", "created": 0}
        return httpx2.Response(200, json=completion | {"model": body["model"], "choices": [choice]})

    client = OpenAI(
        api_key="practice",
        base_url="http://practice.invalid/v1",
        max_retries=0,
        http_client=httpx2.Client(transport=httpx2.MockTransport(respond), trust_env=False),
    )
    return client, bodies
