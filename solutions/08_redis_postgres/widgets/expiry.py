"""A customer's messages over time, and how long each way of expiring keeps the conversation."""

from collections.abc import Sequence

from autograder.reporting.colours import BAD, BLUE, FAINT, GOOD, GRID
from memorylab.widgets.canvas import MARGIN, Canvas, Fill
from memorylab.widgets.controls import Live, slider

MESSAGE_MINUTES = (0, 10, 25, 45, 65, 120)
_LAST_MINUTE = 270
_LEFT, _SPAN = 170, 520


def lifetimes(minutes: Sequence[int], ttl: float, sliding: bool) -> list[tuple[float, float]]:
    """When each conversation begins and expires. A message that finds none begins a new one."""
    lives: list[tuple[float, float]] = []
    for minute in minutes:
        if not lives or minute >= lives[-1][1]:
            lives.append((minute, minute + ttl))
        elif sliding:
            lives[-1] = lives[-1][0], minute + ttl
    return lives


def draw_expiry(ttl: int) -> str:
    lanes = {
        "No TTL": lifetimes(MESSAGE_MINUTES, float("inf"), sliding=False),
        "Set once": lifetimes(MESSAGE_MINUTES, ttl, sliding=False),
        "Renewed each turn": lifetimes(MESSAGE_MINUTES, ttl, sliding=True),
    }
    _, fixed, sliding = (len(lives) - 1 for lives in lanes.values())
    canvas = Canvas(
        f"Times the bot forgets Maya: {fixed} if the TTL is set once, {sliding} if it is renewed",
        "A bar is a conversation held in Redis. At ✓ her message finds it; at ✗ it has expired.",
    )

    def x(minute: float) -> float:
        return _LEFT + _SPAN * min(minute, _LAST_MINUTE) / _LAST_MINUTE

    for minute in range(0, _LAST_MINUTE + 1, 30):
        canvas.line([(x(minute), 56), (x(minute), 206)], colour=GRID)
        canvas.text(x(minute), 221, str(minute), size=11, colour=FAINT, anchor="middle")
    canvas.text(_LEFT - 14, 221, "minutes", size=11, colour=FAINT, anchor="end")
    for lane, (title, lives) in enumerate(lanes.items()):
        y = 78 + lane * 50
        end = lives[-1][1]
        canvas.text(MARGIN, y + 2, title, bold=True)
        freed = "never freed" if end == float("inf") else f"freed at minute {end:g}"
        canvas.text(MARGIN, y + 17, freed, size=11, colour=FAINT)
        canvas.boxes([(x(born), y, x(dies) - x(born) - 1, 14) for born, dies in lives], Fill(BLUE))
        for minute in MESSAGE_MINUTES:
            forgotten = any(minute == born for born, _ in lives[1:])
            mark, colour = ("✗", BAD) if forgotten else ("✓", GOOD)
            canvas.text(x(minute), y - 4, mark, colour=colour, bold=True, size=14, anchor="middle")
    return canvas.svg(232)


def expiry_timeline() -> Live:
    return Live(draw_expiry, ttl=slider("TTL in minutes", 30, 5, 150, 5))
