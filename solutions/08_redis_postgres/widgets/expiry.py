"""A customer's messages over time, and how long each way of expiring keeps the conversation."""

from collections.abc import Sequence

from autograder.language import _
from autograder.reporting.colours import BAD, BLUE, FAINT, GOOD, GRID
from memorylab.widgets.blocks import note
from memorylab.widgets.controls import Live, slider
from memorylab.widgets.drawing import Drawing
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import NARROWEST, Fill

MESSAGE_MINUTES = (0, 10, 25, 45, 65, 120)
_LAST_MINUTE = 270
_EDGE, _LANE = 12, 60


def lifetimes(minutes: Sequence[int], ttl: float, sliding: bool) -> list[tuple[float, float]]:
    """When each conversation begins and expires. A message that finds none begins a new one."""
    lives: list[tuple[float, float]] = []
    for minute in minutes:
        if not lives or minute >= lives[-1][1]:
            lives.append((minute, minute + ttl))
        elif sliding:
            lives[-1] = lives[-1][0], minute + ttl
    return lives


def draw_expiry(ttl: int) -> Figure:
    lanes = [
        (_("No TTL"), lifetimes(MESSAGE_MINUTES, float("inf"), sliding=False)),
        (_("Set once"), lifetimes(MESSAGE_MINUTES, ttl, sliding=False)),
        (_("Renewed each turn"), lifetimes(MESSAGE_MINUTES, ttl, sliding=True)),
    ]
    bottom = _LANE * len(lanes)
    chart = Drawing(bottom + 30)

    def x(minute: float) -> float:
        return _EDGE + (NARROWEST - 2 * _EDGE) * min(minute, _LAST_MINUTE) / _LAST_MINUTE

    for minute in range(0, _LAST_MINUTE + 1, 30):
        chart.line([(x(minute), 20), (x(minute), bottom - 4)], colour=GRID)
        chart.text(x(minute), bottom + 10, str(minute), colour=FAINT, anchor="middle")
    chart.text(NARROWEST / 2, bottom + 26, _("minutes"), colour=FAINT, anchor="middle")
    for lane, (title, lives) in enumerate(lanes):
        y, end = 35 + lane * _LANE, lives[-1][1]
        freed = _("never freed") if end == float("inf") else _(t"freed at minute {end:g}")
        chart.text(0, y - 21, title, bold=True)
        chart.text(NARROWEST, y - 21, freed, colour=FAINT, anchor="end")
        chart.boxes([(x(born), y, x(dies) - x(born) - 1, 14) for born, dies in lives], Fill(BLUE))
        for minute in MESSAGE_MINUTES:
            forgotten = any(minute == life[0] for life in lives[1:])
            mark, colour = ("✗", BAD) if forgotten else ("✓", GOOD)
            chart.text(x(minute), y - 4, mark, colour=colour, bold=True, size=14, anchor="middle")
    fixed, sliding = (len(lane[1]) - 1 for lane in lanes[1:])
    return Figure(
        _(
            t"Times the bot forgets Maya: {fixed} if the TTL is set once, {sliding} if it is renewed"
        ),
        note(
            _(
                "A bar is a conversation held in Redis. At ✓ her message finds it; at ✗ it has expired."
            )
        ),
        chart,
    )


def expiry_timeline() -> Live:
    return Live(draw_expiry, ttl=slider(_("TTL in minutes"), 30, 5, 150, 5))
