"""Two ways to start a worker: a new interpreter anywhere, or a fork of a warm one on Linux."""

import ast
import copy
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any, Self, cast

from autograder.course import Lesson
from autograder.errors import Unavailable
from autograder.language import current_language
from autograder.notebooks.cells import is_course_cell, is_demonstration
from autograder.running.child import Child, Limits, Stopped

# What Python needs in order to start. Keys and model settings stay behind.
_INHERITED = """PATH HOME LANG LC_ALL PYTHONPATH PYTHONUSERBASE LD_LIBRARY_PATH OPENBLAS_CORETYPE
    SYSTEMROOT USERPROFILE USERNAME APPDATA LOCALAPPDATA TEMP TMP TMPDIR"""
WORKER_SETTINGS = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
# The first start after an install compiles every library that it imports.
_START_LIMITS = Limits(cpu_seconds=300, wall_seconds=300, memory_mb=4096)
_CREDENTIALS = struct.Struct("iII")  # process, user and group


def worker_environment() -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED.split() if name in os.environ}
    return inherited | WORKER_SETTINGS


def warm_up_for(lessons: Sequence[Lesson]) -> dict[str, Any]:
    """The arguments of `worker.warm_up` that make these lessons quick to replay."""
    imports = []
    for lesson in lessons:
        if lesson.is_added:  # an import that fails there must not stop the other lessons
            continue
        for cell in lesson.unedited.master["cells"]:
            if cell["cell_type"] == "code" and is_course_cell(cell) and not is_demonstration(cell):
                statements = ast.parse(cell["source"]).body
                imports += [s for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
    return {
        "course": str(lessons[0].course.root),
        "added": list(map(str, lessons[0].course.added)),
        "lessons": [lesson.name for lesson in lessons],
        "imports": "\n".join(dict.fromkeys(map(ast.unparse, imports))),
    }


class Launcher(AbstractContextManager["Launcher"]):
    """Starts each worker as a new interpreter, which every platform can do."""

    shares_files = True  # whether one worker can reach another's folder
    _contains_descendants = False  # whether they end with their worker
    _settings: Mapping[str, str] = {}  # added to a worker's environment

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    @contextmanager
    def launch(self, lesson: Lesson) -> Iterator[Child]:
        """A worker that is ready for this lesson's cells, in an empty folder of its own."""
        with self._folder() as folder, self._start() as child:
            try:
                try:
                    child.ask(
                        _START_LIMITS,
                        "begin",
                        course=str(lesson.course.root),
                        added=list(map(str, lesson.course.added)),
                        lesson=lesson.name,
                        files=lesson.files,
                        language=current_language(),
                        folder=folder,
                        warm=self._warm_up(lesson),
                    )
                except Stopped as error:
                    raise self._cannot_start() from error
                yield child
            finally:
                child.kill(hunt=not self._contains_descendants)

    def for_restarts(self, lesson: Lesson) -> Launcher:
        """A launcher like this one, whose workers have another hash seed."""
        other = copy.copy(self)
        other._settings = {"PYTHONHASHSEED": "2" if os.getenv("PYTHONHASHSEED") == "1" else "1"}
        return other

    def _cannot_start(self) -> Unavailable:
        return Unavailable(
            "The grader could not start its worker process. Is the installation whole?"
        )

    def _folder(self) -> AbstractContextManager[str]:
        return tempfile.TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True)

    def _warm_up(self, lesson: Lesson) -> dict[str, Any] | None:
        return warm_up_for([lesson])

    @contextmanager
    def _start(self) -> Iterator[Child]:
        command = [sys.executable, "-P", "-m", "autograder.running.worker"]
        pipe = subprocess.PIPE
        environment = {**worker_environment(), **self._settings}
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)
        assert process.stdin and process.stdout
        try:
            yield Child(process.pid, process.stdin, process.stdout)
        finally:
            process.wait()


class ForkingLauncher(Launcher):
    """Pays for the imports once, however many notebooks follow."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._lessons = list(lessons)
        self._warm = json.dumps(warm_up_for(self._lessons))
        self._second: ForkingLauncher | None = None
        self._start_server()

    def __exit__(self, *exception: object) -> None:
        self._stop_server()
        if self._second:
            self._second._stop_server()

    def for_restarts(self, lesson: Lesson) -> Launcher:
        """A fork keeps its parent's hash seed, so this takes a second server."""
        if self._second is None:
            second = cast("ForkingLauncher", super().for_restarts(lesson))
            restarting = [other for other in self._lessons if other.restarts]
            second._warm = json.dumps(warm_up_for(restarting or [lesson]))
            second._start_server()
            self._second = second
        return self._second

    @contextmanager
    def launch(self, lesson: Lesson) -> Iterator[Child]:
        with ExitStack() as stack:
            try:
                child = stack.enter_context(super().launch(lesson))
            except Unavailable:  # something killed the server, perhaps as this worker began
                self._stop_server()
                self._start_server()
                child = stack.enter_context(super().launch(lesson))
            yield child

    def _spawn(self, control: socket.socket) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "autograder.running.fork_server", self._warm]
        return subprocess.Popen(
            command,
            stdin=control.fileno(),
            stdout=subprocess.DEVNULL,
            env={**worker_environment(), **self._settings},
        )

    def _start_server(self) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._server = self._spawn(theirs)

    def _stop_server(self) -> None:
        self._control.close()
        self._server.kill()
        self._server.wait()

    def _warm_up(self, lesson: Lesson) -> None:
        return None

    @contextmanager
    def _start(self) -> Iterator[Child]:
        channel, pid = self._fork()
        with channel:
            try:
                yield Child(pid, channel.makefile("wb"), channel.makefile("rb"))
            finally:
                with suppress(OSError):  # whatever it started and then abandoned
                    os.killpg(pid, signal.SIGKILL)

    def _fork(self) -> tuple[socket.socket, int]:
        """A new worker's socket, and its process id as we see it, whatever its namespace."""
        ours, theirs = socket.socketpair()
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        with suppress(OSError):
            with theirs:
                socket.send_fds(self._control, [b"."], [theirs.fileno()])
            ours.settimeout(_START_LIMITS.wall_seconds)
            greeting, attached, *_ = ours.recvmsg(1, socket.CMSG_SPACE(_CREDENTIALS.size))
            ours.settimeout(None)
            if greeting:
                return ours, _CREDENTIALS.unpack(attached[0][2])[0]
        ours.close()
        raise self._cannot_start()


def fastest_launcher(lessons: Iterable[Lesson]) -> Launcher:
    # macOS has fork, but its system libraries do not survive one.
    return (
        ForkingLauncher(lessons) if sys.platform == "linux" and hasattr(os, "fork") else Launcher()
    )
