"""The grader's side of one worker process: ask it something, and stop it at a limit."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from autograder.checking.verdict import Status
from autograder.language import _
from autograder.running.processes import descendants
from autograder.running.waiting import WaitingClock

MAX_REPLY_BYTES = 32_000_000
_POLL_SECONDS = 0.05
_POLLS_BETWEEN_CENSUSES = 5  # of its processes and their time. Memory is read at every poll


@dataclass(frozen=True)
class Limits:
    # Processor time is the working limit, so that a busy machine fails nobody.
    cpu_seconds: float = 10  # for one statement or one check
    wall_seconds: float = 30  # likewise, for code that waits, but not for a free core
    notebook_seconds: float = 300
    memory_mb: int = 1024  # resident, since some libraries reserve far more than they use
    processes: int = 16

    def with_cpu_seconds(self, seconds: float) -> Limits:
        """These limits, with the other two on time kept in proportion."""
        scale = seconds / self.cpu_seconds
        wall, notebook = self.wall_seconds * scale, self.notebook_seconds * scale
        return replace(self, cpu_seconds=seconds, wall_seconds=wall, notebook_seconds=notebook)


class Stopped(Exception):
    """The worker passed a limit or died. The message is a sentence that says how."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Died(Stopped):
    """The worker is gone. Its own code may have ended it, or the machine may."""

    def __init__(self) -> None:
        super().__init__("error", _("The code ended the Python process."))


class Child:
    def __init__(self, pid: int, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._process = psutil.Process(pid)
        self._descendants: list[psutil.Process] = []
        self._polls = 0
        self._clock, self._cpu = WaitingClock(), 0.0  # as last measured
        self._unmeasured = 0.0  # our wait since then
        self.seconds_used = 0.0  # of each request, the wait or the processor time if that is more
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        # In a thread, because a worker can block a write as well as a read.
        threading.Thread(target=self._exchange, args=(requests, replies), daemon=True).start()

    def _exchange(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        with suppress(OSError), requests, replies:
            for request in iter(self._outbox.get, None):
                requests.write(request)
                requests.flush()
                self._inbox.put(replies.readline(MAX_REPLY_BYTES))
        self._inbox.put(b"")

    def ask(self, limits: Limits, action: str, **arguments: object) -> Any:
        started, cpu_before = self._clock.seconds, self._cpu
        try:
            self._outbox.put(json.dumps([action, arguments]).encode() + b"\n")
            while (line := self._poll()) is None:
                self._polls += 1
                if self._polls % _POLLS_BETWEEN_CENSUSES == 0:
                    self._descendants = descendants(self._process)
                    self._measure(started)
                self._enforce(limits, self._clock.seconds - started, self._cpu - cpu_before)
            return _decode(line)
        except psutil.NoSuchProcess:
            raise Died from None
        finally:
            if self._unmeasured >= _POLL_SECONDS:  # most requests take less time than measuring
                self._measure(started)
            self.seconds_used += max(self._clock.seconds - started, self._cpu - cpu_before)

    def _poll(self) -> bytes | None:
        """A poll counts for no more than its length, so a suspended grader costs nobody."""
        started = time.monotonic()
        try:
            return self._inbox.get(timeout=_POLL_SECONDS)
        except Empty:
            return None
        finally:
            self._unmeasured += min(time.monotonic() - started, _POLL_SECONDS)

    def _measure(self, started: float) -> None:
        self._clock.advance(self._unmeasured, [self._process, *self._descendants], started)
        self._cpu, self._unmeasured = self._total(_cpu_seconds), 0

    def _enforce(self, limits: Limits, elapsed: float, cpu: float) -> None:
        if len(self._descendants) >= limits.processes and self._total(_is_alive) > limits.processes:
            limit: float = limits.processes
            raise Stopped("error", _(t"The code started more than {limit} processes."))
        if all(self._total(size) > limits.memory_mb * 2**20 for size in (_resident, _own_share)):
            limit = limits.memory_mb
            raise Stopped("error", _(t"The code used more than {limit:,} MB of memory."))
        if cpu > limits.cpu_seconds:
            limit = limits.cpu_seconds
            reason = _(t"The code was still running after {limit:g} seconds. Does every loop end?")
            raise Stopped("timeout", reason)
        if elapsed > limits.wall_seconds:
            limit = limits.wall_seconds
            raise Stopped("timeout", _(t"The code was still waiting after {limit:g} seconds."))

    def _total(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for process in [self._process, *self._descendants]:
            with suppress(psutil.Error):
                total += measure(process)
        return total

    def kill(self, hunt: bool = True) -> None:
        """hunt: also search the machine for the processes that it started."""
        with suppress(psutil.NoSuchProcess):
            started = self._process.children(recursive=True) if hunt else []
            for process in [self._process, *started]:
                with suppress(psutil.Error):
                    process.kill()
        self._outbox.put(None)


def _cpu_seconds(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:4]))


def _is_alive(process: psutil.Process) -> bool:
    return bool(process.status() != psutil.STATUS_ZOMBIE)


def _resident(process: psutil.Process) -> float:
    return float(process.memory_info().rss)


def _own_share(process: psutil.Process) -> float:
    """Slower to measure, but where the system can tell, pages shared by a fork count once."""
    with suppress(psutil.AccessDenied, AttributeError):
        return float(process.memory_full_info().pss)
    return _resident(process)


def _decode(line: bytes) -> Any:
    if len(line) >= MAX_REPLY_BYTES:
        limit = MAX_REPLY_BYTES // 10**6
        raise Stopped("error", _(t"The code returned more than {limit} MB."))
    try:
        return json.loads(line)
    except ValueError, RecursionError:
        raise Died from None
