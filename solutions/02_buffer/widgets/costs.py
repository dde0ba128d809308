"""Cost curves: the size of each request, and the bill so far."""

from functools import cache
from itertools import accumulate
from typing import Any

from autograder.language import _
from autograder.reporting.colours import BAD, BLUE, ORANGE
from memorylab.messages import text_of
from memorylab.prices import PRICES, dollars
from memorylab.shop.conversations import Conversation
from memorylab.tokens import count_tokens, text_tokens
from memorylab.trace import record
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import note
from memorylab.widgets.controls import Live, choice, slider
from memorylab.widgets.figure import Figure
from memorylab.widgets.plot import Plot, plain


def cost_curves(memory: Any, chat: Conversation, *, window: int = 4000) -> Live:
    """What `memory(chat.system_prompt)` sends and costs, at one request a turn."""
    replies = [text_tokens(text_of(turn[-1])) for turn in chat.turns]

    @cache
    def measured() -> list[int]:
        return yours_or_ours(
            memory,
            lambda answer: [*map(count_tokens, record(answer(chat.system_prompt), chat.turns))],
        )

    def draw(turns: int, window: int, model: str) -> Figure:
        price, sizes = PRICES[model], measured()
        refused = next((turn for turn, size in enumerate(sizes[:turns], 1) if size > window), None)
        served = refused - 1 if refused else turns
        costs = (
            (size * price.input + reply * price.output) / 1e6
            for size, reply in zip(sizes[:served], replies, strict=False)
        )
        so_far = list(accumulate(costs))
        total = so_far[-1] if so_far else 0
        size, bill = sizes[turns - 1], dollars(total)
        headline = _(t"Turn {turns} sends {size:,} tokens, and the bill is {bill}")

        sent = Plot(turns, max(window, *sizes[:turns]), _("tokens in each request"), height=130)
        sent.curve(sizes[: refused or turns])
        sent.limit(window, _(t"context window {window:,}"))
        paid = Plot(turns, total, _("the bill so far"), lambda v: f"${plain(v)}", height=130)
        paid.curve(so_far, series=1)
        if so_far:
            paid.dot(paid.x(served), paid.y(total), colour=ORANGE)
        if refused:
            headline = _(t"Refused at turn {refused}, after a bill of {bill}")
            x, y = sent.x(refused), sent.y(sizes[refused - 1])
            sent.text(x, y + 7, "✗", colour=BAD, size=20, bold=True, anchor="middle")
        else:
            sent.dot(sent.x(turns), sent.y(size), colour=BLUE)
        read, written, prices = dollars(price.input, 2), dollars(price.output, 2), price.label
        rates = _(t"{model}: {read} in and {written} out, for a million tokens ({prices}).")
        return Figure(headline, sent, paid, note(rates))

    last = len(chat.turns)
    return Live(
        draw,
        turns=slider(_("Turns"), min(40, last), 1, last),
        window=slider(_("Context window"), window, 500, max(window, 16_000), 500),
        model=choice(_("Prices of"), list(PRICES)),
    )
