"""The fact-survival grid: which facts outlive each round of summarising."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from autograder.language import N_, _, ngettext
from autograder.reporting.colours import BAD, GOOD
from memorylab.messages import Message, flatten, system, user
from memorylab.model.summaries import summarise
from memorylab.shop.conversations import Conversation, Fact
from memorylab.summarisers import Summarize
from memorylab.tokens import text_tokens
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Text, heading, note
from memorylab.widgets.controls import LONGEST_TEXT, Live, slider, text_box
from memorylab.widgets.figure import Figure
from memorylab.widgets.table import Column, Table

ROUNDS = 5
FIRST_PROMPT = "Summarise this conversation in at most 60 words."
_KINDS = {
    "name": N_("name"),
    "date": N_("date"),
    "choice": N_("choice"),
    "number": N_("number"),
    "open question": N_("open question"),
}


def fact_survival(
    chat: Conversation, write_summary: Callable[..., str] | None = None, client: Any = None
) -> Live:
    """Summarise the chat in rounds, with `write_summary(client, ...)` or else a typed prompt."""
    rounds = slider(_("Show round"), ROUNDS, 1, ROUNDS)

    @cache
    def written() -> list[str]:
        return yours_or_ours(
            write_summary, lambda answer: _summaries(chat, partial(answer, client)), "write_summary"
        )

    if write_summary:
        return Live(lambda shown: draw_grid(chat, written(), shown), shown=rounds)

    def draw(prompt: str, shown: int) -> Figure:
        def summarize(transcript: Any, summary: str, messages: list[Message]) -> str:
            return summarise([system(prompt), user(f"{summary}\n{transcript(messages)}")])

        summaries = yours_or_ours(
            None, lambda answer: _summaries(chat, partial(summarize, answer)), "transcript"
        )
        figure = draw_grid(chat, summaries, shown)
        figure.add(note(_("The practice model wrote these summaries.")))
        return figure

    return Live(draw, prompt=text_box(_("Prompt"), FIRST_PROMPT), shown=rounds)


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


def draw_grid(chat: Conversation, summaries: list[str], shown: int) -> Figure:
    summary = summaries[shown - 1]
    stated = [fact for fact in chat.facts if fact.turn <= _last_turn(chat, shown)]
    kept, count = sum(_holds(summary, fact) for fact in stated), len(stated)
    size = text_tokens(summary)
    first, last = _last_turn(chat, shown - 1) + 1, _last_turn(chat, shown)

    def column(number: int) -> Column:
        return Column(_(t"round {number}"), "middle")

    def cell(fact: Fact, number: int) -> Text:
        if fact.turn > _last_turn(chat, number):
            return note("–")
        held, current = _holds(summaries[number - 1], fact), number == shown
        word, colour = (_("✓ kept"), GOOD) if held else (_("✗ lost"), BAD)
        return Text(word, bold=current, shade=(colour, 0.45 if current else 0.2))

    numbers = range(1, ROUNDS + 1)
    rows = [
        [Text(fact.value, bold=True, data=True), note(_(_KINDS.get(fact.kind, fact.kind)))]
        + [cell(fact, number) for number in numbers]
        for fact in chat.facts
    ]
    return Figure(
        ngettext(
            t"After round {shown}, the summary holds {kept} of {count} facts, in {size} token",
            t"After round {shown}, the summary holds {kept} of {count} facts, in {size} tokens",
            size,
        ),
        Table([Column(_("fact")), Column(_("kind")), *map(column, numbers)], rows),
        note(_(t"Round {shown} reads turns {first} to {last}.")),
        note(_("A dash means that the fact has not been said yet.")),
        heading(_(t"The summary after round {shown}")),
        Text(summary[:LONGEST_TEXT], data=True) if summary else note(_("It is empty.")),
    )
