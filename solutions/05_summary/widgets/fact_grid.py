"""The fact-survival grid: which facts outlive each round of summarising."""

import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

from autograder.reporting.colours import BAD, FAINT, GOOD
from memorylab.messages import Message, flatten, system, user
from memorylab.model.summaries import summarise
from memorylab.shop.conversations import Conversation, Fact
from memorylab.summarisers import Summarize
from memorylab.tokens import text_tokens
from memorylab.widgets.canvas import MARGIN, WIDTH, Canvas, Fill, shorten
from memorylab.widgets.controls import Live, slider, text_box, yours_or_ours
from memorylab.worked import summary as course
from memorylab.worked.summary_parts import transcript

ROUNDS = 5
FIRST_PROMPT = "Summarise this conversation in at most 60 words."
_LEFT, _TOP, _ROW = 270, 86, 24
_LINES = 9


def fact_survival(
    chat: Conversation, write_summary: Callable[..., str] | None = None, client: Any = None
) -> Live:
    """Summarise the chat in rounds, with `write_summary(client, ...)` or else a typed prompt."""
    rounds = slider("Show round", ROUNDS, 1, ROUNDS)
    if write_summary:
        summaries, caption = yours_or_ours(
            write_summary,
            lambda answer: _summaries(chat, partial(answer, client)),
            course.write_summary,
        )
        return Live(partial(draw_grid, chat, summaries, caption), shown=rounds)

    def draw(prompt: str, shown: int) -> str:
        def summarize(summary: str, messages: list[Message]) -> str:
            return summarise([system(prompt), user(f"{summary}\n{transcript(messages)}")])

        return draw_grid(chat, _summaries(chat, summarize), "On the practice model.", shown)

    return Live(draw, prompt=text_box("Prompt", FIRST_PROMPT), shown=rounds)


def _last_turn(chat: Conversation, round_number: int) -> int:
    return len(chat.turns) * round_number // ROUNDS


def _summaries(chat: Conversation, summarize: Summarize) -> list[str]:
    summaries = [""]
    for done in range(ROUNDS):
        turns = chat.turns[_last_turn(chat, done) : _last_turn(chat, done + 1)]
        summaries.append(summarize(summaries[-1], flatten(turns)).strip())
    return summaries[1:]


def _holds(summary: str, fact: Fact) -> bool:
    return fact.value.casefold() in summary.casefold()


def draw_grid(chat: Conversation, summaries: list[str], caption: str, shown: int) -> str:
    summary = summaries[shown - 1]
    stated = [fact for fact in chat.facts if fact.turn <= _last_turn(chat, shown)]
    kept = sum(_holds(summary, fact) for fact in stated)
    canvas = Canvas(
        f"After round {shown}, the summary holds {kept} of {len(stated)} facts, "
        f"in {text_tokens(summary)} tokens",
        caption,
    )
    width = (WIDTH - MARGIN - _LEFT) / ROUNDS
    for row, fact in enumerate(chat.facts):
        canvas.text(MARGIN, _TOP + row * _ROW + 16, shorten(fact.value, 22), bold=True)
        canvas.text(_LEFT - 12, _TOP + row * _ROW + 16, fact.kind, colour=FAINT, anchor="end")
    for column, text in enumerate(summaries):
        left, last = _LEFT + column * width, _last_turn(chat, column + 1)
        middle = left + width / 2
        canvas.text(middle, _TOP - 21, f"round {column + 1}", anchor="middle", bold=True)
        turns = f"turns {_last_turn(chat, column) + 1}–{last}"
        canvas.text(middle, _TOP - 6, turns, size=11, colour=FAINT, anchor="middle")
        for row, fact in enumerate(chat.facts):
            top = _TOP + row * _ROW
            if fact.turn > last:
                canvas.text(
                    middle, top + 16, "not said yet", size=11, colour=FAINT, anchor="middle"
                )
                continue
            word, colour = ("✓ kept", GOOD) if _holds(text, fact) else ("✗ lost", BAD)
            canvas.boxes([(left + 2, top + 2, width - 4, _ROW - 3)], Fill(colour), opacity=0.3)
            canvas.text(middle, top + 17, word, anchor="middle")
    bottom = _TOP + len(chat.facts) * _ROW + 2
    canvas.outline((_LEFT + (shown - 1) * width, _TOP - 37, width, bottom - _TOP + 37))

    canvas.text(MARGIN, bottom + 22, f"The summary after round {shown}", bold=True, size=13)
    lines = [part for line in summary.splitlines() for part in textwrap.wrap(line, 108)]
    if len(lines) > _LINES:
        lines[_LINES - 1 :] = [f"… {len(lines) - _LINES + 1} more lines"]
    for number, line in enumerate(lines or ["(empty)"]):
        canvas.text(MARGIN, bottom + 42 + 17 * number, line)
    return canvas.svg(bottom + 36 + 17 * _LINES)
