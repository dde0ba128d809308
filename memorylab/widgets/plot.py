"""Axes on a canvas, with the marks that the lessons' charts share."""

import math
from collections.abc import Callable, Mapping, Sequence

from autograder.reporting.colours import BAD, FAINT, GRID
from memorylab.widgets.canvas import SERIES, Box, Canvas, Fill


def ticks(top: float, count: int = 4) -> list[float]:
    """Round values from 0 to `top`, about `count` of them."""
    magnitude = 10 ** math.floor(math.log10(top / count))
    step = next(m * magnitude for m in (1, 2, 5, 10) if m * magnitude * (count + 1) >= top)
    return [step * n for n in range(math.floor(top / step + 1e-9) + 1)]


class Plot:
    """Turns 1 to `turns` across, and 0 to `top` up."""

    def __init__(
        self,
        canvas: Canvas,
        box: Box,
        turns: int,
        top: float,
        title: str,
        label: Callable[[float], str] = "{:,g}".format,
        across: str = "turn",
    ) -> None:
        self.canvas, self.box = canvas, box
        self.turns, self.top = max(turns, 1), (top or 1) * 1.14
        left, upper, width, height = box
        canvas.text(left, upper - 7, title, colour=FAINT)
        for value in ticks(self.top):
            canvas.line([(left, self.y(value)), (left + width, self.y(value))], colour=GRID)
            canvas.text(
                left - 6, self.y(value) + 4, label(value), size=11, colour=FAINT, anchor="end"
            )
        below = upper + height + 15
        for turn in sorted({1, *(int(t) for t in ticks(self.turns, 5) if t >= 1)}):
            canvas.text(self.x(turn), below, str(turn), size=11, colour=FAINT, anchor="middle")
        canvas.text(left - 6, below, across, size=11, colour=FAINT, anchor="end")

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
            self.canvas.boxes(bars, fill)

    def curve(self, values: Sequence[float], series: int = 0) -> None:
        colour, dashes = SERIES[series]
        points = [(self.x(turn), self.y(value)) for turn, value in enumerate(values, 1)]
        self.canvas.line(points, colour=colour, dashes=dashes, width=2.5)

    def limit(self, value: float, label: str) -> None:
        left, _, width, _ = self.box
        y = self.y(value)
        self.canvas.line([(left, y), (left + width, y)], colour=BAD, dashes="6 4", width=1.5)
        self.canvas.text(left + 4, y - 5, label, colour=BAD, bold=True)
