"""Does loading the newest turns slow down as a history grows? Each solved store, at two sizes.

Half of the messages are in the conversation that is loaded. The other half are newer, in
conversations of ten turns. Both sizes are open at once and timed in turn, so noise hits them alike.
"""

import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from memorylab import assistant, servers, user
from memorylab.worked.postgres_history import PostgresHistory
from memorylab.worked.redis_history import RedisHistory
from memorylab.worked.sqlite_history import SQLiteHistory

SIZES = (1_000, 100_000)
NEWEST_TURNS = 10
REPEATS = 2_000
TURN = [user("Where is order SC-48213?"), assistant("It left Bandung today, and arrives Friday.")]

History = SQLiteHistory | RedisHistory | PostgresHistory


def open_empty(store: str, stack: ExitStack) -> History:
    if store == "sqlite":
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        history = SQLiteHistory(str(Path(folder, "shop.db")))
        history.db.execute("PRAGMA synchronous = OFF")  # speeds the filling, not the loading
    else:
        url = stack.enter_context(servers.workspace(store))
        history = RedisHistory(url, 3600) if store == "redis" else PostgresHistory(url)
    return stack.enter_context(closing(history))


def fill(history: History, messages: int) -> str:
    turns = messages // len(TURN) // 2
    mayas = history.create("maya")
    for _ in range(turns):
        history.append("maya", mayas, TURN)
    for customer in map(str, range(turns // 10)):
        theirs = history.create(customer)
        for _ in range(10):
            history.append(customer, theirs, TURN)
    return mayas


def median_load_seconds(store: str) -> list[float]:
    with ExitStack() as stack:
        histories = [open_empty(store, stack) for _ in SIZES]
        ids = list(map(fill, histories, SIZES, strict=True))
        timings = [[] for _ in SIZES]
        for _ in range(REPEATS):
            for history, conversation_id, seconds in zip(histories, ids, timings, strict=True):
                started = time.perf_counter()
                turns = history.load("maya", conversation_id, NEWEST_TURNS)
                seconds.append(time.perf_counter() - started)
                assert turns == [TURN] * NEWEST_TURNS
        return list(map(statistics.median, timings))


def main() -> None:
    print(
        f"Newest {NEWEST_TURNS} turns, median of {REPEATS:,} loads. Target: a ratio of 2 or less."
    )
    print(f"{'store':10}{SIZES[0]:>10,} msgs{SIZES[1]:>10,} msgs{'ratio':>8}")
    for store in ("sqlite", *servers.NAMES):
        if store == "sqlite" or servers.ready(store):
            small, large = median_load_seconds(store)
            print(f"{store:10}{small * 1e3:12.3f} ms{large * 1e3:12.3f} ms{large / small:8.2f}")


if __name__ == "__main__":
    main()
