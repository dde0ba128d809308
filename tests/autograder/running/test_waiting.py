import os
import sys
import time
from pathlib import Path

import psutil
import pytest

from autograder.running.waiting import WaitingClock


def clock_after(seconds, *programs):
    """The first program's clock, when all of them share one core."""
    processes = [psutil.Popen([sys.executable, "-S", "-c", program]) for program in programs]
    try:
        for process in processes:
            process.cpu_affinity([min(os.sched_getaffinity(0))])
        clock = WaitingClock()
        time.sleep(seconds)
        clock.advance(seconds, processes[:1])
        return clock.seconds
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="only Linux tells")
def test_waiting_for_a_core_does_not_count():
    assert clock_after(1, *["while True: pass"] * 4) < 0.9


def test_other_waiting_counts():
    clock = WaitingClock()
    clock.advance(0, [psutil.Process()])
    clock.advance(100, [psutil.Process()])
    assert 90 < clock.seconds <= 100
