"""Pictures for the capstone's small steps: sharing a budget, and lending a score."""

from typing import Any

from autograder.language import N_, _
from autograder.reporting.colours import BLUE, FAINT, INK
from memorylab.arena import attribution
from memorylab.messages import flatten, text_of
from memorylab.shop.returning import returning_customer
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Text, legend
from memorylab.widgets.controls import Live, slider, text_box, typed
from memorylab.widgets.drawing import Drawing
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import HATCHED, NARROWEST, Fill, Stroke, shorten
from memorylab.widgets.table import Column, Table
from memorylab.words import terms

from .layers import FILLS

ROOM = 1000
_LAYERS = {  # each with its name, its slider's label, its first need and its fill
    "working": (N_("working"), N_("working needs"), 150, FILLS[attribution.WORKING]),
    "semantic": (N_("semantic"), N_("semantic needs"), 1000, FILLS[attribution.RECALLED]),
    "episodic": (N_("episodic"), N_("episodic needs"), 300, FILLS[attribution.EPISODIC]),
}
_QUESTION = "What is the best setting for my press?"


def budget_shares(share_budget: Any) -> Live:
    """What each layer needs, what its share promises, and what it is granted."""
    from memorylab.layers.steps import SHARES

    def draw(**needs: int) -> Figure:
        def attempt(share: Any) -> list[int]:
            grants = share(ROOM, dict(needs), dict(SHARES))
            return [int(grants[layer]) for layer in needs]

        grants = yours_or_ours(share_budget, attempt, "share_budget")
        chart, scale = Drawing(50 * len(needs)), (NARROWEST - 2) / ROOM
        for row, ((layer, need), grant) in enumerate(zip(needs.items(), grants, strict=True)):
            name, share, y = _(_LAYERS[layer][0]), SHARES[layer], 20 + 50 * row
            chart.text(0, y - 7, _(t"{name}: share {share:.0%}"), bold=True)
            chart.text(NARROWEST, y - 7, _(t"gets {grant:,} of {need:,}"), anchor="end")
            chart.boxes([(1, y, min(max(grant, 0), ROOM) * scale, 20)], _LAYERS[layer][3])
            chart.outline((1, y, need * scale, 20), dashes="3 3", width=1)
            promise = 1 + ROOM * share * scale
            chart.line([(promise, y - 3), (promise, y + 24)], width=2.5)
        total = sum(grants)
        return Figure(
            _(t"{total:,} of {ROOM:,} tokens are granted"),
            chart,
            legend((_("what it needs"), Stroke(FAINT, "3 3")), (_("its share"), Stroke(INK))),
        )

    return Live(draw, **{k: slider(_(v[1]), v[2], 0, ROOM, 50) for k, v in _LAYERS.items()})


def lending(lend_to_neighbours: Any) -> Live:
    """The end of one of Maya's conversations, scored by keywords, before and after lending."""
    messages = flatten(returning_customer("maya").sessions[1][-4:])

    def draw(question: str, near: int, far: int) -> Figure:
        asked = set(terms(typed(question)))
        own = [float(len(asked & set(terms(text_of(message))))) for message in messages]

        def attempt(lend: Any) -> list[float]:
            scores = lend(list(own), [near / 100, far / 100])
            return [float(score) for score, _own in zip(scores, own, strict=True)]

        scores = yours_or_ours(lend_to_neighbours, attempt, "lend_to_neighbours")
        full = max(2, *own, *scores)
        rows = [
            [
                Text(message["role"], bold=True, data=True),
                Text(text_of(message), data=True),
                Text(f"{after:.2f}"),
                Text(bars=[(before / full, Fill(BLUE)), ((after - before) / full, HATCHED)]),
            ]
            for message, before, after in zip(messages, own, scores, strict=True)
        ]
        question = shorten(question, 60)
        return Figure(
            _(t"Keyword scores for “{question}”"),
            Table([Column(), Column(rest=0.8), Column(anchor="end"), Column(rest=0.2)], rows),
            legend((_("its own score"), Fill(BLUE)), (_("lent by neighbours"), HATCHED)),
        )

    return Live(
        draw,
        question=text_box(_("Question"), _QUESTION, rows=1),
        near=slider(_("% lent one step"), 25, 0, 100, 5),
        far=slider(_("% lent two steps"), 0, 0, 100, 5),
    )
