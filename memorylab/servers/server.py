"""What the two servers share: starting, stopping, and measuring what they take up."""

import itertools
import os
import secrets
import shutil
import socket
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.language import _
from autograder.running.folders import SupervisedFolder, server_account, socket_folder
from autograder.running.processes import descendants
from memorylab.errors import Unavailable
from memorylab.servers.programs import TITLES

UNIX_SOCKETS = os.name == "posix"
LOOPBACK = "127.0.0.1"
START_SECONDS = 60
STATEMENT_SECONDS = 10.0

_socket_numbers = itertools.count(50_001)


class ServerDied(Exception):
    """The administrator's connection is lost. No client can cut it, so the server has died."""


class ServerUnresponsive(Exception):
    """The server is there, but what a client did keeps it from obeying the administrator."""


def new_password() -> str:
    return secrets.token_hex(16)


class Server(ABC):
    """One running server, with room for one client at a time."""

    name: str
    stop_signal: str

    def __init__(self, programs: Path) -> None:
        self.sockets = socket_folder() if UNIX_SOCKETS else None
        self.port = next(_socket_numbers) if self.sockets else _free_port()
        self.admin_password = new_password()
        self.folder = SupervisedFolder(self.name)
        try:
            commands = self.prepare(programs)
        except BaseException:
            shutil.rmtree(self.folder.path)  # it has no supervisor yet
            raise
        self.folder.supervise(commands, self.stop_signal)
        try:
            self._wait_until_up()
        except BaseException:
            self.folder.release()
            raise

    @abstractmethod
    def prepare(self, programs: Path) -> list[list[str]]:
        """Write the settings into the folder. Returns the commands to run, the server last."""

    @abstractmethod
    def connect(self) -> None:
        """Open the administrator's connection, kept so that a client cannot crowd it out."""

    @abstractmethod
    def disconnect(self) -> None:
        """Close the administrator's connection."""

    @abstractmethod
    def create_account(self) -> str:
        """Make a client account with an empty space, and return its URL."""

    @abstractmethod
    def end_slow_statements(self) -> None:
        """Deal with statements that have run too long, or raise ServerUnresponsive."""

    @abstractmethod
    def wipe(self) -> None:
        """Remove the client's account, connections and data."""

    def write(self, name: str, lines: list[str]) -> str:
        """Write a file that the server can read, whatever our umask. The folder is private."""
        path = self.folder.path / name
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        path.chmod(0o644)
        return str(path)

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return descendants(psutil.Process(self.folder.supervisor.pid))
        return []

    def memory_bytes(self) -> int:
        total = 0
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total

    def disk_bytes(self) -> int:
        return _bytes_in(self.folder.path)

    def stop(self) -> None:
        self.folder.release()
        self.disconnect()
        for leftover in self.sockets.glob(f"*.{self.port}*") if self.sockets else ():
            leftover.unlink(missing_ok=True)

    def _wait_until_up(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.folder.supervisor.poll() is None and time.monotonic() < deadline:
            with suppress(ServerDied):
                return self.connect()
            time.sleep(0.02)
        cause = self.folder.log_tail() or _(t"no answer in {START_SECONDS} seconds")
        advice = _("Reinstall it, or put a working copy first on the PATH.")
        if server_account():
            advice += " " + _("For root it runs as the user nobody, so it cannot live under /root.")
        title = TITLES[self.name]
        raise Unavailable(_(t"{title} did not start ({cause}). {advice}"))


def _bytes_in(folder: os.PathLike[str]) -> int:
    total = 0
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                is_folder = entry.is_dir(follow_symlinks=False)
                total += _bytes_in(entry) if is_folder else entry.stat().st_size
    return total


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])
