"""Processes that grade side by side, each with a launcher and database servers of its own.

A pool fails every job in hand when one process dies, so each process is a pool of its own.
"""

import atexit
import faulthandler
import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.grading.jobs import Done, Job, fault, run_job
from autograder.course import Lesson
from autograder.errors import Unavailable
from autograder.running.child import Limits
from autograder.running.isolation.sandbox import Sandbox
from autograder.running.launchers import Launcher, fastest_launcher

_PATIENCE_SECONDS = 600  # for one job, beyond the notebook's own limit


@dataclass(frozen=True)
class Conditions:
    limits: Limits
    isolated: bool
    course_root: Path

    def launcher(self, lessons: list[Lesson]) -> Launcher:
        return Sandbox(lessons, [self.course_root]) if self.isolated else fastest_launcher(lessons)


class _Task(NamedTuple):
    pool: ProcessPoolExecutor
    core: int | None
    job: Job | None  # None while the process starts


def run_jobs(jobs: Sequence[Job], conditions: Conditions, processes: int) -> Generator[Done]:
    """Each job's result, as it comes. Raises Unavailable if a process cannot start."""
    lessons = list(dict.fromkeys(job.lesson for job in jobs))
    waiting = deque(jobs)
    running: dict[Future[Done | None], _Task] = {}

    def start(core: int | None) -> None:
        pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        running[pool.submit(_set_up, lessons, conditions, core)] = _Task(pool, core, None)

    def carry_on(pool: ProcessPoolExecutor, core: int | None) -> None:
        with suppress(BrokenProcessPool):
            if waiting:
                future = pool.submit(_run_in_time, waiting[0], conditions)
                running[future] = _Task(pool, core, waiting.popleft())
                return
        pool.shutdown()
        if waiting:
            start(core)

    try:
        for core in _cores_for(min(processes, len(waiting))):
            start(core)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                done = _result(future, running[future].job)
                carry_on(*running.pop(future)[:2])
                if done:
                    yield done
    finally:
        for task in running.values():
            task.pool.kill_workers()  # what a process started ends with it


def _result(future: Future[Done | None], job: Job | None) -> Done | None:
    try:
        return future.result()
    except BrokenProcessPool as error:
        if job is None:
            raise Unavailable("A grading process ended while starting.") from error
        return fault(job, "its process ended. Is the machine short of memory?")


def _cores_for(processes: int) -> Sequence[int | None]:
    """A core for each process, if they fill the machine. Otherwise the system knows best.

    A grading process, its worker and their databases wake each other thousands of times a
    notebook, which costs far less on one core than across two.
    """
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return cores if len(cores) == processes else [None] * processes


_launcher: Launcher  # in a grading process, from `_set_up` on


def _set_up(lessons: list[Lesson], conditions: Conditions, core: int | None) -> Done | None:
    global _launcher
    if core is not None:
        os.sched_setaffinity(0, [core])
        with suppress(PermissionError):  # let each finish its turn before the one that it woke
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the command to act on
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _launcher = conditions.launcher(lessons)
    atexit.register(_launcher.__exit__)
    with _launcher.launch(lessons[0]):  # a trial, before any student depends on it
        gc.freeze()  # or every full collection walks the libraries again
    return None


def _run_in_time(job: Job, conditions: Conditions) -> Done | None:
    # This ends the process even while it is stuck in a library's native code.
    patience = _PATIENCE_SECONDS + conditions.limits.notebook_seconds
    faulthandler.dump_traceback_later(patience, exit=True)
    try:
        return _run_safely(job, _launcher, conditions)
    finally:
        faulthandler.cancel_dump_traceback_later()


def _run_safely(job: Job, launcher: Launcher, conditions: Conditions) -> Done:
    try:
        return run_job(job, launcher, conditions.limits, conditions.isolated)
    except Exception as error:
        return fault(job, f"{type(error).__name__}: {error}")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
