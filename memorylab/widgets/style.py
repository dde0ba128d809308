"""The one visual language. It follows Jupyter's theme, and never relies on colour alone."""

import re
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from autograder.language import N_
from autograder.reporting.colours import BLUE, GOLD, GREEN, GREY, ORANGE, PURPLE

# What a cell has in a window of 900 pixels, beside the file browser. Text is never scaled below
# its size at this width.
NARROWEST = 420
TEXT_SIZE = 12


@dataclass(frozen=True)
class Fill:
    colour: str
    texture: str = ""  # a path, repeated on a 6 by 6 tile

    @property
    def lines(self) -> str:
        return f'<path d="{self.texture}" stroke="#fff" opacity=".7"/>'

    @property
    def css(self) -> str:
        tile = f'<svg xmlns="http://www.w3.org/2000/svg" width="6" height="6">{self.lines}</svg>'
        image = f" url(data:image/svg+xml,{quote(tile)})" if self.texture else ""
        return f"background:{self.colour}{image}"


@dataclass(frozen=True)
class Stroke:
    colour: str
    dashes: str = ""


HATCHED = Fill(ORANGE, "M0 6l6-6")
PARTS = {
    "instructions": Fill(GREY, "M0 3h6"),
    "summary": Fill(PURPLE, "M2.2 3h1.6M3 2.2v1.6"),
    "recalled": Fill(GREEN, "M0 0l6 6M6 0l-6 6"),
    "history": Fill(BLUE),
    "tools": HATCHED,
    "question": Fill(GOLD, "M3 0v6"),
}
PART_LABELS = {
    "instructions": N_("instructions"),
    "summary": N_("summary"),
    "recalled": N_("recalled"),
    "history": N_("history"),
    "tools": N_("tool use"),
    "question": N_("question"),
}
# For lines that are compared: each has its own colour and its own dashes.
SERIES = [
    Stroke(BLUE),
    Stroke(ORANGE, "7 3"),
    Stroke(GREEN, "2 3"),
    Stroke(PURPLE, "9 3 2 3"),
    Stroke(GREY, "4 4"),
    Stroke(GOLD, "12 4"),
]


def shorten(text: str, characters: int) -> str:
    """A text on one line, cut to fit."""
    line = " ".join(text[: characters * 4].split())
    return line if len(line) <= characters else line[: characters - 1] + "…"


def as_text(text: str) -> str:
    """Safe in both HTML and XML."""
    return escape(re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text))
