"""Time on the wall clock, less the time that the machine had no core free for the code."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from autograder.running.processes import descendants, thread_files

_LOOKS_BEFORE_AN_ALARM = 20


class WaitingClock:
    def __init__(self) -> None:
        self.seconds = 0.0
        self._queued: dict[Path, float] = {}

    def advance(
        self, elapsed: float, processes: Iterable[psutil.Process], not_below: float = 0
    ) -> None:
        """The system reports a long wait for a core at its end, so the clock can also go back."""
        before, self._queued = self._queued, _seconds_queued(processes)
        excused = max([0, *(total - before.get(t, 0) for t, total in self._queued.items())])
        self.seconds = max(not_below, self.seconds + elapsed - excused)


def _seconds_queued(processes: Iterable[psutil.Process]) -> dict[Path, float]:
    """How long each thread has been ready to run, with no core free. Only Linux tells."""
    return {
        thread: int(numbers.split()[1]) / 1e9
        for process in processes
        for thread, numbers in thread_files(process, "schedstat").items()
    }


@contextmanager
def alarm_after(seconds: float, ring: Callable[[], object]) -> Iterator[None]:
    """Calls `ring` in another thread, if the block takes longer than that on a `WaitingClock`."""
    finished, interval = threading.Event(), seconds / _LOOKS_BEFORE_AN_ALARM

    def watch() -> None:
        clock, process = WaitingClock(), psutil.Process()
        while not finished.wait(interval):
            if clock.seconds >= seconds:
                ring()
                return
            clock.advance(interval, [process, *descendants(process)])

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
