"""Cost curves: the size of each request, and the bill so far."""

from itertools import accumulate
from typing import Any

from autograder.reporting.colours import BAD, BLUE, FAINT, ORANGE
from memorylab.messages import text_of
from memorylab.prices import PRICES
from memorylab.shop.conversations import Conversation
from memorylab.tokens import count_tokens, text_tokens
from memorylab.trace import record
from memorylab.widgets.canvas import MARGIN, Canvas
from memorylab.widgets.controls import Live, choice, slider, yours_or_ours
from memorylab.widgets.plot import Plot


def cost_curves(memory: Any, chat: Conversation, *, window: int = 4000) -> Live:
    """What `memory(chat.system_prompt)` sends and costs, at one request a turn."""
    sizes, caption = yours_or_ours(
        memory, lambda answer: [*map(count_tokens, record(answer(chat.system_prompt), chat.turns))]
    )
    replies = [text_tokens(text_of(turn[-1])) for turn in chat.turns]

    def draw(turns: int, window: int, model: str) -> str:
        price = PRICES[model]
        refused = next((turn for turn, size in enumerate(sizes[:turns], 1) if size > window), None)
        served = refused - 1 if refused else turns
        costs = (
            (size * price.input + reply * price.output) / 1e6
            for size, reply in zip(sizes[:served], replies, strict=False)
        )
        bill = list(accumulate(costs))
        total = bill[-1] if bill else 0
        headline = f"Turn {turns} sends {sizes[turns - 1]:,} tokens, and the bill is ${total:.4f}"
        if refused:
            headline = f"Refused at turn {refused}, after a bill of ${total:.4f}"
        canvas = Canvas(headline, caption)

        top = max(window, *sizes[:turns])
        left = Plot(canvas, (56, 70, 280, 170), turns, top, "tokens in each request")
        left.curve(sizes[: refused or turns])
        left.limit(window, f"context window {window:,}")
        right = Plot(canvas, (420, 70, 284, 170), turns, total, "the bill so far", "${:g}".format)
        right.curve(bill, series=1)
        if bill:
            canvas.dot(right.x(served), right.y(total), colour=ORANGE)
        if refused:
            x, y = left.x(refused), left.y(sizes[refused - 1])
            canvas.text(x, y + 7, "✗", colour=BAD, size=20, bold=True, anchor="middle")
        else:
            canvas.dot(left.x(turns), left.y(sizes[turns - 1]), colour=BLUE)
        prices = f"${price.input:.2f} in and ${price.output:.2f} out, a million tokens"
        canvas.text(MARGIN, 280, f"{model}: {prices} ({price.label}).", colour=FAINT)
        return canvas.svg(292)

    last = len(chat.turns)
    return Live(
        draw,
        turns=slider("Turns", min(40, last), 1, last),
        window=slider("Context window", window, 500, max(window, 16_000), 500),
        model=choice("Prices of", list(PRICES)),
    )
