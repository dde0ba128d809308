"""How much of each request repeats the start of the one before, which is what a cache can reuse."""

from itertools import pairwise, takewhile
from typing import Any

from autograder.reporting.colours import BLUE, ORANGE
from memorylab.shop.conversations import Conversation
from memorylab.tokens import count_tokens, message_tokens
from memorylab.trace import Request, record
from memorylab.widgets.canvas import Canvas, Fill
from memorylab.widgets.plot import Plot

SMALLEST_CACHED_PREFIX = 1024
_FILLS = {"read from the cache": Fill(BLUE), "paid in full": Fill(ORANGE, "M0 6l6-6")}


def draw_cache(requests: list[Request], limit: int, caption: str = "") -> str:
    stacks = []
    for before, request in pairwise([[], *requests]):
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(before, request, strict=False))
        prefix = sum(message_tokens(message) for message, _ in shared)
        cached = prefix if prefix >= SMALLEST_CACHED_PREFIX else 0
        stacks.append(dict(zip(_FILLS, (cached, count_tokens(request) - cached), strict=True)))
    cached, fresh = (sum(stack[part] for stack in stacks) for part in _FILLS)
    canvas = Canvas(
        f"{cached / (cached + fresh):.0%} of all tokens sent come from the cache", caption
    )
    top = max(limit, *(sum(stack.values()) for stack in stacks))
    plot = Plot(canvas, (56, 68, 648, 160), len(stacks), top, "tokens in each request")
    plot.stacks(stacks, _FILLS)
    plot.limit(limit, f"limit {limit:,}")
    canvas.legend(266, _FILLS, x=56)
    return canvas.svg(278)


def cache_view(memory: Any, chat: Conversation, *, max_tokens: int, trim_to: Any) -> Any:
    """The cache's view of `memory(chat.system_prompt, max_tokens, trim_to)`."""
    from memorylab.widgets.controls import Live, yours_or_ours

    def draw(trim_to: int) -> str:
        requests, caption = yours_or_ours(
            memory,
            lambda answer: record(answer(chat.system_prompt, max_tokens, trim_to), chat.turns),
        )
        return draw_cache(requests, max_tokens, caption)

    return Live(draw, trim_to=trim_to)
