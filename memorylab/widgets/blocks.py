"""Text and legends. Each is HTML in a notebook, and lays itself out in SVG for an image."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

from autograder.reporting.colours import FAINT, INK
from memorylab.widgets.drawing import Drawing
from memorylab.widgets.style import NARROWEST, TEXT_SIZE, Fill, Stroke, as_text

LINE = 17
KEY_WIDTH = 24
_SHORT = 8  # in a shorter text, one capital is enough to make the mean too small


@dataclass(frozen=True)
class Text:
    """A paragraph, an entry of a legend or a cell of a table."""

    text: str = ""
    colour: str = INK
    bold: bool = False
    mono: bool = False
    size: int = TEXT_SIZE
    data: bool = False  # a name, code or someone's own words, which are not translated
    key: Fill | Stroke | None = None  # a sample before the text
    shade: tuple[str, float] | None = None  # a colour behind it, and its opacity
    bars: Sequence[tuple[float, Fill]] = ()  # below it, each as a share of the width

    @property
    def indent(self) -> float:
        return KEY_WIDTH if self.key else 0

    @property
    def letter(self) -> float:
        """A generous mean width, since an image cannot measure the reader's font."""
        return self.size * (0.61 if self.mono else 0.57 if self.bold else 0.52)

    def width_of(self, text: str) -> float:
        wide: float = (
            0 if text.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in text)
        )
        wide += 0.7 * (0 < len(text) < _SHORT and not self.mono)
        return self.indent + self.letter * (len(text) + wide)

    def letters_in(self, width: float) -> int:
        return max(1, int((width - self.indent) / self.letter + 0.01))

    def span(self) -> str:
        style = f"color:{self.colour};" * (self.colour != INK) + "font-weight:600;" * self.bold
        style += "font-family:monospace;" * self.mono
        style += f"font-size:{self.size}px" * (self.size != TEXT_SIZE)
        attributes = f' style="{style}"' * bool(style) + ' translate="no"' * self.data
        return f"{_key_html(self.key)}<span{attributes}>{as_text(self.text)}</span>"

    @property
    def shade_css(self) -> str:
        if not self.shade:
            return ""
        return "background:color-mix(in srgb,{} {:.0%},transparent)".format(*self.shade)

    def html(self) -> str:
        return f"<p>{self.span()}</p>"

    def write(
        self, page: Drawing, x: float, top: float, width: float, anchor: str = "start"
    ) -> float:
        """Write it in lines of at most `width`. Gives the y below them."""
        if isinstance(self.key, Fill):
            page.boxes([(x, top + 2, 18, 13)], self.key)
        elif self.key:
            ends = [(x, top + 9), (x + 20, top + 9)]
            page.line(ends, colour=self.key.colour, dashes=self.key.dashes, width=2.5)
        x += {"start": self.indent, "middle": width / 2, "end": width}[anchor]
        for paragraph in self.text.splitlines():
            for line in _wrapped(paragraph, self.letters_in(width)):
                top += LINE + self.size - TEXT_SIZE
                page.text(
                    x, top - 4, line,
                    size=self.size, colour=self.colour, anchor=anchor, bold=self.bold, mono=self.mono,
                )  # fmt: skip
        return top

    def draw_on(self, page: Drawing, top: float) -> float:
        return self.write(page, 0, top, NARROWEST)


def words_of(text: str) -> list[str]:
    """Split where a browser may start a new line."""
    return re.split("(?<=[ \N{ZERO WIDTH SPACE}])", text)


def _wrapped(paragraph: str, letters: int) -> list[str]:
    lines = [""]
    for word in words_of(paragraph):
        word = word.removesuffix("\N{ZERO WIDTH SPACE}")
        for piece in map("".join, batched(word, letters, strict=False)):
            if len((lines[-1] + piece).rstrip()) > letters:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def note(text: str) -> Text:
    return Text(text, FAINT)


def heading(text: str) -> Text:
    return Text(text, bold=True, size=13)


def _key_html(key: Fill | Stroke | None) -> str:
    if isinstance(key, Stroke):
        line = f'<path d="M0 6h28" stroke="{key.colour}" stroke-width="2.5" stroke-dasharray="{key.dashes}"/>'
        return f'<svg class="key" aria-hidden="true" style="width:28px">{line}</svg>'
    return f'<span class="key" style="{key.css}"></span>' if key else ""


@dataclass(frozen=True)
class Flow:
    """Short texts side by side, which go on to the next line when there is no room."""

    items: Sequence[Text]
    gap: int = 14

    def html(self) -> str:
        items = "".join(
            f'<li style="{item.shade_css}{";padding:2px 3px" * bool(item.shade)}">{item.span()}</li>'
            for item in self.items
        )
        return f'<ul style="gap:3px {self.gap}px">{items}</ul>'

    def draw_on(self, page: Drawing, top: float) -> float:
        x, bottom = 0.0, top
        for item in self.items:
            padding = 3 if item.shade else 0
            width = min(item.width_of(item.text), NARROWEST - 2 * padding)
            if x + width + 2 * padding > NARROWEST:
                x, top = 0, bottom + 3
            below = item.write(page, x + padding, top + padding, width) + padding
            if item.shade:
                box = (x, top, width + 2 * padding, below - top)
                page.boxes([box], Fill(item.shade[0]), opacity=item.shade[1])
            x, bottom = x + width + 2 * padding + self.gap, max(bottom, below)
        return bottom


def legend(*entries: tuple[str, Fill | Stroke]) -> Flow:
    return Flow([Text(label, key=key) for label, key in entries])
