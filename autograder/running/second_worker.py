"""The worker in which an answer is restarted, as seen by whoever runs the first one."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any, TypedDict

from autograder.checking.exercise import Given
from autograder.checking.needed_source import Source
from autograder.course import Lesson
from autograder.running.child import Child, Died, Limits, Stopped
from autograder.running.launchers import Launcher
from autograder.running.surroundings import Files, Surroundings

# Running the source again is our idea, so it may use only this share of a check's time.
_SHARE_FOR_THE_SOURCE = 0.2


class Restart(TypedDict):
    exercise_id: str
    source: Source
    function: str
    data: Given
    place: Surroundings
    files: Files | None  # of the home folder, where the two workers share no disk


class SecondWorker:
    """Starts on first use, and again after it has been stopped."""

    def __init__(self, launcher: Launcher, lesson: Lesson) -> None:
        self._launcher, self._lesson = launcher, lesson
        self._running = ExitStack()
        self._child: Child | None = None
        self.shares_files = launcher.shares_files
        self.seconds_used = 0.0

    def start(self) -> Child:
        if self._child is None:
            launcher = self._launcher.for_restarts(self._lesson)
            self._child = self._running.enter_context(launcher.launch(self._lesson))
        return self._child

    def close(self) -> None:
        self._child = None
        self._running.close()

    def call(self, restart: Restart, limits: Limits) -> Any:
        """The worker's reply, or None if the source could not be run. Raises `Stopped`."""
        brief = replace(
            limits,
            cpu_seconds=limits.cpu_seconds * _SHARE_FOR_THE_SOURCE,
            wall_seconds=limits.wall_seconds * _SHARE_FOR_THE_SOURCE,
        )
        try:
            try:
                self._ask(brief, "run_afresh", restart=restart)
            except Died:  # perhaps long ago: an interrupt in Jupyter reaches it too
                self._ask(brief, "run_afresh", restart=restart)
        except Stopped:
            return None
        return self._ask(limits, "call_afresh")

    def _ask(self, limits: Limits, action: str, **arguments: object) -> Any:
        child = self.start()
        before = child.seconds_used
        try:
            return child.ask(limits, action, **arguments)
        except BaseException:
            self.close()
            raise
        finally:
            self.seconds_used += child.seconds_used - before
