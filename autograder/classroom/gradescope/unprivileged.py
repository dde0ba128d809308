"""Runs a student's code as a user who owns nothing.

Gradescope's containers give root, but not the namespaces that `class grade` isolates with.
"""

import compileall
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from autograder.course import Course, Lesson
from autograder.running.launchers import ForkingLauncher, worker_environment

_STUDENT_UID = 61_000  # not nobody, who owns the database servers


def lock_away(autograder_folder: Path, course: Course) -> None:
    """Close the bundle, the results, the solutions and the keys to all but root."""
    for path in (autograder_folder, *course.private_paths):
        path.chmod(0o700)
    # Later lessons import the working versions of earlier answers, which needs only the bytecode.
    for source in course.exports.glob("*.py") if course.exports else ():
        compileall.compile_file(source, quiet=1)
        source.chmod(0o600)


class UnprivilegedLauncher(ForkingLauncher):
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        for folder in lessons[0].course.hooks.socket_folders():
            folder.chmod(0o771)
        super().__init__(lessons)

    def _spawn(self, control: socket.socket) -> subprocess.Popen[bytes]:
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "autograder.running.fork_server", self._warm],
            stdin=control.fileno(),
            stdout=subprocess.DEVNULL,
            env=worker_environment() | {"HOME": "/tmp", "USER": "student", **self._settings},
            cwd="/",
            user=_STUDENT_UID,
            group=_STUDENT_UID,
            extra_groups=[],
        )
        # If the container runs out of memory, the kernel must end the student's code and not ours.
        with suppress(OSError):
            Path(f"/proc/{server.pid}/oom_score_adj").write_text("1000")
        return server

    @contextmanager
    def _folder(self) -> Iterator[str]:
        with tempfile.TemporaryDirectory(
            prefix="autograder-", ignore_cleanup_errors=True
        ) as folder:
            os.chown(folder, _STUDENT_UID, _STUDENT_UID)
            yield folder
