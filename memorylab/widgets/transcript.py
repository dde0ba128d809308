"""A list of messages as rows: who speaks, what they say and what it costs."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.reporting.colours import FAINT, INK
from memorylab.default_model import MODEL
from memorylab.messages import Message, is_instruction, text_of
from memorylab.tokens import count_tokens, message_tokens
from memorylab.widgets.canvas import MARGIN, PARTS, WIDTH, Canvas, Picture, shorten

ROW_HEIGHT = 19


@dataclass(frozen=True)
class Row:
    part: str | None  # a key of PARTS; None for what was dropped; "" for a remark
    who: str
    text: str
    tokens: int


def part_of(message: Message) -> str:
    if is_instruction(message):
        return "instructions"
    return "tool use" if message["role"] == "tool" or message.get("tool_calls") else "history"


def message_row(message: Message, part: str | None, model: str = MODEL) -> Row:
    return Row(part, message["role"], text_of(message), message_tokens(message, model))


def draw_rows(canvas: Canvas, top: float, rows: Sequence[Row], most: int) -> float:
    """Draw at most `most` rows, folding the middle ones into one. Gives the y below them."""
    if len(rows) > most:
        head = most // 2 - 1
        folded = rows[head : head + len(rows) - most + 1]
        remark = Row("", "", f"… {len(folded)} more rows …", sum(row.tokens for row in folded))
        rows = [*rows[:head], remark, *rows[head + len(folded) :]]
    for number, row in enumerate(rows):
        y = top + number * ROW_HEIGHT
        colour, swatch = INK if row.part else FAINT, (MARGIN, y + 3, 18, 13)
        if row.part:
            canvas.boxes([swatch], PARTS[row.part])
        elif row.part is None:
            canvas.outline(swatch, colour=FAINT, dashes="2 2", width=1)
        text = row.text if row.part is not None else f"dropped: {row.text}"
        size = str(row.tokens) if row.part is not None else f"({row.tokens})"
        canvas.text(MARGIN + 26, y + 14, shorten(row.who, 12), colour=colour, bold=bool(row.part))
        canvas.text(MARGIN + 110, y + 14, shorten(text, 82), colour=colour)
        canvas.text(WIDTH - MARGIN, y + 14, size, colour=colour, anchor="end")
    return top + len(rows) * ROW_HEIGHT


def draw_messages(
    messages: list[Message],
    headline: str,
    kept: list[Message] | None = None,
    model: str = MODEL,
) -> str:
    """Every message in order. With `kept`, those that are not in it are marked as dropped."""
    canvas = Canvas(headline)
    canvas.text(WIDTH - MARGIN, 22, "tokens", colour=FAINT, anchor="end")
    rows = [
        message_row(m, part_of(m) if kept is None or m in kept else None, model) for m in messages
    ]
    return canvas.svg(draw_rows(canvas, 32, rows, most=24) + 8)


def show(messages: list[Message]) -> Picture:
    """Draw a request, one row a message."""
    plural = "s" * (len(messages) != 1)
    headline = f"{len(messages)} message{plural}, {count_tokens(messages):,} tokens as a request"
    return Picture(draw_messages(messages, headline))
