"""An X-ray of one agent run: the size of each step's request, and what one of them holds."""

from collections import Counter
from collections.abc import Callable, Coroutine
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from openai import BadRequestError

from autograder.language import _
from autograder.reporting.colours import BAD
from memorylab.items import Item, Tool
from memorylab.messages import system, text_of, user
from memorylab.model.agents_sdk import import_sdk, run_async
from memorylab.model.client import practice_client
from memorylab.model.responses import as_chat
from memorylab.model.tool_definitions import definition_tokens
from memorylab.shop.conversations import SYSTEM_PROMPT
from memorylab.shop.tools import EDIT_NOTES, SEARCH_MEMORY, TRACKING, search_memories
from memorylab.tokens import REPLY_PRIMER, message_tokens, text_tokens
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Text, heading, legend
from memorylab.widgets.controls import Live, slider, text_box, typed
from memorylab.widgets.figure import Figure
from memorylab.widgets.picture import Picture
from memorylab.widgets.plot import Plot
from memorylab.widgets.style import PARTS
from memorylab.widgets.transcript import Row, part_of, table_of
from memorylab.worked.agent_loop import Notes, run_agent

WINDOW = 2000
SIX_ORDERS = "Where are SC-1001, SC-1002, SC-1003, SC-1004, SC-1005 and SC-1006?"
THREE_TASKS = "Remember that I am away on Friday. Which grinder did I buy? Where is SC-1004?"
FIRST_NOTES = "I live in Bogor."


@dataclass
class Run:
    requests: list[list[Row]] = field(default_factory=list)  # one for each step
    reply: str = ""
    refused: bool = False  # whether the last request was too large

    @property
    def sizes(self) -> list[int]:
        return [sum(row.tokens for row in rows) for rows in self.requests]


def recorded_run(
    message: str,
    tools: list[Tool],
    clear: Callable[[list[Item]], list[Item]] = list,
    notes: Notes | None = None,
) -> Run:
    """Always on the practice model, so that moving a slider costs nothing."""
    run = Run()

    def prepare(items: list[Item]) -> list[Item]:
        pinned = [notes.message()] if notes else []
        request = [system(SYSTEM_PROMPT), *pinned, *clear(deepcopy(items))]
        run.requests.append(_rows(request, tools, has_notes=bool(notes)))
        return request

    try:
        run.reply = run_agent(practice_client(WINDOW), [user(message)], tools, prepare)
    except BadRequestError as error:
        if error.code != "context_length_exceeded":
            raise
        run.refused = True
    return run


def _rows(request: list[Item], tools: list[Tool], *, has_notes: bool) -> list[Row]:
    chat = as_chat({"input": request, "tools": [tool.definition for tool in tools]})
    names = ", ".join(tool.definition["name"] for tool in tools)
    rows = [Row("instructions", _("tools"), names, definition_tokens(chat) + REPLY_PRIMER)]
    for index, message in enumerate(chat["messages"]):
        part, who = part_of(message), message["role"]
        if has_notes and index == 1:
            part, who = "summary", _("notes")
        elif who == "user":
            part = "question"
        elif part == "tools":
            who = _("result") if who == "tool" else _("call")
        rows.append(Row(part, who, text_of(message), message_tokens(message)))
    return rows


def draw_run(run: Run, step: int) -> Figure:
    sizes = run.sizes
    last, total = len(sizes), sum(sizes)
    step = min(step, last)
    size = sizes[step - 1]
    headline = _(t"Step {step} of {last} sends {size:,} tokens. The whole run sends {total:,}.")
    if run.refused and step == last:
        headline = _(t"Step {step} is refused: its {size:,} tokens do not fit in the window.")
    elif run.refused:
        headline = _(t"Step {step} sends {size:,} tokens. Step {last} will be refused.")
    labels = {
        "instructions": _("instructions"),
        "summary": _("notes"),
        "question": _("question"),
        "history": _("the model's remarks"),
        "tools": _("calls and results"),
    }
    stacks: list[Counter[str]] = [Counter() for _rows in run.requests]
    for stack, rows in zip(stacks, run.requests, strict=True):
        for row in rows:
            stack[str(row.part)] += row.tokens
    fills = {part: PARTS[part] for part in labels if any(part in stack for stack in stacks)}

    window, title = WINDOW, _("tokens in each request")
    plot = Plot(max(last, 5), max(window, *sizes), title, height=120, across=_("step"))
    plot.stacks(stacks, fills)
    plot.limit(window, _(t"context window {window:,}"))
    plot.outline(plot.bar(step, 0, size), width=2)
    if run.refused:
        x, y = plot.x(last), plot.y(sizes[-1]) - 4
        plot.text(x, y, "✗", colour=BAD, size=16, bold=True, anchor="middle")
    figure = Figure(
        headline,
        plot,
        legend(*((labels[part], fill) for part, fill in fills.items())),
        heading(_(t"The request of step {step}")),
        table_of(run.requests[step - 1], most=21),
    )
    if step == last and run.reply:
        figure.add(heading(_("The final reply")), Text(run.reply, data=True))
    return figure


def agent_x_ray(clear_results: Any = None) -> Live:
    """The agent tracks six orders. With `clear_results`, each request goes through it first."""
    if clear_results is None:
        run = recorded_run(SIX_ORDERS, [TRACKING])
        steps = len(run.requests)
        return Live(partial(draw_run, run), step=slider(_("Step"), steps, 1, steps))

    @cache
    def run_keeping(keep: int) -> Run:
        def attempt(clear: Any) -> Run:
            return recorded_run(SIX_ORDERS, [TRACKING], lambda items: clear(items, keep))

        return yours_or_ours(clear_results, attempt, "clear_results")

    return Live(
        lambda step, keep: draw_run(run_keeping(keep), step),
        step=slider(_("Step"), 7, 1, 7),
        keep=slider(_("Results to keep"), 2, 0, 6),
    )


def whole_agent_x_ray(clear_results: Any, edit_notes: Any, search_tool: Any) -> Live:
    """The agent with all three tools, on any message."""

    def edit(*arguments: Any) -> str:
        def attempt(answer: Any) -> str | ValueError:
            try:
                return answer(*arguments)  # type: ignore[no-any-return]
            except ValueError as refusal:  # for the model, and no fault of the answer
                return refusal

        edited = yours_or_ours(edit_notes, attempt, "edit_notes")
        if isinstance(edited, ValueError):
            raise edited
        return edited

    def search(arguments: str) -> Any:
        return yours_or_ours(
            search_tool, lambda answer: answer(search_memories, "maya", arguments), "search_tool"
        )

    def clear(items: list[Item]) -> Any:
        return yours_or_ours(clear_results, lambda answer: answer(items, 2), "clear_results")

    @cache
    def run_of(message: str, limit: int) -> tuple[Run, str]:
        notes = Notes(edit, limit, FIRST_NOTES)
        tools = [Tool(EDIT_NOTES, notes.run), Tool(SEARCH_MEMORY, search), TRACKING]
        return recorded_run(message, tools, clear, notes), notes.text

    def draw(message: str, step: int, limit: int) -> Figure:
        run, notes = run_of(typed(message), limit)
        figure, used = draw_run(run, step), text_tokens(notes)
        figure.add(heading(_(t"The notes after the run: {used} of {limit} tokens")))
        figure.add(Text(notes, data=True))
        return figure

    return Live(
        draw,
        message=text_box(_("Maya says"), THREE_TASKS),
        step=slider(_("Step"), 8, 1, 8),
        limit=slider(_("Limit of the notes"), 30, 10, 60, 5),
    )


def with_the_sdk(chat: Callable[[Any], Coroutine[Any, Any, list[str]]], session: Any) -> Picture:
    """The lines that `chat` returns for the learner's session class, or for the course's."""

    def draw() -> Figure:
        version = import_sdk().__version__
        lines = yours_or_ours(
            session, lambda answer: run_async(partial(chat, answer)), "AgentSession"
        )
        headline = _(t"Run by the OpenAI Agents SDK {version}")
        return Figure(headline, *(Text(line, data=True) for line in lines))

    return Picture(draw)
