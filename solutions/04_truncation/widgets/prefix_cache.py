"""How much of each request repeats the start of the one before, which is what a cache can reuse."""

from itertools import pairwise, takewhile
from typing import Any

from autograder.language import _
from autograder.reporting.colours import BLUE
from memorylab.shop.conversations import Conversation
from memorylab.tokens import count_tokens, message_tokens
from memorylab.trace import Request, record
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import legend
from memorylab.widgets.controls import Live
from memorylab.widgets.figure import Figure
from memorylab.widgets.plot import Plot
from memorylab.widgets.style import HATCHED, Fill

SMALLEST_CACHED_PREFIX = 1024
_FILLS = {"cached": Fill(BLUE), "fresh": HATCHED}


def draw_cache(requests: list[Request], limit: int) -> Figure:
    stacks = []
    for before, request in pairwise([[], *requests]):
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(before, request, strict=False))
        prefix = sum(message_tokens(pair[0]) for pair in shared)
        cached = prefix if prefix >= SMALLEST_CACHED_PREFIX else 0
        stacks.append({"cached": cached, "fresh": count_tokens(request) - cached})
    sizes = [sum(stack.values()) for stack in stacks]
    share = sum(stack["cached"] for stack in stacks) / sum(sizes)
    plot = Plot(len(stacks), max(limit, *sizes), _("tokens in each request"))
    plot.stacks(stacks, _FILLS)
    plot.limit(limit)
    return Figure(
        _(t"{share:.0%} of all tokens sent come from the cache"),
        plot,
        legend((_("read from the cache"), _FILLS["cached"]), (_("paid in full"), _FILLS["fresh"])),
    )


def cache_view(memory: Any, chat: Conversation, *, max_tokens: int, trim_to: Any) -> Live:
    """The cache's view of `memory(chat.system_prompt, max_tokens, trim_to)`."""

    def draw(trim_to: int) -> Figure:
        def attempt(answer: Any) -> Figure:
            requests = record(answer(chat.system_prompt, max_tokens, trim_to), chat.turns)
            return draw_cache(requests, max_tokens)

        return yours_or_ours(memory, attempt)

    return Live(draw, trim_to=trim_to)
