"""The one visual language: SVG that follows Jupyter's theme and never relies on colour alone."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from autograder.reporting.colours import (
    BLUE,
    FAINT,
    GOLD,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PAPER,
    PURPLE,
)

WIDTH = 720
MARGIN = 12


@dataclass(frozen=True)
class Fill:
    colour: str
    texture: str = ""  # a path, repeated on a 6 by 6 tile


PARTS = {
    "instructions": Fill(GREY, "M0 3h6"),
    "summary": Fill(PURPLE, "M2.2 3h1.6M3 2.2v1.6"),
    "recalled": Fill(GREEN, "M0 0l6 6M6 0l-6 6"),
    "history": Fill(BLUE),
    "tool use": Fill(ORANGE, "M0 6l6-6"),
    "question": Fill(GOLD, "M3 0v6"),
}
# For lines that are compared: each has its own colour and its own dashes.
SERIES = [
    (BLUE, ""),
    (ORANGE, "7 3"),
    (GREEN, "2 3"),
    (PURPLE, "9 3 2 3"),
    (GREY, "4 4"),
    (GOLD, "12 4"),
]

# A lesson holds a still of each picture in the text cell below it, for static views.
HIDE_STILL = (
    "<style>.jp-Cell:has(.memorylab-live, .memorylab-picture) + .jp-Cell"
    " p:has(> img[alt^='Still']){display:none}</style>"
)

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # x, y, width, height


def shorten(text: str, characters: int) -> str:
    """A text on one line, cut to fit."""
    line = " ".join(text[: characters * 4].split())
    return line if len(line) <= characters else line[: characters - 1] + "…"


def _as_text(text: str) -> str:
    return escape(re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text))


class Canvas:
    def __init__(self, headline: str, caption: str = "") -> None:
        """The headline says in words what the picture shows, and is its text alternative."""
        self._headline = headline
        self._shapes: list[str] = []
        self._textures: dict[Fill, int] = {}
        self.text(MARGIN, 22, headline, size=15, bold=True)
        if caption:
            self.text(MARGIN, 40, shorten(caption, 112), size=12, colour=FAINT)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = 12,
        colour: str = INK,
        anchor: str = "start",
        bold: bool = False,
        mono: bool = False,
    ) -> None:
        style = f"fill:{colour};font-size:{size:g}px" + (";font-weight:600" if bold else "")
        style += ";font-family:monospace;white-space:pre" if mono else ""
        place = f'x="{x:.1f}" y="{y:.1f}"' + (
            "" if anchor == "start" else f' text-anchor="{anchor}"'
        )
        self._shapes.append(f'<text {place} style="{style}">{_as_text(text)}</text>')

    def boxes(self, boxes: Iterable[Box], fill: Fill, *, opacity: float = 1) -> None:
        """Many rectangles as one shape, which keeps a 200-turn chart quick."""
        path = "".join(
            f"M{x:.1f} {y:.1f}h{w:.1f}v{h:.1f}h{-w:.1f}z" for x, y, w, h in boxes if w and h
        )
        paint = fill.colour
        if fill.texture:
            paint = f"url(#\0{self._textures.setdefault(fill, len(self._textures))})"
        self._shapes.append(f'<path d="{path}" style="fill:{paint};opacity:{opacity:g}"/>')

    def outline(self, box: Box, *, colour: str = INK, dashes: str = "", width: float = 1.5) -> None:
        x, y, w, h = box
        corners = [(x, y), (x + w, y), (x + w, y + h), (x, y + h), (x, y)]
        self.line(corners, colour=colour, dashes=dashes, width=width)

    def line(
        self, points: Iterable[Point], *, colour: str = INK, dashes: str = "", width: float = 1
    ) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        style = f"fill:none;stroke:{colour};stroke-width:{width:g}"
        style += f";stroke-dasharray:{dashes}" if dashes else ""
        self._shapes.append(f'<polyline points="{path}" style="{style}"/>')

    def dot(self, x: float, y: float, *, colour: str = INK, radius: float = 4) -> None:
        self._shapes.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:g}" style="fill:{colour}"/>'
        )

    def legend(self, y: float, fills: dict[str, Fill], x: float = MARGIN) -> None:
        for label, fill in fills.items():
            self.boxes([(x, y - 11, 18, 13)], fill)
            self.text(x + 23, y, label)
            x += 42 + 6.6 * len(label)

    def svg(self, height: float) -> str:
        textures = "".join(
            f'<pattern id="\0{number}" width="6" height="6" patternUnits="userSpaceOnUse">'
            f'<rect width="6" height="6" fill="{fill.colour}"/>'
            f'<path d="{fill.texture}" style="stroke:{PAPER};stroke-width:1;opacity:.75"/></pattern>'
            for fill, number in self._textures.items()
        )
        body = f"<defs>{textures}</defs>" + "\n".join(self._shapes)
        # Ids are shared across the page, and a pattern in a cell that is out of view paints nothing.
        body = body.replace("\0", f"t{zlib.crc32(body.encode()):x}-")
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:g}" '
            f'width="{WIDTH}" role="img" aria-label="{_as_text(self._headline)}" '
            f'style="max-width:100%;height:auto;background:{PAPER};'
            f'font-family:system-ui,sans-serif">\n{body}\n</svg>'
        )


@dataclass(frozen=True)
class Picture:
    """An SVG as a cell's result, with nothing to move."""

    svg: str

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        html = f'<div class="memorylab-picture mathjax_ignore">{self.svg}</div>{HIDE_STILL}'
        return {"text/html": html, "image/svg+xml": self.svg, "text/plain": "A picture"}
