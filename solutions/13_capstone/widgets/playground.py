"""The chat playground: talk to a bot, and see which layer supplied each part of its request."""

import asyncio
from collections.abc import Callable
from typing import Any

import ipywidgets

from autograder.language import _, ngettext
from memorylab.arena.observed_bot import BUDGET, Chats, Event, ObservedBot, Visit
from memorylab.errors import Unavailable
from memorylab.messages import text_of
from memorylab.shop.returning import CUSTOMERS
from memorylab.tokens import count_tokens
from memorylab.widgets.answers import (
    AnswerFailed,
    AnswerStopped,
    is_the_courses,
    run_answer,
    yours_or_ours,
)
from memorylab.widgets.blocks import Text, heading, note
from memorylab.widgets.controls import Live, choice
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import shorten
from memorylab.widgets.table import Column, Table

from .layers import layer_blocks

FIRST_QUESTION = "Where do I live?"
STRANGER = "stranger"
_TRIAL_USER = "trial"
_SECONDS = 20  # enough to load the embedding model, and to store a customer's past
_CHAT_EVENTS = 6
_TEXT_FOLLOWS_ENTER_SECONDS = 0.6

_chats: Chats = {}  # they outlive the widget, so that running its cell again keeps them


class Playground(Live):
    def __init__(self, bot_class: Any, memory_class: Any) -> None:
        self._classes = bot_class, memory_class
        self._observed: ObservedBot | None = None
        self._action: Callable[[ObservedBot], None] | None = None  # for the next drawing
        self._entered: asyncio.TimerHandle | None = None
        self._names = {name: name.title() for name in CUSTOMERS} | {STRANGER: _("Stranger")}
        self._customer = choice(_("Customer"), [(v, k) for k, v in self._names.items()])
        self.message = ipywidgets.Text(
            placeholder=_("Write as the customer, then press Enter"),
            continuous_update=False,
            layout={"flex": "1 1 260px"},
        )
        self.message.on_msg(self._on_enter)
        self.message.observe(lambda change: self._entered and self.send(), names="value")
        super().__init__(self._draw_visit, customer=self._customer)
        self.controls.children += (
            self.message,
            self._button(_("Send"), self.send),
            self._button(_("Say goodbye"), self.goodbye),
            self._button(_("Restart the bot"), lambda: self._act(ObservedBot.restart)),
        )
        self.disable_if_stopped()

    def _button(self, label: str, action: Callable[[], None]) -> ipywidgets.Button:
        button = ipywidgets.Button(description=label, layout={"width": "auto"})
        button.on_click(lambda button: action())
        return button

    def _on_enter(self, widget: object, content: dict[str, Any], buffers: object) -> None:
        """The browser reports Enter first, and then the text, unless that has not changed.

        It also reports the text when the box is left, and that alone must send nothing.
        """
        if content.get("event") == "submit" and not self._entered:
            loop = asyncio.get_running_loop()
            self._entered = loop.call_later(_TEXT_FOLLOWS_ENTER_SECONDS, self.send)

    def send(self) -> None:
        if self._entered:
            self._entered.cancel()
            self._entered = None
        if text := self.message.value.strip():
            self.message.value = ""
            self._act(lambda observed: observed.send(self._customer.value, text))

    def goodbye(self) -> None:
        self._act(lambda observed: observed.goodbye(self._customer.value))

    def _act(self, action: Callable[[ObservedBot], None]) -> None:
        self._action = action
        self.redraw()

    def _open(self) -> ObservedBot:
        def with_memory(memory_class: Any) -> ObservedBot:
            observed = ObservedBot(memory_class, _chats)
            observed.visit(CUSTOMERS[0])
            observed.open_memory(CUSTOMERS[0]).context(FIRST_QUESTION)
            return observed

        def with_bot(bot_class: Any) -> None:
            observed.start(bot_class)
            # Only a reply shows whether the bot is written. A chat that is under way gains nothing.
            observed.send(_TRIAL_USER if _chats else CUSTOMERS[0], FIRST_QUESTION)
            _chats.pop(_TRIAL_USER, None)

        bot_class, memory_class = self._classes
        observed = yours_or_ours(memory_class, with_memory, "ThreeLayerMemory", _SECONDS)
        yours_or_ours(bot_class, with_bot, "SupportBot", _SECONDS)
        return observed

    def _draw_visit(self, customer: str) -> Figure:
        action, self._action, problem = self._action, None, ""
        observed = self._observed = self._observed or self._open()
        answer = min(self._classes, key=is_the_courses)
        visit = run_answer(answer, lambda: observed.visit(customer), _SECONDS)
        try:
            if action:
                run_answer(answer, lambda: action(observed), _SECONDS)
        except AnswerStopped:
            raise
        except (AnswerFailed, Unavailable) as failure:  # the chat stays in view, below it
            problem = str(failure)
        except NotImplementedError:
            problem = _("That needs a method that you have not written yet.")

        name, chat = self._names[customer], _chats.get(customer, [])
        figure = Figure(_(t"{name} has not written yet"), problem=problem)
        if any(event.kind == "turn" for event in chat):
            figure.headline = _(t"The chat with {name} is kept. Write again to see a request.")
        figure.add(_chat_table(name, visit, chat))
        if visit.request:
            size = count_tokens(visit.request)
            figure.headline = _(t"{name}'s latest request: {size:,} of {BUDGET:,} tokens")
            layers = layer_blocks(visit.request, observed.sources(visit), BUDGET)
            figure.add(heading(_("The request, by layer")), *layers)
        return figure


def _chat_table(name: str, visit: Visit, chat: list[Event]) -> Table:
    rows = []
    if count := visit.earlier_conversations:
        past = ngettext(t"{count} earlier conversation.", t"{count} earlier conversations.", count)
        rows.append([Text(), note(past)])
    if len(chat) > _CHAT_EVENTS:
        rows.append([Text(), note("…")])
    for event in chat[-_CHAT_EVENTS:]:
        if event.kind == "goodbye":
            rows.append([Text(), note(_("The conversation ended."))])
        elif event.kind == "restart":
            rows.append([Text(), note(_("The bot was restarted."))])
        for who, message in zip((name, _("Bot")), event.turn, strict=False):
            said = Text(shorten(text_of(message), 400), data=True)
            rows.append([Text(who, bold=True, data=True), said])
    return Table([Column(), Column()], rows)


def playground(bot_class: Any, memory_class: Any) -> Playground:
    """Chat with this bot on this memory. The course's own stands in for one that is unwritten."""
    return Playground(bot_class, memory_class)
