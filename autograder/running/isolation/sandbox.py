"""A launcher whose fork server runs inside bubblewrap."""

import os
import re
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from autograder.course import Course, Lesson
from autograder.environment import find_program
from autograder.errors import Unavailable
from autograder.running.folders import SupervisedFolder
from autograder.running.isolation import view
from autograder.running.isolation.quotas import HOME
from autograder.running.launchers import WORKER_SETTINGS, ForkingLauncher

# What bubblewrap, or `confinement` after it, prints when AppArmor withholds the capabilities that
# a new user namespace should have. Which step fails first depends on the profiles installed.
_APPARMOR_SYMPTOMS = re.compile(
    r"loopback: Failed RTM_NEW|setting up [ug]id map|/proc/self/(setgroups|[ug]id_map)"
)
_APPARMOR_CURE = (
    "On Ubuntu 24.04 and later, AppArmor restricts the user namespaces that it needs. Allow them "
    "with `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`."
)
_ELSEWHERE = "See docs/isolation.md, which also covers a container and WSL2 for macOS and Windows."
_SEPARATION = """--unshare-pid --unshare-net --unshare-ipc --unshare-uts --hostname sandbox
    --die-with-parent --new-session --cap-drop ALL --dev /dev --chdir /"""
# Root keeps just enough to become nobody. Bubblewrap would also cover parts of its /proc, after
# which the kernel would not let a worker mount one of its own over it.
_AS_ROOT = "--cap-add CAP_SETUID --cap-add CAP_SETGID --bind /proc /proc"
_AS_USER = "--unshare-user --proc /proc"


class NoSandbox(Unavailable):
    """This machine has no sandbox, or it does not start."""

    def __init__(self, cause: str, cure: str = _ELSEWHERE) -> None:
        super().__init__(cause, cure)
        self.reason = f"{cause}. {cure}"

    def __str__(self) -> str:
        return (
            f"Students' code cannot be isolated here: {self.reason} "
            "To run it with all your own permissions instead, pass --no-isolation."
        )


class Sandbox(ForkingLauncher):
    shares_files = False
    _contains_descendants = True

    def __init__(self, lessons: Iterable[Lesson], private: Iterable[Path] = ()) -> None:
        """private: files and folders to hide even if they lie among Python's own."""
        if sys.platform != "linux":
            raise NoSandbox("the sandbox needs Linux")
        program = find_program("bwrap")
        if not program:
            raise NoSandbox(
                "bubblewrap is not installed",
                "Get it with `sudo apt install bubblewrap` or "
                "`conda install -c conda-forge bubblewrap`.",
            )
        lessons = list(lessons)
        self._program, self._private, self._course = program, list(private), lessons[0].course
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed on leaving
        self._copies = SupervisedFolder("course")
        self._copies.supervise()
        view.copy_public_parts(self._course, self._copies.path)
        try:
            super().__init__(lessons)
        except OSError as error:
            self._clean_up()
            raise NoSandbox(f"the sandbox did not start ({error})") from error

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self._clean_up()

    def _clean_up(self) -> None:
        self._copies.release()
        self._log.close()

    def _folder(self) -> AbstractContextManager[str]:
        return nullcontext(HOME)

    def _spawn(self, control: socket.socket) -> subprocess.Popen[bytes]:
        with tempfile.TemporaryFile(buffering=0) as seccomp:
            _write_filter(seccomp)
            seccomp.seek(0)
            command = [
                *(self._program, "--seccomp", str(seccomp.fileno()), *_SEPARATION.split()),
                *(_AS_ROOT if os.geteuid() == 0 else _AS_USER).split(),
                *("--perms", "1777", "--tmpfs", str(Path(HOME).parent)),
                *view.file_arguments(self._course, self._private, self._copies.path),
                *(word for f in self._course.hooks.socket_folders() for word in view.show(f)),
                *("--remount-ro", "/dev/pts", "--remount-ro", "/dev", "--remount-ro", "/"),
                *(sys.executable, "-P", "-m", "autograder.running.isolation.confinement"),
                self._warm,
            ]
            return subprocess.Popen(
                command,
                stdin=control.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                pass_fds=[seccomp.fileno()],
                env={**_environment(self._course), **self._settings},
            )

    def _cannot_start(self) -> Unavailable:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        cause = f"the sandbox did not start ({lines[-1] if lines else 'no message'})"
        if _APPARMOR_SYMPTOMS.search(cause):
            return NoSandbox(cause, _APPARMOR_CURE)
        return NoSandbox(cause)


def _write_filter(file: IO[bytes]) -> None:
    try:
        # Late, since importing it loads a library that only Linux has.
        from autograder.running.isolation.system_calls import write_seccomp_filter

        write_seccomp_filter(file)
    except (RuntimeError, OSError) as error:
        raise OSError(f"it needs libseccomp 2.5.2 or later: {error}") from error


def _environment(course: Course) -> dict[str, str]:
    """Built from nothing, but for the two settings without which Python itself may not run."""
    needed = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **WORKER_SETTINGS,
        **dict.fromkeys(("HOME", "TMPDIR"), str(Path(HOME).parent)),
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "PYTHONPATH": os.pathsep.join(view.import_path(course)),
        "USER": "student",
        # Libraries in Rust start threads by the number of cores, and a large machine would run out.
        **dict.fromkeys(("TOKIO_WORKER_THREADS", "RAYON_NUM_THREADS"), "1"),
    }
