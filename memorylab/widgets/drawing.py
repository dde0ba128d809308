"""Shapes and labels in SVG. The shapes stretch to the width at hand; the text keeps its size."""

import zlib
from collections.abc import Iterable

from autograder.reporting.colours import INK
from memorylab.widgets.style import NARROWEST, TEXT_SIZE, Fill, as_text

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # x, y, width, height


class Drawing:
    def __init__(self, height: float = 0, width: float = NARROWEST) -> None:
        self.height, self.width = height, width
        self._shapes: list[str] = []
        self._marks: list[str] = []  # placed by their share of the width, and never stretched
        self._textures: dict[Fill, int] = {}

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = TEXT_SIZE,
        colour: str = INK,
        anchor: str = "start",
        bold: bool = False,
        mono: bool = False,
        data: bool = False,  # someone's own words, which are not translated
    ) -> None:
        style = f"fill:{colour};font-size:{max(size, TEXT_SIZE):g}px" + ";font-weight:600" * bold
        style += ";font-family:monospace;white-space:pre" * mono
        place = f'x="{x / self.width:.2%}" y="{y:.1f}"'
        place += "" if anchor == "start" else f' text-anchor="{anchor}"'
        place += ' translate="no"' * data
        self._marks.append(f'<text {place} style="{style}">{as_text(text)}</text>')

    def dot(self, x: float, y: float, *, colour: str = INK, radius: float = 4) -> None:
        place = f'cx="{x / self.width:.2%}" cy="{y:.1f}"'
        self._marks.append(f'<circle {place} r="{radius:g}" style="fill:{colour}"/>')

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
        style = f"fill:none;stroke:{colour};stroke-width:{width:g};vector-effect:non-scaling-stroke"
        style += f";stroke-dasharray:{dashes}" if dashes else ""
        self._shapes.append(f'<polyline points="{path}" style="{style}"/>')

    def include(self, other: Drawing, top: float) -> None:
        self._marks.append(f'<g transform="translate(0 {top:g})">{other.markup()}</g>')

    def markup(self) -> str:
        textures = "".join(
            f'<pattern id="\0{number}" width="6" height="6" patternUnits="userSpaceOnUse">'
            f'<rect width="6" height="6" fill="{fill.colour}"/>{fill.lines}</pattern>'
            for fill, number in self._textures.items()
        )
        shapes = f"<defs>{textures}</defs>" + "\n".join(self._shapes)
        # Ids are shared across the page, and a pattern in a cell that is out of view paints nothing.
        shapes = shapes.replace("\0", f"t{zlib.crc32(shapes.encode()):x}-")
        return (
            f'<svg width="100%" height="{self.height:g}" viewBox="0 0 {self.width:g} {self.height:g}"'
            f' preserveAspectRatio="none" overflow="visible">\n{shapes}\n</svg>\n'
        ) + "\n".join(self._marks)

    def html(self) -> str:
        return f'<svg class="chart" width="100%" height="{self.height:g}">{self.markup()}</svg>'

    def draw_on(self, page: Drawing, top: float) -> float:
        page.include(self, top)
        return top + self.height
