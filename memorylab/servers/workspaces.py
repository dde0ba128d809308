"""Gives a server to one client at a time, empty before and after.

Neither server can hide one account's key names or table names from another, so workspaces that
are open at the same moment get a server each. Those that follow one another share one.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from autograder.language import _
from memorylab.errors import Unavailable
from memorylab.servers.programs import NAMES, TITLES, missing, program_folder

if TYPE_CHECKING:
    from memorylab.servers.monitor import ResourceMonitor
    from memorylab.servers.server import Server

FULL_DISK_BYTES = 8 * 2**20

_idle: dict[str, list[Server]] = {name: [] for name in NAMES}


@contextmanager
def workspace(name: str) -> Iterator[str]:
    """The URL of an empty space on a private "redis" or "postgres" server, wiped afterwards.

    Raises Unavailable if the server cannot start, or on leaving if it died meanwhile. Code that
    goes past a limit only loses its connections: that is its own failure, not the server's.
    """
    from memorylab.servers.monitor import ResourceMonitor

    server, url = _acquire(name)
    monitor = ResourceMonitor(server)
    monitor.start()
    try:
        yield url
    finally:
        monitor.finish()
        if not monitor.stopped_server:
            _release(monitor)


def stop() -> None:
    """Stop every server that has no open workspace. The next workspace starts a new one."""
    for servers in _idle.values():
        while servers:
            servers.pop().stop()


def _acquire(name: str) -> tuple[Server, str]:
    from memorylab.servers.server import ServerDied, ServerUnresponsive

    while _idle.get(name):
        server = _idle[name].pop()
        with suppress(ServerDied, ServerUnresponsive):
            return server, server.create_account()
        server.stop()
    server = _start(name)
    try:
        return server, server.create_account()
    except (ServerDied, ServerUnresponsive) as error:
        server.stop()
        title = TITLES[name]
        raise Unavailable(
            _(
                t"{title} started but could not make an account ({error}). "
                t"The course needs Redis 6 or PostgreSQL 13, or later."
            )
        ) from error


def _start(name: str) -> Server:
    programs = program_folder(name)
    if programs is None:
        raise Unavailable(missing(name))
    try:
        if name == "redis":
            from memorylab.servers.redis_server import RedisServer

            return RedisServer(programs)
        from memorylab.servers.postgres_server import PostgresServer

        return PostgresServer(programs)
    except OSError as error:
        title = TITLES[name]
        raise Unavailable(_(t"{title} did not start ({error}).")) from error


def _release(monitor: ResourceMonitor) -> None:
    """Wipe the server for the next client, or stop it if it cannot be made as good as new."""
    from memorylab.servers.server import ServerDied, ServerUnresponsive

    server, reusable = monitor.server, False
    title, disk = TITLES[server.name], server.folder.path.parent
    try:
        if shutil.disk_usage(disk).free < FULL_DISK_BYTES:
            raise Unavailable(
                _(t"{title} ran out of disk. Free some space in {disk} and try again.")
            )
        with suppress(ServerUnresponsive):
            server.wipe()
            reusable = not monitor.used_much
    except ServerDied as error:
        raise Unavailable(
            _(t"{title} stopped while in use. Try again: it will restart.")
        ) from error
    finally:
        if reusable:
            _idle[server.name].append(server)
        else:
            server.stop()


def _forget_parents_servers() -> None:
    for servers in _idle.values():
        servers.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_parents_servers)
