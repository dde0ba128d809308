"""The arena's picture: recall against tokens, above a table of recall by kind of question."""

import math
from collections import Counter

from autograder.language import N_, _, ngettext
from autograder.reporting.colours import BAD, BLUE, FAINT, GRID, INK, ORANGE
from memorylab.arena.contest import Result
from memorylab.arena.entrants import ENTRANTS, LABELS, YOURS
from memorylab.histories import probes
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.drawing import Drawing, Point
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import Fill, shorten
from memorylab.widgets.table import Column, Table

_LEFT, _TOP, _WIDTH, _HEIGHT = 38, 24, 250, 240
_LABEL_ROW = 14
_MOST_KINDS = 6
_KINDS = {
    "single": N_("single"),
    "spanning": N_("spanning"),
    "updated": N_("updated"),
    "date": N_("date"),
    "paraphrase": N_("paraphrase"),
    "follow-up": N_("follow-up"),
    probes.KIND: N_("made for you"),
}

Standings = dict[str, dict[int, Result]]  # by entrant, then by budget


def draw_standings(standings: Standings, budget: int, follow: str) -> Figure:
    results = {name: by_budget[budget] for name, by_budget in standings.items()}
    whose = _("Write your ThreeLayerMemory, then run this cell again to enter it.")
    if YOURS in results:
        whose = _("The heavy line is the memory that you enter. The others are the course's.")
    figure = Figure(_headline(results, budget), note(whose), _chart(standings, budget, follow))
    if ENTRANTS.keys() - results.keys():
        figure.add(note(_("Some strategies are missing, as your class's package leaves them out.")))
    asked = Counter(a.question.kind for a in [*results.values()][-1].answers if a.question.evidence)
    count = asked.total()
    figure.add(
        _totals(results, follow),
        note(_("✗ means that a request broke the budget.")),
        _by_kind(results, list(asked)[:_MOST_KINDS], follow),
        note(_("! means that an old fact was sent without its update.")),
        note(
            ngettext(
                t"{count} question has an answer.", t"{count} questions have an answer.", count
            )
        ),
    )
    return figure


def _headline(results: dict[str, Result], budget: int) -> str:
    fair = {name: result.recall() for name, result in results.items() if not result.over_budget}
    best = max(fair.values(), default=0)
    match [_(LABELS[name]) for name in fair if fair[name] == best]:
        case [leader]:
            return _(t"Best in {budget:,} tokens: {leader}, at {best:.0%} recall")
        case [leader, other]:
            return _(t"Best in {budget:,} tokens: {leader} and {other}, at {best:.0%} recall")
        case leaders:
            count = len(leaders)
            return _(t"Best in {budget:,} tokens: {count} strategies, at {best:.0%} recall")


def _chart(standings: Standings, budget: int, follow: str) -> Drawing:
    bottom = _TOP + _HEIGHT
    chart = Drawing(bottom + 22)
    sizes = [result.tokens for results in standings.values() for result in results.values()]
    low, high = math.log2(min(*sizes, budget)) - 0.2, math.log2(max(*sizes, budget)) + 0.2

    def x(tokens: float) -> float:
        return _LEFT + _WIDTH * (math.log2(tokens) - low) / (high - low)

    chart.text(_LEFT, _TOP - 11, _("recall, against the mean tokens in a request"), colour=FAINT)
    for share in (0, 0.25, 0.5, 0.75, 1):
        y = bottom - _HEIGHT * share
        chart.line([(_LEFT, y), (_LEFT + _WIDTH, y)], colour=GRID)
        chart.text(_LEFT - 6, y + 4, f"{share:.0%}", colour=FAINT, anchor="end")
    for tokens in (round(125 * 2**power) for power in range(-3, 16, 1 + (high - low > 6))):
        if low < math.log2(tokens) < high:
            chart.text(x(tokens), bottom + 16, f"{tokens:,}", colour=FAINT, anchor="middle")
    chart.line([(x(budget), _TOP), (x(budget), bottom)], colour=BAD, dashes="6 4")
    chart.text(x(budget) + 4, bottom - 5, _("budget"), colour=BAD, bold=True)

    ends = {}
    styles = {YOURS: (ORANGE, "", 5.0), follow: (BLUE, "7 3", 2.5)}
    for name in [*(name for name in standings if name not in styles), *styles]:
        results = standings.get(name, {}).values()
        points = [(x(result.tokens), bottom - _HEIGHT * result.recall()) for result in results]
        colour, dashes, thickness = styles.get(name, (FAINT, "1 3", 1))
        chart.line(points, colour=colour, dashes=dashes, width=thickness)
        for point in points:
            chart.dot(*point, colour=colour, radius=4 if name in styles else 2)
        if points:
            ends[name] = points[-1]
    _label_lines(chart, ends, {name: style[0] for name, style in styles.items()})
    return chart


def _label_lines(chart: Drawing, ends: dict[str, Point], colours: dict[str, str]) -> None:
    """The names in a column beside the chart, where no line crosses them, each tied to its end."""
    level, right = 0.0, _LEFT + _WIDTH
    for rank, (name, (x, y)) in enumerate(sorted(ends.items(), key=lambda end: end[1][1])):
        lowest = _TOP + _HEIGHT - _LABEL_ROW * (len(ends) - 1 - rank)
        level = min(max(y, level + _LABEL_ROW), lowest)
        colour, label = colours.get(name, FAINT), shorten(_(LABELS[name]), 20)
        chart.line([(x + 3, y), (right, y), (right + 12, level)], colour=colour, width=0.4)
        chart.text(right + 15, level + 4, label, colour=colour, bold=name in colours)


def _totals(results: dict[str, Result], follow: str) -> Table:
    rows = []
    for name, result in results.items():
        bold, recall = name in (follow, YOURS), result.recall()
        mark, ink = ("✗ ", BAD) if result.over_budget else ("", INK)
        rows.append(
            [
                Text(_(LABELS[name]), bold=bold),
                Text(f"{mark}{result.tokens:,.0f}", ink, bold=bold),
                Text(f"{recall:.0%}", bold=bold),
                Text(bars=[(recall, Fill(ORANGE if name == YOURS else BLUE))]),
            ]
        )
    figures = [Column(_("tokens"), "end"), Column(_("recall"), "end")]
    return Table([Column(_("strategy")), *figures, Column(rest=1)], rows)


def _by_kind(results: dict[str, Result], kinds: list[str], follow: str) -> Table:
    rows = []
    for name, result in results.items():
        bold = name in (follow, YOURS)
        rows.append([Text(_(LABELS[name]), bold=bold)])
        for kind in kinds:
            misled = any(a.misleads for a in result.answers if a.question.kind == kind)
            recall = result.recall(kind)
            shade = BLUE, 0.45 * recall
            rows[-1].append(Text(f"{recall:.0%}{' !' * misled}", bold=bold, shade=shade))
    headings = [_(_KINDS[kind]) if kind in _KINDS else shorten(kind, 12) for kind in kinds]
    return Table([Column(_("recall by kind")), *(Column(h, "middle") for h in headings)], rows)
