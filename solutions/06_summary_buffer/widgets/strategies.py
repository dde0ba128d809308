"""Memories side by side on one conversation: tokens, model calls and facts kept."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from IPython.display import Markdown

from autograder.reporting.colours import BAD, FAINT, GRID, INK
from memorylab.errors import Unavailable
from memorylab.messages import Memory, text_of
from memorylab.model.client import practice_client
from memorylab.model.endpoint import metered
from memorylab.model.langchain_memories import langchain_memories
from memorylab.shop.conversations import Conversation
from memorylab.summarisers import Summarize, practice_summarize
from memorylab.tokens import count_tokens
from memorylab.trace import record
from memorylab.widgets.canvas import MARGIN, SERIES, WIDTH, Canvas, shorten
from memorylab.widgets.controls import Live, slider, yours_or_ours
from memorylab.widgets.plot import Plot

_COLUMNS = {"this request": 372, "largest": 440, "summary calls": 548, "all tokens": 628}
_YOURS = "SummaryBufferMemory"
_TABLE_TOP, _ROW = 292, 22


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
    caption = ""
    if yours:
        run, caption = yours_or_ours(
            yours, lambda answer: measure(answer(chat.system_prompt, summarize, limit), chat)
        )
        runs = {_YOURS: run} | runs
    last = len(chat.turns)
    return Live(
        lambda turn: draw_runs(chat, runs, limit, turn, caption), turn=slider("Turn", last, 1, last)
    )


def beside_langchain(yours: Any, chat: Conversation, *, limit: int) -> Live | Markdown:
    """The comparison with LangChain's memories, or how to install them."""
    try:
        theirs = langchain_memories(practice_client(), chat.system_prompt, limit)
    except Unavailable as missing:
        return Markdown(str(missing))
    return compare_strategies(chat, theirs, limit=limit, yours=yours)


def draw_runs(chat: Conversation, runs: dict[str, Run], limit: int, turn: int, caption: str) -> str:
    over = sum(max(run.sizes[:turn]) > limit for run in runs.values())
    canvas = Canvas(f"By turn {turn}, {over} of {len(runs)} memories broke the limit", caption)
    top = max(limit, *(size for run in runs.values() for size in run.sizes))
    plot = Plot(canvas, (56, 68, 648, 180), len(chat.turns), top, "tokens in each request")
    plot.limit(limit, f"limit {limit:,}")
    canvas.line([(plot.x(turn), 68), (plot.x(turn), 248)], colour=FAINT)
    for heading, x in (_COLUMNS | {"facts kept": WIDTH - MARGIN}).items():
        canvas.text(x, _TABLE_TOP, heading, colour=FAINT, anchor="end")
    canvas.line([(MARGIN, _TABLE_TOP + 6), (WIDTH - MARGIN, _TABLE_TOP + 6)], colour=GRID)

    stated = sum(fact.turn <= turn for fact in chat.facts)
    for row, (name, run) in enumerate(runs.items()):
        # The first style is kept for the learner's, so the others look the same with or without it.
        series, y = (row + (_YOURS not in runs)) % len(SERIES), _TABLE_TOP + (row + 1) * _ROW
        colour, dashes = SERIES[series]
        plot.curve(run.sizes, series)
        canvas.dot(plot.x(turn), plot.y(run.sizes[turn - 1]), colour=colour)
        canvas.line(
            [(MARGIN, y - 4), (MARGIN + 34, y - 4)], colour=colour, dashes=dashes, width=2.5
        )
        canvas.text(MARGIN + 42, y, shorten(name, 32), bold=True)
        calls = [tokens for calls in run.calls[:turn] for tokens in calls]
        sizes = run.sizes[:turn]
        figures = [sizes[-1], max(sizes), len(calls), sum(sizes) + sum(calls)]
        for column, (figure, x) in enumerate(zip(figures, _COLUMNS.values(), strict=True)):
            mark, ink = ("✗ ", BAD) if column < 2 and figure > limit else ("", INK)
            canvas.text(x, y, f"{mark}{figure:,}", colour=ink, anchor="end")
        canvas.text(WIDTH - MARGIN, y, f"{run.facts[turn - 1]} of {stated}", anchor="end")
    bottom = _TABLE_TOP + (len(runs) + 1) * _ROW + 2
    note = "All tokens: every request so far, and what the summarising calls read and wrote."
    canvas.text(MARGIN, bottom, note, size=11, colour=FAINT)
    return canvas.svg(bottom + 10)
