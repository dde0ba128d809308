"""Where every lesson's request arrives: it is checked, then given to one model or the other."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2

from autograder.language import _
from memorylab.model.practice import complete
from memorylab.model.refusals import Refusal, check_request
from memorylab.model.responses import through_chat
from memorylab.model.setting import RealModel
from memorylab.model.structured import check_format
from memorylab.model.tools import with_tools

_meters: list[list[int]] = []


@contextmanager
def metered() -> Iterator[list[int]]:
    """A list that gains the tokens, in and out, of each call that any client makes in the block."""
    _meters.append([])
    try:
        yield _meters[-1]
    finally:
        _meters.pop()


def respond(request: httpx2.Request, window: int, real: RealModel | None) -> httpx2.Response:
    if request.url.path.endswith("/responses"):
        return through_chat(request, lambda chat: respond(chat, window, real))
    if not request.url.path.endswith("/chat/completions"):
        served = _("The course's client serves responses and chat.completions only.")
        return Refusal(served, None).response(404)
    body = json.loads(request.content)
    try:
        # A real server may add keys of its own to its replies, and take them back.
        check_request(body, window, allow_unknown_keys=real is not None)
        check_format(body)
    except Refusal as refusal:
        return refusal.response()
    if real is None:
        response = httpx2.Response(200, json=with_tools(body, complete(body, window)))
    else:
        from memorylab.model.real import relay

        response = relay(body, real)
    for meter in _meters:
        meter.append((response.json().get("usage") or {}).get("total_tokens", 0))
    return response
