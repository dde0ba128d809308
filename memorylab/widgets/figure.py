"""A headline above charts, tables and text: as HTML that fits any width, or as one SVG image."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from autograder.reporting.colours import PAPER
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.drawing import Drawing
from memorylab.widgets.style import NARROWEST, as_text

_GAP = 6
_IMAGE_WIDTH = NARROWEST * 5 // 4
# An image cannot read the page's colours, but it is told whether the page is dark.
_DARK_IMAGE = (
    "<style>@media(prefers-color-scheme:dark){svg:root{--jp-layout-color0:#111;"
    "--jp-content-font-color1:#fff;--jp-content-font-color2:#b8b8b8;--jp-border-color2:#424242}}"
    "</style>"
)


class Block(Protocol):
    def html(self) -> str: ...

    def draw_on(self, page: Drawing, top: float) -> float:
        """Gives the y below it."""


@dataclass(frozen=True)
class Folded:
    """What a reader may open. An image leaves it out."""

    label: str
    content: Block

    def html(self) -> str:
        return f"<details><summary>{as_text(self.label)}</summary>{self.content.html()}</details>"

    def draw_on(self, page: Drawing, top: float) -> float:
        return top


class Figure:
    def __init__(self, headline: str, *blocks: Block, problem: str = "") -> None:
        """The headline says in words what the picture shows, and is its text alternative."""
        self.headline, self.blocks, self.problem = headline, list(blocks), problem

    def add(self, *blocks: Block) -> None:
        self.blocks += blocks

    def _all(self, captions: Sequence[str]) -> list[Block]:
        caption = [note(" ".join(captions))] if captions else []
        return [Text(self.headline, bold=True, size=14), *caption, *self.blocks]

    def html(self, captions: Sequence[str] = ()) -> str:
        body = "".join(block.html() for block in self._all(captions))
        return f'<figure aria-label="{as_text(self.headline)}">{body}</figure>'

    def svg(self, captions: Sequence[str] = ()) -> str:
        page = Drawing()
        for block in self._all(captions):
            page.height = block.draw_on(page, page.height) + _GAP
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {NARROWEST} {page.height:g}" '
            f'width="{_IMAGE_WIDTH}" role="img" aria-label="{as_text(self.headline)}" '
            f'style="max-width:100%;height:auto;background:{PAPER};'
            f'font-family:Helvetica,Arial,sans-serif">{_DARK_IMAGE}\n{page.markup()}\n</svg>'
        )
