"""The token inspector: type a text and see its pieces."""

import unicodedata
from collections.abc import Callable

import tiktoken

from autograder.reporting.colours import BLUE, FAINT, GOLD
from memorylab.default_model import MODEL
from memorylab.messages import Message, user
from memorylab.tokens import count_tokens
from memorylab.widgets.canvas import MARGIN, WIDTH, Canvas, Fill, shorten
from memorylab.widgets.controls import Live, choice, text_box, yours_or_ours

_CHARACTER_WIDTH = 8.5
_LINE_HEIGHT = 28
_MOST_PIECES = 300

Counter = Callable[[list[Message], str], int]


def token_inspector(
    count: Counter = count_tokens,
    english: str = "My order has not arrived yet. Could you check the delivery?",
    indonesian: str = "Pesanan saya belum sampai. Bisa tolong periksa pengirimannya?",
) -> Live:
    """Two texts side by side. `count` works out what each would cost as a request."""
    # Loading a vocabulary takes longer than a redraw may.
    encodings = {model: tiktoken.encoding_for_model(model) for model in (MODEL, "gpt-4")}

    def draw(english: str, indonesian: str, model: str) -> str:
        encoding = encodings[model]
        texts = {"English": english, "Indonesian": indonesian}
        tokens = {label: encoding.encode_ordinary(text) for label, text in texts.items()}
        requests, caption = yours_or_ours(
            count, lambda answer: {k: int(answer([user(text)], model)) for k, text in texts.items()}
        )
        headline = ", ".join(f"{label}: {len(found)} tokens" for label, found in tokens.items())
        canvas = Canvas(headline, f"{model} uses the {encoding.name} vocabulary. {caption}")
        y = 68.0
        for label, text in texts.items():
            canvas.text(MARGIN, y, label, bold=True, size=13)
            sizes = f"{len(text.split())} words, {len(tokens[label])} tokens"
            sizes += f"; {requests[label]} as a request of one message"
            canvas.text(MARGIN + 88, y, sizes, colour=FAINT)
            pieces = encoding.decode_tokens_bytes(tokens[label][:_MOST_PIECES])
            labels = [*map(_label, pieces), *(["…"] if len(tokens[label]) > _MOST_PIECES else [])]
            y = _draw_pieces(canvas, y + 8, labels) + 26
        return canvas.svg(y - 20)

    return Live(
        draw,
        english=text_box("English", english),
        indonesian=text_box("Indonesian", indonesian),
        model=choice("Tokenizer of", list(encodings)),
    )


def _label(piece: bytes) -> str:
    """A token may be only some of a character's bytes, which are then shown as such."""
    text = piece.decode(errors="backslashreplace")
    return shorten(text.translate(str.maketrans(" \n\t\r", "·↵→↵")), 40)


def _draw_pieces(canvas: Canvas, y: float, labels: list[str]) -> float:
    x = float(MARGIN)
    for number, label in enumerate(labels):
        columns = sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in label)
        width = columns * _CHARACTER_WIDTH + 6
        if x + width > WIDTH - MARGIN:
            x, y = MARGIN, y + _LINE_HEIGHT
        colour = (BLUE, GOLD)[number % 2]
        canvas.boxes([(x, y, width, 23)], Fill(colour), opacity=0.25)
        canvas.outline((x, y, width, 23), colour=colour, width=1)
        canvas.text(x + width / 2, y + 16, label, size=14, mono=True, anchor="middle")
        x += width + 3
    return y + _LINE_HEIGHT
