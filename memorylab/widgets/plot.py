"""A chart with axes, and the marks that the lessons' charts share."""

import math
from collections.abc import Callable, Mapping, Sequence

from autograder.language import _
from autograder.reporting.colours import BAD, FAINT, GRID
from memorylab.widgets.drawing import Box, Drawing
from memorylab.widgets.style import NARROWEST, SERIES, Fill

_UPPER, _BELOW = 22, 20


def ticks(top: float, count: int = 4) -> list[float]:
    """Round values from 0 to `top`, about `count` of them."""
    magnitude = 10 ** math.floor(math.log10(top / count))
    step = next(m * magnitude for m in (1, 2, 5, 10) if m * magnitude * (count + 1) >= top)
    return [step * n for n in range(math.floor(top / step + 1e-9) + 1)]


def plain(value: float) -> str:
    return f"{value:,.9f}".rstrip("0").rstrip(".")


class Plot(Drawing):
    """Turns 1 to `turns` across, and 0 to `top` up."""

    def __init__(
        self,
        turns: int,
        top: float,
        title: str,
        label: Callable[[float], str] = plain,
        height: float = 150,
        across: str = "",
    ) -> None:
        super().__init__(_UPPER + height + _BELOW)
        self.turns, self.top = max(turns, 1), (top or 1) * 1.14
        labels = {value: label(value) for value in ticks(self.top)}
        left = max(46, 8 + 7 * max(map(len, labels.values())))
        self.box = left, _UPPER, NARROWEST - left - 10, height
        self.text(left, _UPPER - 9, title, colour=FAINT)
        for value, text in labels.items():
            self.level(value, colour=GRID, dashes="", width=1)
            self.text(left - 6, self.y(value) + 4, text, colour=FAINT, anchor="end")
        below = _UPPER + height + 16
        for turn in sorted({1, *(int(t) for t in ticks(self.turns, 5) if t >= 1)}):
            self.text(self.x(turn), below, str(turn), colour=FAINT, anchor="middle")
        self.text(left - 6, below, across or _("turn"), colour=FAINT, anchor="end")

    def x(self, turn: float) -> float:
        return self.box[0] + self.box[2] * (turn - 0.5) / self.turns

    def y(self, value: float) -> float:
        return self.box[1] + self.box[3] * (1 - value / self.top)

    def bar(self, turn: int, low: float, high: float) -> Box:
        width = self.box[2] / self.turns * (0.78 if self.turns <= 60 else 1)
        return self.x(turn) - width / 2, self.y(high), width, self.y(low) - self.y(high)

    def stacks(self, values: Sequence[Mapping[str, float]], fills: Mapping[str, Fill]) -> None:
        """One bar a turn, stacked in the order of `fills`."""
        heights = [0.0] * len(values)
        for part, fill in fills.items():
            bars = []
            for index, stack in enumerate(values):
                if size := stack.get(part):
                    bars.append(self.bar(index + 1, heights[index], heights[index] + size))
                    heights[index] += size
            self.boxes(bars, fill)

    def curve(self, values: Sequence[float], series: int = 0) -> None:
        points = [(self.x(turn), self.y(value)) for turn, value in enumerate(values, 1)]
        self.line(points, colour=SERIES[series].colour, dashes=SERIES[series].dashes, width=2.5)

    def level(self, value: float, *, colour: str, dashes: str = "6 4", width: float = 1.5) -> None:
        left, y = self.box[0], self.y(value)
        self.line([(left, y), (left + self.box[2], y)], colour=colour, dashes=dashes, width=width)

    def limit(self, limit: float, label: str = "") -> None:
        self.level(limit, colour=BAD)
        label = label or _(t"limit {limit:,}")
        self.text(self.box[0] + 4, self.y(limit) - 5, label, colour=BAD, bold=True)
