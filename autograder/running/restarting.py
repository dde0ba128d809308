"""A restart as the two workers see it: the first asks for it, and the second carries it out."""

import gc
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from autograder.checking.driving import Outcome, drive_cases
from autograder.checking.exercise import Given
from autograder.checking.needed_source import Source
from autograder.course import Lesson
from autograder.running.second_worker import Restart
from autograder.running.surroundings import move_into, read_files, surroundings, write_files


def ask_for_restart(
    ask: Callable[[Restart], Any],
    exercise_id: str,
    copies_files: bool,
    source: Source,
    function: str,
    data: Given,
) -> Outcome | None:
    try:
        place = surroundings()
        home = Path(place["home"])
        reply = ask(
            Restart(
                exercise_id=exercise_id,
                source=source,
                function=function,
                data=data,
                place=place,
                files=read_files(home) if copies_files else None,
            )
        )
        if reply and copies_files:
            write_files(home, reply["files"])
    except OSError:
        return None
    return Outcome(**reply["outcome"]) if reply else None


class AfterRestart:
    def __init__(
        self, lesson: Lesson, namespace: dict[str, Any], run_cell: Callable[[str], object]
    ) -> None:
        self._lesson, self._namespace, self._run_cell = lesson, namespace, run_cell
        self._empty = dict(namespace)
        self._restarts = 0

    def run_afresh(self, restart: Restart) -> None:
        """A statement that fails stops no other, as when the notebook is graded."""
        if not self._restarts:
            gc.freeze()  # so that collecting after each call takes no time
        self._restart, self._modules = restart, set(sys.modules)
        self._restarts += 1
        if restart["files"] is not None:
            write_files(Path(restart["place"]["home"]), restart["files"])
        move_into(restart["place"])
        random.seed(f"restart {self._restarts}")  # a new one each time, but the same in a regrade
        for statement in restart["source"]["statements"]:
            self._run_cell(statement)

    def call(self) -> dict[str, Any] | None:
        restart = self._restart
        exercise = self._lesson.exercise(restart["exercise_id"])
        # Not `pkgutil.resolve_name`, which refuses a lesson's folder: its name starts with a digit.
        module, _colon, name = restart["function"].partition(":")
        function = getattr(import_module(module), name) if module else exercise.drive
        with self._lesson.course.hooks.stand_ins():
            [outcome] = drive_cases(
                function,
                self._namespace,
                restart["source"]["name"],
                [restart["data"]],
                self._lesson.originals(exercise),
            )
        self._forget()
        with suppress(OSError):
            files = None if restart["files"] is None else read_files(Path(restart["place"]["home"]))
            if outcome.kind != "undefined":
                return {"outcome": vars(outcome), "files": files}
        return None

    def _forget(self) -> None:
        """Drop the answer and the learner's own modules, and with them whatever they held open."""
        self._namespace.clear()
        self._namespace.update(self._empty)
        for name in sys.modules.keys() - self._modules:
            if Path(self._restart["place"]["working"], f"{name}.py").is_file():
                del sys.modules[name]
        gc.collect()
