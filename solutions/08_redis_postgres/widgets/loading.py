"""How long each store takes to load a conversation as it grows, measured on this machine."""

import timeit
from contextlib import ExitStack, closing
from functools import cache, partial
from typing import Any

from autograder.language import _
from autograder.reporting.colours import BLUE
from memorylab import servers
from memorylab.course_versions import NeedsAnswer
from memorylab.messages import assistant, user
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.controls import Live, slider
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import HATCHED, Fill
from memorylab.widgets.table import Column, Table

STEP, MOST_TURNS, NEWEST = 250, 1500, 10
_TURN = [user("Where is order SC-48213?"), assistant("It left Bandung today.")]
_SECONDS = 30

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
            for _turn in range(STEP):
                history.append("maya", conversation_id, _TURN)
            timings[stored] = best_seconds(NEWEST), best_seconds(stored)
        return timings


def draw_load_times(stores: dict[str, Timings], stored: int) -> Figure:
    slowest = max(max(pair) for timings in stores.values() for pair in timings.values())
    loads = (_(t"the newest {NEWEST} turns"), Fill(BLUE)), (_("every turn"), HATCHED)
    rows = []
    for title, timings in stores.items():
        for store, seconds, (load, fill) in zip((title, ""), timings[stored], loads, strict=True):
            time, bar = seconds * 1000, (max(0.005, seconds / slowest), fill)
            name = Text(store, bold=True, data=True)
            rows.append([name, Text(load), Text(_(t"{time:,.2f} ms")), Text(bars=[bar])])
    return Figure(
        _(t"Time to load from a conversation of {stored:,} turns"),
        Table([Column(), Column(), Column(anchor="end"), Column(rest=1)], rows),
    )


def load_times(redis_history: Any, postgres_history: Any) -> Live:
    """Time these two classes, on whichever servers are installed, beside the course's SQLite."""

    @cache
    def measured() -> tuple[dict[str, Timings], list[str]]:
        stores, remarks = {}, []
        for store, title, answer, name in (
            ("sqlite", "SQLite", None, "SQLiteHistory"),
            ("redis", "Redis", redis_history, "RedisHistory"),
            ("postgres", "PostgreSQL", postgres_history, "PostgresHistory"),
        ):
            if store != "sqlite" and servers.missing(store):
                remarks.append(_(t"{title} is not installed."))
                continue
            try:
                stores[title] = yours_or_ours(answer, partial(measure, store), name, _SECONDS)
            except NeedsAnswer:
                remarks.append(_(t"{title} is left out, as it needs your own {name}."))
        if not stores:
            raise NeedsAnswer("RedisHistory")
        return stores, remarks

    def draw(stored: int) -> Figure:
        stores, remarks = measured()
        figure = draw_load_times(stores, stored)
        figure.add(*map(note, remarks))
        return figure

    return Live(draw, stored=slider(_("Turns stored"), MOST_TURNS, STEP, MOST_TURNS, STEP))
