"""Intervals as pictures: of one recall, of a ranking's signals, and of a tuned ranking."""

from collections.abc import Mapping
from typing import Any

from autograder.language import _
from autograder.reporting.colours import BLUE, FAINT, GRID
from memorylab.histories.examples import Examples
from memorylab.layers.ranking import WEIGHTS
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Flow, Text, note
from memorylab.widgets.controls import Live, slider, tick_box
from memorylab.widgets.drawing import Drawing
from memorylab.widgets.figure import Figure
from memorylab.widgets.picture import Picture
from memorylab.widgets.style import NARROWEST

Interval = tuple[float, float, float]  # the value, then its low and high ends
_ROW, _EDGE = 42, 20


def interval_width(recall_interval: Any) -> Live:
    """The same recall, measured on more and more questions."""

    def draw(percent: int) -> Figure:
        rows = {}
        for count in (20, 80, 320, 1280):
            hits = count * percent // 100
            scores = [1.0] * hits + [0.0] * (count - hits)
            rows[_(t"{count:,} questions")] = _run(recall_interval, "recall_interval", scores)
        return Figure(_(t"A recall of {percent}%, with its 95% interval"), _chart(rows))

    return Live(draw, percent=slider(_("Recall"), 80, 0, 100, 5))


def workbench(examples: Examples, recall_interval: Any, paired_gain: Any) -> Live:
    """Each signal that is switched on gets the course's weight for it."""
    alone = {"meaning": WEIGHTS["meaning"]}
    before = examples.recalls(alone)

    def draw(**is_on: bool) -> Figure:
        weights = alone | {name: WEIGHTS[name] for name, on in is_on.items() if on}
        after = examples.recalls(weights)
        recalls = {
            label: _run(recall_interval, "recall_interval", scores)
            for label, scores in [(_("Meaning alone"), before), (_("Your signals"), after)]
        }
        gain = _run(paired_gain, "paired_gain", before, after)
        better = sum(new > old for old, new in zip(before, after, strict=True))
        worse, count = sum(new < old for old, new in zip(before, after, strict=True)), len(after)
        return Figure(
            _verdict(gain) if len(weights) > 1 else _("Switch on a signal to compare"),
            _chart(recalls),
            _chart({_("Gain"): gain}, is_gain=True),
            note(_(t"Questions: {count}. Better: {better}. Worse: {worse}.")),
            _listed(weights),
        )

    boxes = {name: tick_box(name) for name in examples.names if name not in alone}
    for box in boxes.values():
        box.layout.padding = "0 16px 0 0"  # or a label seems to belong to the next box
    return Live(draw, **boxes)


def both_halves(
    tune: Any, tuning: Examples, test: Examples, start: dict[str, float], paired_gain: Any
) -> Picture:
    """What tuning gains on the questions that it saw, and on those that it did not."""

    def attempt(answer: Any) -> dict[str, float]:
        weights = answer(tuning, dict(start))
        return {name: float(weights[name]) for name in start}

    def draw() -> Figure:
        weights = yours_or_ours(tune, attempt, "tune")
        seen, unseen = (
            _run(paired_gain, "paired_gain", half.recalls(start), half.recalls(weights))
            for half in (tuning, test)
        )
        before, after = test.recall(start), test.recall(weights)
        gains = {_("Gain on the tuning half"): seen, _("Gain on the test half"): unseen}
        return Figure(
            _(t"On the test half, recall goes from {before:.0%} to {after:.0%}"),
            _chart(gains, is_gain=True),
            Text(_verdict(unseen)),
            _listed(weights),
        )

    return Picture(draw)


def _run(answer: Any, name: str, *lists: list[float]) -> Interval:
    def attempt(function: Any) -> Interval:
        value, low, high = map(float, function(*map(list, lists)))
        return value, low, high

    return yours_or_ours(answer, attempt, name)


def _verdict(gain: Interval) -> str:
    if gain[1] > 0:
        return _("Better: the whole interval of the gain is above 0")
    if gain[2] < 0:
        return _("Worse: the whole interval of the gain is below 0")
    return _("Not clear: the interval of the gain contains 0")


def _listed(weights: Mapping[str, float]) -> Flow:
    used = [Text(f"{name} × {w:.3g}", data=True) for name, w in weights.items() if w]
    return Flow([note(_("Weights:")), *used])


def _chart(rows: Mapping[str, Interval], *, is_gain: bool = False) -> Drawing:
    """A dot for each value, on a line that spans its interval."""
    least, sign = (-0.5, "+") if is_gain else (0.0, "")
    height = _ROW * len(rows)
    chart = Drawing(height + 22)

    def x(value: float) -> float:
        return _EDGE + (NARROWEST - 2 * _EDGE) * min(1, max(0, (value - least) / (1 - least)))

    marks = [quarter / 4 for quarter in range(int(4 * least), 5)]
    for mark in marks:
        label = f"{mark:{sign}.0%}" if mark else "0"
        chart.text(x(mark), height + 14, label, colour=FAINT, anchor="middle")
    for row, (label, interval) in enumerate(rows.items()):
        y = _ROW * row + 29
        value, low, high = (f"{number:{sign}.0%}" for number in interval)
        chart.text(0, y - 15, label, bold=True)
        chart.text(NARROWEST, y - 15, _(t"{value}, between {low} and {high}"), anchor="end")
        for mark in marks:
            chart.line([(x(mark), y - 7), (x(mark), y + 7)], colour=GRID)
        chart.line([(x(least), y), (x(1), y)], colour=GRID)
        if is_gain:
            chart.line([(x(0), y - 10), (x(0), y + 10)], width=2)
        chart.line([(x(interval[1]), y), (x(interval[2]), y)], colour=BLUE, width=6)
        chart.dot(x(interval[0]), y, radius=5)
    return chart
