"""Stops a learner's code that would run for ever, or fill the memory, and keeps the kernel alive."""

import ctypes
import threading
import time
from collections.abc import Callable

MOST_GROWTH_BYTES = 2**30
_POLL_SECONDS = 0.1
_WAITING_FACTOR = 30  # a real model's reply takes much time, and little of the processor's


class PastLimit(BaseException):
    """Not an Exception, which the learner's code might catch."""


def within_limits[Result](action: Callable[[], Result], seconds: float) -> Result:
    """Raises PastLimit in `action` once it has used `seconds` of processor time."""
    import psutil

    # A widget's callback may run outside the main thread, where no signal can reach it.
    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
    thread, finished = ctypes.c_ulong(threading.get_ident()), threading.Event()
    process = psutil.Process()
    most_memory = process.memory_info().rss + MOST_GROWTH_BYTES
    last_work = time.process_time() + seconds
    last_moment = time.monotonic() + seconds * _WAITING_FACTOR

    def watch() -> None:
        while not finished.wait(_POLL_SECONDS):
            late = time.process_time() > last_work or time.monotonic() > last_moment
            if (late or process.memory_info().rss > most_memory) and not finished.is_set():
                raise_in(thread, ctypes.py_object(PastLimit))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        return action()
    finally:
        finished.set()
        watcher.join()
