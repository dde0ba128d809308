"""The arena: recall against tokens, for every strategy in the course and the learner's own."""

import math
from collections import Counter
from pathlib import Path
from typing import Any

import ipywidgets

from memorylab.arena.contest import Entrant, Result, play
from memorylab.arena.entrants import ENTRANTS, three_layers
from memorylab.arena.history import History
from memorylab.arena.reader import read_conversations
from memorylab.errors import BadInput
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.widgets.canvas import (
    BAD,
    BLUE,
    FAINT,
    GRID,
    INK,
    MARGIN,
    ORANGE,
    WIDTH,
    Canvas,
    Fill,
    shorten,
)
from memorylab.widgets.controls import Live, choice

BUDGETS = (250, 500, 1000)
YOURS = "Yours"
_CHART = (56, 68, 640, 190)
_TABLE_TOP, _ROW, _FIRST_KIND, _MOST_KINDS = 312, 20, 300, 6
_MARKS = "✗: a request broke the budget. !: an old fact was sent without its update."

Standings = dict[str, dict[int, Result]]  # by entrant, then by budget


class Arena(Live):
    """A history is played when it is first chosen. After that a redraw only draws."""

    def __init__(
        self, memory_class: Any, histories: list[History], budgets: tuple[int, ...]
    ) -> None:
        self._yours, self._budgets = three_layers(memory_class), budgets
        self._histories = {history.user_id: history for history in histories}
        self._played: dict[str, tuple[Standings, str]] = {}
        self._progress = ipywidgets.IntProgress(max=len(ENTRANTS), description="Playing")
        budget = choice("Budget", list(budgets))
        budget.index = len(budgets) // 2
        follow = choice("Follow", list(reversed(ENTRANTS)))
        who = {
            "who": choice("Customer", list(self._histories))
            if histories[1:]
            else histories[0].user_id
        }
        super().__init__(self._draw_history, **who, budget=budget, follow=follow)
        self.children = (self.children[0], self._progress, self.picture)

    def standings(self, who: str) -> tuple[Standings, str]:
        """Every result on one history, and a caption on how the learner's memory got on."""
        if who not in self._played:
            self._progress.layout.display = None
            try:
                self._played[who] = self._play_all(self._histories[who])
            finally:
                self._progress.layout.display = "none"
        return self._played[who]

    def _play_all(self, history: History) -> tuple[Standings, str]:
        def results(entrant: Entrant) -> dict[int, Result]:
            return {budget: play(history, entrant, budget) for budget in self._budgets}

        standings = {}
        for self._progress.value, (name, entrant) in enumerate(ENTRANTS.items()):
            standings[name] = results(entrant)
        try:
            return standings | {YOURS: results(self._yours)}, "Yours is the heavy line."
        except NotImplementedError:
            return standings, "Write your ThreeLayerMemory, then run this cell again to enter it."
        except Exception as error:
            return standings, f"Yours dropped out with {type(error).__name__}: {error}"

    def _draw_history(self, who: str, budget: int, follow: str) -> str:
        standings, caption = self.standings(who)
        results = {name: by_budget[budget] for name, by_budget in standings.items()}
        fair = {name: result.recall() for name, result in results.items() if not result.over_budget}
        leaders = [name for name in fair if fair[name] == max(fair.values())]
        leader = leaders[0] if len(leaders) == 1 else f"{len(leaders)} strategies"
        headline = f"Best in {budget:,} tokens: {leader}, at {max(fair.values()):.0%} recall"
        canvas = Canvas(headline, caption)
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

    styles = {YOURS: (ORANGE, "", 5.0), follow: (BLUE, "7 3", 2.5)}
    for name in [*(name for name in standings if name not in styles), *styles]:
        points = [
            (x(r.tokens), top + height * (1 - r.recall())) for r in standings.get(name, {}).values()
        ]
        colour, dashes, thickness = styles.get(name, (FAINT, "1 3", 1))
        canvas.line(points, colour=colour, dashes=dashes, width=thickness)
        for point in points:
            canvas.dot(*point, colour=colour, radius=4 if name in styles else 2)
        if name == follow:
            end_x, end_y = points[-1]
            canvas.text(
                end_x,
                end_y + 18,
                name,
                colour=BLUE,
                bold=True,
                anchor="end" if end_x > 600 else "start",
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


def arena(
    memory_class: Any, conversations: str | Path | None = None, budgets: tuple[int, ...] = BUDGETS
) -> Arena:
    """Enter this memory, on the shop's returning customers or on a file of your own."""
    if conversations is None:
        return Arena(memory_class, list(map(returning_customer, CUSTOMERS)), budgets)
    histories = [
        h for h in read_conversations(conversations) if any(q.evidence for q in h.questions)
    ]
    if not histories:
        raise BadInput(
            f"{Path(conversations).name} says too little to ask about. Add your own questions."
        )
    return Arena(memory_class, histories, budgets)
