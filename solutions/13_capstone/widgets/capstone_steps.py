"""Pictures for the capstone's small steps: sharing a budget, and lending a score."""

from typing import Any

from autograder.reporting.colours import BLUE, FAINT, ORANGE
from memorylab.arena import attribution
from memorylab.layers import steps
from memorylab.layers.steps import SHARES
from memorylab.messages import flatten, text_of
from memorylab.shop.returning import returning_customer
from memorylab.widgets.canvas import MARGIN, WIDTH, Canvas, Fill, shorten
from memorylab.widgets.controls import Live, slider, yours_or_ours
from memorylab.words import terms

from .layers import FILLS

ROOM = 1000
_LAYER_FILLS = {
    "working": FILLS[attribution.WORKING],
    "semantic": FILLS[attribution.RECALLED],
    "episodic": FILLS[attribution.EPISODIC],
}
_QUESTION = "What is the best setting for my press?"


def budget_shares(share_budget: Any) -> Live:
    """What each layer needs, what its share promises, and what it is granted."""

    def draw(**needs: int) -> str:
        def attempt(share: Any) -> list[int]:
            grants = share(ROOM, dict(needs), dict(SHARES))
            return [int(grants[layer]) for layer in needs]

        grants, caption = yours_or_ours(share_budget, attempt, steps.share_budget)
        canvas = Canvas(f"{sum(grants):,} of {ROOM:,} tokens are granted", caption)
        for row, ((layer, need), grant) in enumerate(zip(needs.items(), grants, strict=True)):
            y, promise = 62 + 44 * row, 90 + ROOM * SHARES[layer] / 2
            canvas.text(MARGIN, y + 14, layer, bold=True)
            canvas.boxes([(90, y, grant / 2, 20)], _LAYER_FILLS[layer])
            canvas.outline((90, y, need / 2, 20), dashes="3 3", width=1)
            canvas.line([(promise, y - 4), (promise, y + 24)], width=2)
            canvas.text(
                promise,
                y + 35,
                f"share {SHARES[layer]:.0%}",
                size=11,
                colour=FAINT,
                anchor="middle",
            )
            canvas.text(WIDTH - MARGIN, y + 14, f"gets {grant:,} of {need:,}", anchor="end")
        return canvas.svg(200)

    starts = {"working": 150, "semantic": 1000, "episodic": 300}
    return Live(draw, **{k: slider(f"{k} needs", need, 0, ROOM, 50) for k, need in starts.items()})


def lending(lend_to_neighbours: Any) -> Live:
    """The end of one of Maya's conversations, scored by keywords, before and after lending."""
    messages = flatten(returning_customer("maya").sessions[1][-4:])
    own = [float(len(set(terms(_QUESTION)) & set(terms(text_of(m))))) for m in messages]

    def draw(near: int, far: int) -> str:
        def attempt(lend: Any) -> list[float]:
            scores = lend(list(own), [near / 100, far / 100])
            return [float(score) for score, _ in zip(scores, own, strict=True)]

        scores, caption = yours_or_ours(lend_to_neighbours, attempt, steps.lend_to_neighbours)
        canvas = Canvas(f"Keyword scores for “{_QUESTION}”", caption)
        fills = {"its own score": Fill(BLUE), "lent by neighbours": Fill(ORANGE, "M0 6l6-6")}
        for row, (message, before, after) in enumerate(zip(messages, own, scores, strict=True)):
            y = 56 + 21 * row
            canvas.text(MARGIN, y + 12, message["role"], bold=True)
            canvas.text(84, y + 12, shorten(text_of(message), 64))
            canvas.boxes([(520, y, 70 * before, 15)], fills["its own score"])
            canvas.boxes(
                [(520 + 70 * before, y, 70 * (after - before), 15)], fills["lent by neighbours"]
            )
            canvas.text(WIDTH - MARGIN, y + 12, f"{after:.2f}", anchor="end")
        canvas.legend(76 + 21 * len(messages), fills, x=84)
        return canvas.svg(88 + 21 * len(messages))

    return Live(
        draw,
        near=slider("% lent one step", 25, 0, 100, 5),
        far=slider("% lent two steps", 0, 0, 100, 5),
    )
