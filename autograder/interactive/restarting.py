"""The second process of a kernel's checks. It starts early, and stays until the kernel ends."""

import atexit
import threading
from contextlib import suppress

from autograder.checking.driving import Outcome
from autograder.checking.exercise import Given
from autograder.checking.needed_source import Source
from autograder.course import Lesson
from autograder.errors import Unavailable
from autograder.language import _, current_language
from autograder.running.child import Limits, Stopped
from autograder.running.launchers import Launcher
from autograder.running.second_worker import Restart, SecondWorker
from autograder.running.surroundings import surroundings

_LIMITS = Limits(cpu_seconds=30, wall_seconds=30)  # `check` has a shorter limit of its own


class KernelRestarts:
    def __init__(self, lesson: Lesson) -> None:
        self._worker = SecondWorker(Launcher(), lesson)
        self._starting = threading.Thread(target=self._start, daemon=True)
        self._starting.start()

    def _start(self) -> None:
        with suppress(Unavailable, OSError):
            self._worker.start()

    def wait(self) -> None:
        self._starting.join()

    def close(self) -> None:
        self.wait()
        self._worker.close()

    def call(self, exercise_id: str, source: Source, function: str, data: Given) -> Outcome | None:
        self.wait()
        try:
            restart = Restart(
                exercise_id=exercise_id,
                source=source,
                function=function,
                data=data,
                place=surroundings(),
                files=None,
            )
            reply = self._worker.call(restart, _LIMITS)
        except Unavailable, OSError:
            return None
        except Stopped:
            detail = _("After a restart, your code ended Python or used too much memory.")
            return Outcome(kind="wrong_result", detail=detail)
        return Outcome(**reply["outcome"]) if reply else None


_current: dict[tuple[Lesson, str], KernelRestarts] = {}


def restarts_for(lesson: Lesson) -> KernelRestarts:
    """Returns at once. A kernel keeps one second process, for the lesson that it checked last."""
    key = lesson, current_language()
    if key not in _current:
        _close()
        _current[key] = KernelRestarts(lesson)
    return _current[key]


@atexit.register
def _close() -> None:
    while _current:
        _current.popitem()[1].close()
