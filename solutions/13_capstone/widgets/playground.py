"""The chat playground: talk to a bot, and see which layer supplied each part of its request."""

import textwrap
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets

from autograder.reporting.colours import FAINT, GRID, INK
from memorylab.arena.attribution import Part
from memorylab.arena.observed_bot import BUDGET, ObservedBot, Visit
from memorylab.layers.memory import ThreeLayerMemory
from memorylab.shop.returning import CUSTOMERS
from memorylab.tokens import count_tokens
from memorylab.widgets.canvas import MARGIN, Canvas
from memorylab.widgets.controls import Live, brief_caption, choice, yours_or_ours
from memorylab.worked.support_bot import SupportBot

from .layers import HEIGHT, draw_layers

FIRST_QUESTION = "Where do I live?"
_DIVIDE, _CHAT_COLUMNS, _CHAT_LINES = 232, 34, 28


class Playground(Live):
    def __init__(self, observed: ObservedBot, caption: str) -> None:
        self._observed, self._caption = observed, caption
        for customer in CUSTOMERS:  # now, so that turning to one is instant
            observed.visit(customer)
        self._customer = choice("Customer", [(c.title(), c) for c in (*CUSTOMERS, "stranger")])
        self._whole_request, self._problem = ipywidgets.HTML(), ipywidgets.HTML()
        self.message = ipywidgets.Text(
            placeholder="Write as the customer, then press Enter",
            continuous_update=False,
            layout={"width": "420px"},
        )
        self.message.observe(lambda _: self._act(self._submit), names="value")
        buttons = [
            self._button("Say goodbye", lambda: observed.goodbye(self._customer.value)),
            self._button("Restart the bot", observed.restart),
        ]
        super().__init__(self._draw_visit, customer=self._customer)
        entry = ipywidgets.HBox([self.message, *buttons], layout={"max_width": "720px"})
        self.children: tuple[Any, ...] = (
            self.children[0],
            entry,
            self._problem,
            self.picture,
            self._whole_request,
        )

    def _button(self, label: str, action: Callable[[], None]) -> ipywidgets.Button:
        button = ipywidgets.Button(description=label)
        button.on_click(lambda _: self._act(action))
        return button

    def _submit(self) -> None:
        if text := self.message.value.strip():
            self.message.value = ""
            self._observed.send(self._customer.value, text)

    def _act(self, action: Callable[[], None]) -> None:
        self._problem.value = ""
        try:
            action()
        except Exception as error:  # Jupyter would hide it in its log console
            self._problem.value = _as_html(
                f"<p role='alert'>The bot raised {type(error).__name__}: {escape(str(error))}</p>"
            )
        self.redraw()

    def _draw_visit(self, customer: str) -> str:
        visit = self._observed.visit(customer)
        headline = f"{customer.title()} has not written yet"
        if visit.request:
            size = count_tokens(visit.request)
            headline = f"{customer.title()}'s latest request: {size:,} of {BUDGET:,} tokens"
        canvas = Canvas(headline, self._caption)
        _draw_chat(canvas, visit)
        self._whole_request.value = ""
        if visit.request:
            sources = self._observed.sources(visit)
            parts = draw_layers(canvas, _DIVIDE + MARGIN, visit.request, sources, BUDGET)
            self._whole_request.value = _in_full(parts)
        return canvas.svg(HEIGHT)


def _draw_chat(canvas: Canvas, visit: Visit) -> None:
    lines: list[tuple[str, str, bool]] = []
    for who, text in visit.chat:
        wrapped = textwrap.wrap(text, _CHAT_COLUMNS, max_lines=8, placeholder=" …")
        lines += [(who, INK, True)] if who else []
        lines += [(line, INK if who else FAINT, False) for line in [*wrapped, ""]]
    for row, (line, colour, bold) in enumerate(lines[-_CHAT_LINES:]):
        canvas.text(MARGIN, 70 + row * 15, line, colour=colour, bold=bold)
    canvas.line([(_DIVIDE, 56), (_DIVIDE, HEIGHT - MARGIN)], colour=GRID)


def _in_full(parts: list[Part]) -> str:
    rows = "".join(
        f"<tr><th style='vertical-align:top;text-align:left;white-space:nowrap'>{part.layer}</th>"
        f"<td style='white-space:pre-wrap;padding-left:12px'>{escape(part.text.strip())}</td></tr>"
        for part in parts
    )
    table = f"<table style='max-width:720px;line-height:1.5'>{rows}</table>"
    return _as_html(f"<details><summary>Read the whole request</summary>{table}</details>")


def _as_html(markup: str) -> str:
    return f"<div class='mathjax_ignore'>{markup}</div>"  # or two dollar signs become a formula


def playground(bot_class: Any, memory_class: Any) -> Playground:
    """Chat with this bot on this memory. The course's own stands in for either until it works."""

    def opened(bot: Any, memory: Any) -> ObservedBot:
        observed = ObservedBot(bot, memory)
        observed.send(CUSTOMERS[0], FIRST_QUESTION)
        return observed

    def with_bot(memory: Any) -> tuple[ObservedBot, str]:
        return yours_or_ours(bot_class, lambda bot: opened(bot, memory), SupportBot)

    (observed, *captions), about_memory = yours_or_ours(memory_class, with_bot, ThreeLayerMemory)
    return Playground(observed, brief_caption(*captions, about_memory))
