"""Processes that grade side by side, each with a launcher and database servers of its own.

A standard pool loses every job in hand when one process dies. Here that costs one submission.
"""

import faulthandler
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import cast

from autograder.classroom.grading.marking import Marked, fault, mark
from autograder.classroom.grading.submissions import Submission
from autograder.course import Lesson
from autograder.errors import Unavailable
from autograder.running.child import Limits
from autograder.running.isolation.sandbox import Sandbox
from autograder.running.launchers import Launcher, fastest_launcher

_PATIENCE_SECONDS = 600  # for one submission, beyond the notebook's own limit


@dataclass(frozen=True)
class Conditions:
    limits: Limits
    isolated: bool
    course_root: Path

    def launcher(self, lessons: list[Lesson]) -> Launcher:
        return Sandbox(lessons, [self.course_root]) if self.isolated else fastest_launcher(lessons)


def mark_all(
    submissions: Sequence[Submission], conditions: Conditions, jobs: int
) -> Generator[Marked]:
    """Each submission's result, as it comes. Raises Unavailable if a judge cannot start."""
    lessons = list(dict.fromkeys(submission.lesson for submission in submissions))
    waiting = list(reversed(submissions))
    judges = [_Judge(lessons, conditions, core) for core in _cores_for(min(jobs, len(waiting)))]
    try:
        while judges:
            ready = wait([judge.line for judge in judges])
            for judge in [judge for judge in judges if judge.line in ready]:
                marked = judge.collect()
                if waiting and not judge.gone:
                    judge.assign(waiting.pop())
                else:
                    judges.remove(judge)
                    judge.dismiss()
                    judges += [_Judge(lessons, conditions, judge.core)] if waiting else []
                if marked:
                    yield marked
    finally:
        for judge in judges:
            judge.dismiss()


def _cores_for(judges: int) -> Sequence[int | None]:
    """A core for each judge, if they fill the machine. Otherwise the system knows best.

    A judge, its worker and their databases wake each other thousands of times a notebook, which
    costs far less on one core than across two.
    """
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return cores if len(cores) == judges else [None] * judges


class _Judge:
    def __init__(self, lessons: list[Lesson], conditions: Conditions, core: int | None) -> None:
        context = multiprocessing.get_context("spawn")
        self.line, theirs = context.Pipe()
        self.core, self.gone = core, False
        self._in_hand: Submission | None = None
        self._process = context.Process(target=_serve, args=(theirs, lessons, conditions, core))
        with theirs:
            self._process.start()

    def assign(self, submission: Submission) -> None:
        self._in_hand = submission
        with suppress(OSError):  # if it has died, `collect` will say so
            self.line.send(submission)

    def collect(self) -> Marked | None:
        """The result of its submission, or None when it has just become ready."""
        submission, self._in_hand = self._in_hand, None
        try:
            reply = self.line.recv()
        except (EOFError, OSError) as error:
            self.gone = True
            if submission is None:
                raise Unavailable("A grading process ended while starting.") from error
            return fault(submission, "its process ended. Is the machine short of memory?")
        if isinstance(reply, Unavailable):
            raise reply
        return cast(Marked | None, reply)

    def dismiss(self) -> None:
        """An idle judge tidies up and leaves. What a busy one started ends with it by itself."""
        if self._in_hand:
            self._process.kill()
        self.line.close()
        self._process.join()


def _serve(
    line: Connection, lessons: list[Lesson], conditions: Conditions, core: int | None
) -> None:
    if core is not None:
        os.sched_setaffinity(0, [core])
        with suppress(PermissionError):  # let each finish its turn before the one that it woke
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the command to act on
    threading.Thread(target=_end_with_parent, daemon=True).start()
    patience = _PATIENCE_SECONDS + conditions.limits.notebook_seconds
    with suppress(EOFError, ConnectionError):
        try:
            with conditions.launcher(lessons) as launcher:
                with launcher.launch(lessons[0]):  # a trial, before any student depends on it
                    line.send(None)
                gc.freeze()  # or every full collection walks the libraries again
                while True:
                    submission = line.recv()
                    # This ends the process even while it is stuck in a library's native code.
                    faulthandler.dump_traceback_later(patience, exit=True)
                    marked = _mark_safely(submission, launcher, conditions)
                    faulthandler.cancel_dump_traceback_later()
                    line.send(marked)
        except Unavailable as error:
            line.send(error)


def _mark_safely(submission: Submission, launcher: Launcher, conditions: Conditions) -> Marked:
    try:
        return mark(submission, launcher, conditions.limits, conditions.isolated)
    except Exception as error:
        return fault(submission, f"{type(error).__name__}: {error}")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
