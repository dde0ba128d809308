"""The token inspector: type a text and see its pieces."""

from collections.abc import Callable

import tiktoken

from autograder.language import _, ngettext
from autograder.reporting.colours import BLUE, GOLD
from memorylab.default_model import MODEL
from memorylab.messages import Message, user
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Flow, Text, heading, note
from memorylab.widgets.controls import Live, choice, text_box
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import shorten

_MOST_PIECES = 300

Counter = Callable[[list[Message], str], int]


def token_inspector(
    count: Counter | None = None,
    english: str = "My order has not arrived yet. Could you check the delivery?",
    indonesian: str = "Pesanan saya belum sampai. Bisa tolong periksa pengirimannya?",
) -> Live:
    """Two texts side by side. `count` works out what each would cost as a request."""
    # Loading a vocabulary takes longer than a redraw may.
    encodings = {model: tiktoken.encoding_for_model(model) for model in (MODEL, "gpt-4")}

    def draw(english: str, indonesian: str, model: str) -> Figure:
        encoding, texts = encodings[model], (english, indonesian)
        tokens = [*map(encoding.encode_ordinary, texts)]
        requests = yours_or_ours(
            count, lambda answer: [int(answer([user(t)], model)) for t in texts], "count_tokens"
        )
        first, second = (_tokens(len(found)) for found in tokens)
        vocabulary = encoding.name
        figure = Figure(
            _(t"English: {first}, Indonesian: {second}"),
            note(_(t"{model} uses the {vocabulary} vocabulary.")),
        )
        labels = _("English"), _("Indonesian")
        for label, text, found, request in zip(labels, texts, tokens, requests, strict=True):
            pieces = [*map(_label, encoding.decode_tokens_bytes(found[:_MOST_PIECES]))]
            pieces += ["…"] * (len(found) > _MOST_PIECES)
            figure.add(heading(label), note(_sizes(text, len(found), request)), _boxed(pieces))
        return figure

    return Live(
        draw,
        english=text_box(_("English"), english),
        indonesian=text_box(_("Indonesian"), indonesian),
        model=choice(_("Tokenizer of"), list(encodings)),
    )


def _tokens(count: int) -> str:
    return ngettext(t"{count:,} token", t"{count:,} tokens", count)


def _sizes(text: str, size: int, request: int) -> str:
    count, tokens = len(text.split()), _tokens(size)
    words = ngettext(t"{count:,} word", t"{count:,} words", count)
    return _(t"{words}, {tokens}; {request:,} as a request of one message")


def _label(piece: bytes) -> str:
    """A token may be only some of a character's bytes, which are then shown as such."""
    text = piece.decode(errors="backslashreplace")
    return shorten(text.translate(str.maketrans(" \n\t\r", "·↵→↵")), 40)


def _boxed(pieces: list[str]) -> Flow:
    boxes = [
        Text(piece, mono=True, size=14, data=True, shade=((BLUE, GOLD)[number % 2], 0.3))
        for number, piece in enumerate(pieces)
    ]
    return Flow(boxes, gap=3)
