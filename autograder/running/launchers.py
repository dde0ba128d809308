"""Two ways to start a worker: a new interpreter anywhere, or a fork of a warm one on Linux."""

import ast
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, Self

from autograder.running.child import Child, Limits, Stopped
from memorylab.errors import Unavailable
from memorylab.notebooks.cells import is_course_cell, is_demonstration
from memorylab.notebooks.lessons import Lesson

# What Python needs in order to start. Keys and model settings stay behind.
_INHERITED = """PATH HOME LANG LC_ALL PYTHONPATH PYTHONUSERBASE LD_LIBRARY_PATH OPENBLAS_CORETYPE
    SYSTEMROOT USERPROFILE USERNAME APPDATA LOCALAPPDATA TEMP TMP TMPDIR"""
# The first start after an install compiles every library that it imports.
_START_LIMITS = Limits(cpu_seconds=300, wall_seconds=300, memory_mb=4096)


def worker_environment() -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED.split() if name in os.environ}
    return inherited | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}


def warm_up_for(lessons: Iterable[Lesson]) -> dict[str, Any]:
    """The arguments of `worker.warm_up` that make these lessons quick to replay."""
    imports, exercises = [], []
    for lesson in lessons:
        exercises += lesson.exercise_ids
        for cell in lesson.master["cells"]:
            if cell["cell_type"] == "code" and is_course_cell(cell) and not is_demonstration(cell):
                statements = ast.parse(cell["source"]).body
                imports += [s for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
    return {"imports": "\n".join(dict.fromkeys(map(ast.unparse, imports))), "exercises": exercises}


class Launcher(AbstractContextManager["Launcher"]):
    """Starts each worker as a new interpreter, which every platform can do."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    @contextmanager
    def launch(self, lesson: Lesson) -> Iterator[Child]:
        """A worker that is ready for this lesson's cells, in an empty folder of its own."""
        with (
            tempfile.TemporaryDirectory(prefix="memorylab-", ignore_cleanup_errors=True) as folder,
            self._start() as child,
        ):
            try:
                try:
                    child.ask(_START_LIMITS, "begin", folder=folder, warm=self._warm_up(lesson))
                except Stopped as error:
                    raise _cannot_start() from error
                yield child
            finally:
                child.kill()

    def _warm_up(self, lesson: Lesson) -> dict[str, Any] | None:
        return warm_up_for([lesson])

    @contextmanager
    def _start(self) -> Iterator[Child]:
        command = [sys.executable, "-P", "-m", "autograder.running.worker"]
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=worker_environment())
        assert process.stdin and process.stdout
        try:
            yield Child(process.pid, process.stdin, process.stdout)
        finally:
            process.wait()


class ForkingLauncher(Launcher):
    """Pays for the imports once, however many notebooks follow."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._control, theirs = socket.socketpair()
        module, warm = "autograder.running.fork_server", json.dumps(warm_up_for(lessons))
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-m", module, warm],
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                env=worker_environment(),
            )

    def __exit__(self, *exception: object) -> None:
        self._control.close()
        self._server.kill()
        self._server.wait()

    def _warm_up(self, lesson: Lesson) -> None:
        return None

    @contextmanager
    def _start(self) -> Iterator[Child]:
        ours, theirs = socket.socketpair()
        with ours:
            try:
                with theirs:
                    socket.send_fds(self._control, [b"."], [theirs.fileno()])
                pid = int(self._control.recv(32))
            except (OSError, ValueError) as error:
                raise _cannot_start() from error
            try:
                yield Child(pid, ours.makefile("wb"), ours.makefile("rb"))
            finally:
                with suppress(OSError):  # whatever it started and then abandoned
                    os.killpg(pid, signal.SIGKILL)


def fastest_launcher(lessons: Iterable[Lesson]) -> Launcher:
    # macOS has fork, but its system libraries do not survive one.
    return (
        ForkingLauncher(lessons) if sys.platform == "linux" and hasattr(os, "fork") else Launcher()
    )


def _cannot_start() -> Unavailable:
    return Unavailable("The grader could not start its worker process. Run `memorylab doctor`.")
