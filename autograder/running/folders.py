"""Private folders that vanish with this process, along with whatever was started in them."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

_SUPERVISOR = Path(__file__).with_name("supervisor.py")
# A socket's path must be short and reachable by the servers' account; TMPDIR may be neither.
_PARENT = "/tmp" if os.name == "posix" else None
_PASSED_ON = ("PATH", "SYSTEMROOT", "COMSPEC", "LD_LIBRARY_PATH")

_supervised: list[SupervisedFolder] = []


def server_account() -> dict[str, Any]:
    """Who runs the servers, as arguments of Popen: nobody for root, and otherwise this user."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class SupervisedFolder:
    """A new folder. After `supervise`, a supervisor process removes it when we release it or die."""

    def __init__(self, label: str) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=f"autograder-{label}-", dir=_PARENT))
        if account := server_account():
            shutil.chown(self.path, account["user"], os.getegid())
            self.path.chmod(0o770)  # root stays able to enter from a sandbox, through its group

    def supervise(self, commands: Sequence[list[str]] = (), stop_signal: str = "SIGTERM") -> None:
        """Start the supervisor. It runs the commands in turn, and ends when the last one does."""
        plan = {
            "folder": str(self.path),
            "commands": commands,
            "stop_signal": stop_signal,
            "account": server_account(),
        }
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - it outlives the folder
        try:
            self.supervisor = subprocess.Popen(
                [sys.executable, "-I", "-S", _SUPERVISOR, json.dumps(plan)],
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=subprocess.STDOUT,
                env={**environment, "LC_ALL": "C"},
                # Jupyter interrupts and kills a kernel's whole group, so stand outside it.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError:
            shutil.rmtree(self.path)
            raise
        _supervised.append(self)

    def log_tail(self) -> str:
        """The end of what the commands printed, on one line."""
        self._log.seek(0)
        return " ".join(self._log.read().decode(errors="replace").split())[-300:]

    def release(self) -> None:
        """Stop the commands and remove the folder. It is safe to call twice."""
        self._let_go()
        self.supervisor.wait()
        if self in _supervised:
            _supervised.remove(self)

    def _let_go(self) -> None:
        assert self.supervisor.stdin
        self.supervisor.stdin.close()
        self._log.close()


@cache
def socket_folder() -> Path:
    """The one folder that holds this process's server sockets, and no data or password."""
    folder = SupervisedFolder("sockets")
    folder.supervise()
    return folder.path


@atexit.register
def _release_all() -> None:
    for folder in _supervised[::-1]:
        folder.release()


def _disown_all() -> None:
    """A forked child must not keep its parent's servers alive, and starts its own if need be."""
    while _supervised:
        _supervised.pop()._let_go()
    socket_folder.cache_clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
