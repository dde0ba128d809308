"""A table: HTML in a notebook, and laid out in SVG for an image."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.reporting.colours import FAINT, GRID
from memorylab.widgets.blocks import LINE, Text, words_of
from memorylab.widgets.drawing import Drawing
from memorylab.widgets.style import NARROWEST, Fill, as_text, shorten

_PADDING = 3
_BAR = 10
_LEAST_OF_THE_REST = 60
_LONGEST_LINE = 160


@dataclass(frozen=True)
class Column:
    heading: str = ""
    anchor: str = "start"  # or "middle" or "end"
    # A share of the width that the other columns leave. Its texts are cut to one line.
    rest: float = 0


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Text]]

    def html(self) -> str:
        headings = "".join(
            f'<th scope="col" class="{column.anchor}">{as_text(column.heading)}</th>'
            for column in self.columns
        )
        head = f"<thead><tr>{headings}</tr></thead>" if self._has_headings else ""
        rows = "".join(
            f"<tr>{''.join(map(_cell_html, self.columns, row, strict=True))}</tr>"
            for row in self.rows
        )
        return f'<div class="table"><table>{head}<tbody>{rows}</tbody></table></div>'

    @property
    def _has_headings(self) -> bool:
        return any(column.heading for column in self.columns)

    def draw_on(self, page: Drawing, top: float) -> float:
        headings = [Text(column.heading, FAINT) for column in self.columns]
        rows = [headings, *self.rows] if self._has_headings else self.rows
        widths = self._widths(rows)
        for row in rows:
            lefts = [sum(widths[:place]) for place in range(len(widths))]
            bottom = top + LINE
            for column, cell, left, width in zip(self.columns, row, lefts, widths, strict=True):
                x, room = left + _PADDING, width - 2 * _PADDING
                if column.rest and row is not headings:
                    cell = replace(cell, text=shorten(cell.text, cell.letters_in(room)))
                y = cell.write(page, x, top + 1, room, column.anchor)
                for share, fill in cell.bars:
                    page.boxes([(x, y + 3, room * _clamped(share), _BAR)], fill)
                    x += room * _clamped(share)
                bottom = max(bottom, y + (_BAR + 5) * bool(cell.bars))
            bottom += 2
            for cell, left, width in zip(row, lefts, widths, strict=True):
                if cell.shade:
                    box = (left, top, width, bottom - top)
                    page.boxes([box], Fill(cell.shade[0]), opacity=cell.shade[1])
            page.line([(0, bottom), (NARROWEST, bottom)], colour=GRID, width=0.5)
            top = bottom
        return top

    def _widths(self, rows: Sequence[Sequence[Text]]) -> list[float]:
        """As a browser would: room for each column's longest word, then for whole lines."""
        least, most = [], []
        for place, column in enumerate(self.columns):
            cells = [] if column.rest else [row[place] for row in rows]
            words = [cell.width_of(word.strip()) for cell in cells for word in words_of(cell.text)]
            lines = [cell.width_of(cell.text) for cell in cells]
            smallest = _LEAST_OF_THE_REST if column.rest else 0
            least.append(max([smallest, *words]) + 2 * _PADDING)
            most.append(max([smallest, *lines]) + 2 * _PADDING)
        if sum(least) >= NARROWEST:
            return [width * NARROWEST / sum(least) for width in least]
        if sum(most) >= NARROWEST:
            start, claims = least, [b - a for a, b in zip(least, most, strict=True)]
        else:
            rests = [column.rest for column in self.columns]
            start, claims = most, rests if any(rests) else most
        spare = (NARROWEST - sum(start)) / sum(claims)
        return [width + claim * spare for width, claim in zip(start, claims, strict=True)]


def _clamped(share: float) -> float:
    return min(1, max(0, share))


def _cell_html(column: Column, cell: Text) -> str:
    style, kind = cell.shade_css, column.anchor
    if column.rest:
        cell = replace(cell, text=shorten(cell.text, _LONGEST_LINE))
        style, kind = f"{style};width:{column.rest:.0%}", f"{kind} rest"
    bars = "".join(
        f'<span style="width:{_clamped(share):.1%};{fill.css}"></span>' for share, fill in cell.bars
    )
    bars = bars and f'<div class="bars">{bars}</div>'
    return f'<td class="{kind}" style="{style}">{cell.span()}{bars}</td>'
