"""A list of messages as rows: who speaks, what they say and what it costs."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.language import _, ngettext
from autograder.reporting.colours import FAINT
from memorylab.default_model import MODEL
from memorylab.messages import Message, is_instruction, text_of
from memorylab.tokens import count_tokens, message_tokens
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.figure import Figure
from memorylab.widgets.picture import Picture
from memorylab.widgets.style import PARTS, Stroke, shorten
from memorylab.widgets.table import Column, Table


@dataclass(frozen=True)
class Row:
    part: str | None  # a key of PARTS, or None for what was dropped
    who: str
    text: str
    tokens: int

    def cells(self) -> list[Text]:
        who, text = shorten(self.who, 24), shorten(self.text, 130)
        if self.part is None:
            return [
                Text(who, FAINT, key=Stroke(FAINT, "2 2"), data=True),
                note(_(t"dropped: “{text}”")),
                note(f"({self.tokens:,})"),
            ]
        return [
            Text(who, bold=True, key=PARTS[self.part], data=True),
            Text(text, data=True),
            Text(f"{self.tokens:,}"),
        ]


def part_of(message: Message) -> str:
    if is_instruction(message):
        return "instructions"
    return "tools" if message["role"] == "tool" or message.get("tool_calls") else "history"


def message_row(message: Message, part: str | None, model: str = MODEL) -> Row:
    return Row(part, message["role"], text_of(message), message_tokens(message, model))


def table_of(rows: Sequence[Row], most: int) -> Table:
    """At most `most` rows: the middle ones are folded into one."""
    columns = [Column(_("role")), Column(_("text"), rest=1), Column(_("tokens"), "end")]
    if len(rows) <= most:
        return Table(columns, [row.cells() for row in rows])
    head, count = most // 2 - 1, len(rows) - most + 1
    tokens = sum(row.tokens for row in rows[head : head + count])
    remark = ngettext(t"… {count} more row …", t"… {count} more rows …", count)
    cells = [row.cells() for row in (*rows[:head], *rows[head + count :])]
    cells.insert(head, [Text(), note(remark), note(f"{tokens:,}")])
    return Table(columns, cells)


def _figure(
    messages: list[Message], headline: str, kept: list[Message] | None = None, model: str = MODEL
) -> Figure:
    rows = [
        message_row(m, part_of(m) if kept is None or m in kept else None, model) for m in messages
    ]
    return Figure(headline, table_of(rows, most=24))


def draw_messages(
    messages: list[Message],
    headline: str,
    kept: list[Message] | None = None,
    model: str = MODEL,
) -> str:
    """Every message in order. With `kept`, those that are not in it are marked as dropped."""
    return _figure(messages, headline, kept, model).svg()


def show(messages: list[Message]) -> Picture:
    """Draw a request, one row a message."""
    count, tokens = len(messages), count_tokens(messages)
    headline = ngettext(
        t"{count} message, {tokens:,} tokens as a request",
        t"{count} messages, {tokens:,} tokens as a request",
        count,
    )
    return Picture(lambda: _figure(messages, headline))
