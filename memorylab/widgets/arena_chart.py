"""The arena's picture: recall against tokens, above a table of recall by kind of question."""

import math
from collections import Counter

from autograder.reporting.colours import BAD, BLUE, FAINT, GRID, INK, ORANGE
from memorylab.arena.contest import Result
from memorylab.widgets.canvas import MARGIN, WIDTH, Canvas, Fill, Point, shorten

YOURS = "Yours"
_CHART = (56, 74, 505, 240)
_LABEL_ROW = 13
_TABLE_TOP, _ROW, _FIRST_KIND, _MOST_KINDS = 364, 20, 300, 6
_MARKS = "✗: a request broke the budget. !: an old fact was sent without its update."

Standings = dict[str, dict[int, Result]]  # by entrant, then by budget


def draw_standings(standings: Standings, caption: str, budget: int, follow: str) -> str:
    results = {name: by_budget[budget] for name, by_budget in standings.items()}
    fair = {name: result.recall() for name, result in results.items() if not result.over_budget}
    best = max(fair.values(), default=0)
    leaders = [name for name in fair if fair[name] == best]
    leader = " and ".join(leaders) if 0 < len(leaders) < 3 else f"{len(leaders)} strategies"
    canvas = Canvas(f"Best in {budget:,} tokens: {leader}, at {best:.0%} recall", caption)
    _draw_chart(canvas, standings, budget, follow)
    return canvas.svg(_draw_table(canvas, results, follow))


def _draw_chart(canvas: Canvas, standings: Standings, budget: int, follow: str) -> None:
    left, top, width, height = _CHART
    sizes = [result.tokens for results in standings.values() for result in results.values()]
    low, high = math.log2(min(*sizes, budget)) - 0.2, math.log2(max(*sizes, budget)) + 0.2

    def x(tokens: float) -> float:
        return left + width * (math.log2(tokens) - low) / (high - low)

    canvas.text(left, top - 9, "recall, against the mean tokens in a request", colour=FAINT)
    for share in (0, 0.25, 0.5, 0.75, 1):
        y = top + height * (1 - share)
        canvas.line([(left, y), (left + width, y)], colour=GRID)
        canvas.text(left - 6, y + 4, f"{share:.0%}", size=11, colour=FAINT, anchor="end")
    for tokens in (round(125 * 2**power) for power in range(-3, 16)):
        if low < math.log2(tokens) < high:
            canvas.text(
                x(tokens), top + height + 15, f"{tokens:,}", size=11, colour=FAINT, anchor="middle"
            )
    canvas.line([(x(budget), top), (x(budget), top + height)], colour=BAD, dashes="6 4")
    canvas.text(x(budget) + 4, top + height - 5, "budget", colour=BAD, bold=True)

    ends = {}
    styles = {YOURS: (ORANGE, "", 5.0), follow: (BLUE, "7 3", 2.5)}
    for name in [*(name for name in standings if name not in styles), *styles]:
        points = [
            (x(r.tokens), top + height * (1 - r.recall())) for r in standings.get(name, {}).values()
        ]
        colour, dashes, thickness = styles.get(name, (FAINT, "1 3", 1))
        canvas.line(points, colour=colour, dashes=dashes, width=thickness)
        for point in points:
            canvas.dot(*point, colour=colour, radius=4 if name in styles else 2)
        if points:
            ends[name] = points[-1]
    _label_lines(canvas, ends, {name: colour for name, (colour, *_) in styles.items()})


def _label_lines(canvas: Canvas, ends: dict[str, Point], colours: dict[str, str]) -> None:
    """The names in a column beside the chart, where no line crosses them, each tied to its end."""
    left, top, width, height = _CHART
    level = 0.0
    for rank, (name, (x, y)) in enumerate(sorted(ends.items(), key=lambda end: end[1][1])):
        lowest = top + height - _LABEL_ROW * (len(ends) - 1 - rank)
        level = min(max(y, level + _LABEL_ROW), lowest)
        colour = colours.get(name, FAINT)
        tie = [(x + 5, y), (left + width, y), (left + width + 20, level)]
        canvas.line(tie, colour=colour, width=0.4)
        canvas.text(
            left + width + 24, level + 4, name, size=11, colour=colour, bold=name in colours
        )


def _draw_table(canvas: Canvas, results: dict[str, Result], follow: str) -> float:
    asked = Counter(a.question.kind for a in results[follow].answers if a.question.evidence)
    kinds = dict(zip(list(asked)[:_MOST_KINDS], range(_FIRST_KIND + 40, WIDTH, 66), strict=False))
    for heading, x in {"tokens": 190, "recall": 290, **kinds}.items():
        canvas.text(
            x,
            _TABLE_TOP,
            shorten(heading, 12),
            size=11,
            colour=FAINT,
            anchor="end" if x < _FIRST_KIND else "middle",
        )
    y = _TABLE_TOP
    for name, result in results.items():
        y += _ROW
        bold = name in (follow, YOURS)
        mark, ink = ("✗ ", BAD) if result.over_budget else ("", INK)
        canvas.text(MARGIN, y, name, bold=bold)
        canvas.text(190, y, f"{mark}{result.tokens:,.0f}", colour=ink, anchor="end", bold=bold)
        canvas.boxes(
            [(200, y - 11, 52 * result.recall(), 13)], Fill(ORANGE if name == YOURS else BLUE)
        )
        canvas.text(290, y, f"{result.recall():.0%}", anchor="end", bold=bold)
        for kind, x in kinds.items():
            misled = any(a.misleads for a in result.answers if a.question.kind == kind)
            canvas.boxes(
                [(x - 31, y - 13, 62, _ROW - 2)], Fill(BLUE), opacity=0.45 * result.recall(kind)
            )
            canvas.text(
                x, y, f"{result.recall(kind):.0%}{' !' * misled}", anchor="middle", bold=bold
            )
    note = f"{asked.total()} questions with an answer. {_MARKS}"
    canvas.text(MARGIN, y + 22, note, size=11, colour=FAINT)
    return y + 32
