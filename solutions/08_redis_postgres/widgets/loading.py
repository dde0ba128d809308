"""How long each store takes to load a conversation as it grows, measured on this machine."""

import timeit
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from autograder.reporting.colours import BLUE, ORANGE
from memorylab import servers
from memorylab.messages import assistant, user
from memorylab.widgets.canvas import MARGIN, Canvas, Fill
from memorylab.widgets.controls import Live, brief_caption, slider, yours_or_ours

STEP, MOST_TURNS, NEWEST = 250, 1500, 10
_TURN = [user("Where is order SC-48213?"), assistant("It left Bandung today.")]
_FILLS = {f"the newest {NEWEST} turns": Fill(BLUE), "every turn": Fill(ORANGE, "M0 6l6-6")}

Timings = dict[int, tuple[float, float]]  # turns stored: seconds for the newest, and for all


def measure(store: str, history_class: Any) -> Timings:
    with ExitStack() as stack:
        address = ":memory:" if store == "sqlite" else stack.enter_context(servers.workspace(store))
        settings = [3600] if store == "redis" else []
        history = stack.enter_context(closing(history_class(address, *settings)))
        conversation_id = history.create("maya")

        def best_seconds(max_turns: int) -> float:
            load = partial(history.load, "maya", conversation_id, max_turns)
            return min(timeit.repeat(load, number=1, repeat=3))

        timings = {}
        for stored in range(STEP, MOST_TURNS + 1, STEP):
            for _ in range(STEP):
                history.append("maya", conversation_id, _TURN)
            timings[stored] = best_seconds(NEWEST), best_seconds(stored)
        return timings


def draw_load_times(stores: dict[str, Timings], caption: str, stored: int) -> str:
    canvas = Canvas(f"Time to load from a conversation of {stored:,} turns", caption)
    slowest = max(max(pair) for timings in stores.values() for pair in timings.values())
    y = 58
    for title, timings in stores.items():
        canvas.text(MARGIN, y + 20, title, bold=True)
        for seconds, fill in zip(timings[stored], _FILLS.values(), strict=True):
            width = max(1, 520 * seconds / slowest)
            canvas.boxes([(110, y, width, 14)], fill)
            canvas.text(116 + width, y + 11, f"{seconds * 1000:.2f} ms")
            y += 17
        y += 14
    canvas.legend(y + 10, _FILLS, x=110)
    return canvas.svg(y + 22)


def load_times(redis_history: Any, postgres_history: Any) -> Live:
    """Time these two classes, on whichever servers are installed, beside the course's SQLite."""
    from memorylab.worked.postgres_history import PostgresHistory
    from memorylab.worked.redis_history import RedisHistory
    from memorylab.worked.sqlite_history import SQLiteHistory

    stores, captions = {"SQLite": measure("sqlite", SQLiteHistory)}, []
    for store, title, yours, ours in (
        ("redis", "Redis", redis_history, RedisHistory),
        ("postgres", "PostgreSQL", postgres_history, PostgresHistory),
    ):
        if servers.missing(store):
            captions.append(f"{title} is not installed.")
        else:
            stores[title], caption = yours_or_ours(yours, partial(measure, store), ours)
            captions.append(caption)
    return Live(
        partial(draw_load_times, stores, brief_caption(*captions)),
        stored=slider("Turns stored", MOST_TURNS, STEP, MOST_TURNS, STEP),
    )
