"""Memories side by side on one conversation: tokens, model calls and facts kept."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from IPython.display import Markdown

from autograder.language import _, ngettext
from autograder.reporting.colours import BAD, FAINT, INK
from memorylab.errors import Unavailable
from memorylab.messages import Memory, text_of
from memorylab.model.client import practice_client
from memorylab.model.endpoint import metered
from memorylab.model.langchain_memories import langchain_memories
from memorylab.shop.conversations import Conversation
from memorylab.summarisers import Summarize, practice_summarize
from memorylab.tokens import count_tokens
from memorylab.trace import record
from memorylab.widgets.answers import credit_course, yours_or_ours
from memorylab.widgets.blocks import Flow, Text, note
from memorylab.widgets.controls import Live, slider
from memorylab.widgets.figure import Figure
from memorylab.widgets.plot import Plot
from memorylab.widgets.style import SERIES
from memorylab.widgets.table import Column, Table

_YOURS = "SummaryBufferMemory"


@dataclass
class Run:
    """One memory's figures, a value for each turn."""

    sizes: list[int] = field(default_factory=list)
    calls: list[list[int]] = field(default_factory=list)  # the tokens of each summarising call
    facts: list[int] = field(default_factory=list)


def measure(memory: Memory, chat: Conversation) -> Run:
    run = Run()
    for turn in chat.turns:
        with metered() as calls:
            [request] = record(memory, [turn])
        sent = "\n".join(map(text_of, request))
        run.sizes.append(count_tokens(request))
        run.calls.append(calls)
        run.facts.append(sum(fact.value in sent for fact in chat.facts))
    return run


def compare_strategies(
    chat: Conversation,
    memories: Mapping[str, Memory],
    *,
    limit: int,
    yours: Callable[[str, Summarize, int], Memory] | None = None,
    summarize: Summarize = practice_summarize,
) -> Live:
    """Play the chat to each new memory, and to `yours(system_prompt, summarize, limit)`."""
    runs = {name: measure(memory, chat) for name, memory in memories.items()}

    @cache
    def all_runs() -> dict[str, Run]:
        credit_course(*map(type, memories.values()))
        if not yours:
            return runs
        run = yours_or_ours(
            yours, lambda answer: measure(answer(chat.system_prompt, summarize, limit), chat)
        )
        return {_YOURS: run} | runs

    last = len(chat.turns)
    return Live(
        lambda turn: draw_runs(chat, all_runs(), limit, turn), turn=slider(_("Turn"), last, 1, last)
    )


def beside_langchain(yours: Any, chat: Conversation, *, limit: int) -> Live | Markdown:
    """The comparison with LangChain's memories, or how to install them."""
    try:
        theirs = langchain_memories(practice_client(), chat.system_prompt, limit)
    except Unavailable as missing:
        return Markdown(str(missing))
    return compare_strategies(chat, theirs, limit=limit, yours=yours)


def draw_runs(chat: Conversation, runs: dict[str, Run], limit: int, turn: int) -> Figure:
    top = max(limit, *(size for run in runs.values() for size in run.sizes))
    plot = Plot(len(chat.turns), top, _("tokens in each request"), height=180)
    plot.limit(limit)
    plot.line([(plot.x(turn), plot.y(0)), (plot.x(turn), plot.y(plot.top))], colour=FAINT)

    # The first style is kept for the learner's, so the others look the same with or without it.
    styles = {name: (row + (_YOURS not in runs)) % len(SERIES) for row, name in enumerate(runs)}
    for name, run in runs.items():
        plot.curve(run.sizes, styles[name])
        plot.dot(plot.x(turn), plot.y(run.sizes[turn - 1]), colour=SERIES[styles[name]].colour)
    stated = sum(fact.turn <= turn for fact in chat.facts)

    def row(name: str, run: Run) -> list[Text]:
        calls = [tokens for calls in run.calls[:turn] for tokens in calls]
        sizes, kept = run.sizes[:turn], run.facts[turn - 1]
        return [
            Text(_breakable(name), data=True),
            *(
                Text(f"✗\N{NO-BREAK SPACE}{size:,}", BAD)
                if size > limit
                else Text(f"{size:,}", INK)
                for size in (sizes[-1], max(sizes))
            ),
            Text(f"{len(calls):,}"),
            Text(f"{sum(sizes) + sum(calls):,}"),
            Text(_(t"{kept} of {stated}")),
        ]

    over, count = sum(max(run.sizes[:turn]) > limit for run in runs.values()), len(runs)
    headings = _("this request"), _("largest"), _("summary calls"), _("all tokens"), _("facts kept")
    return Figure(
        ngettext(
            t"By turn {turn}, {over} of {count} memory broke the limit",
            t"By turn {turn}, {over} of {count} memories broke the limit",
            count,
        ),
        plot,
        Flow([Text(name, key=SERIES[style], data=True) for name, style in styles.items()]),
        Table(
            [Column(), *(Column(heading, "end") for heading in headings)],
            [row(name, run) for name, run in runs.items()],
        ),
        note(_("All tokens: every request so far, and what the summarising calls read and wrote.")),
    )


def _breakable(name: str) -> str:
    """A long class name may go on to the next line between its words."""
    return re.sub("(?<=[a-z])(?=[A-Z])", "\N{ZERO WIDTH SPACE}", name)
