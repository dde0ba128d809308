"""Watching Redis, by wrapping the connections of redis-py."""

from functools import lru_cache
from typing import Any
from unittest import mock

import redis
from redis.client import Pipeline
from redis.connection import AbstractConnection

from autograder.checking.driving import WrongResult
from autograder.language import _
from solutions.shared.stores.probes.probe import Action, Probe, Work

_send = AbstractConnection.send_packed_command
_parse = redis.Redis.parse_response
_execute_pipeline = Pipeline.execute


@lru_cache(maxsize=1)
def _own_client(url: str) -> redis.Redis:
    """A new connection costs more than many cases, so a check's cases share ours."""
    return redis.Redis.from_url(url)


class RedisProbe(Probe):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.address = url

    def watch(self) -> None:
        self.client: Any = _own_client(self.address)
        self.wipe()  # which also opens our one connection before we start counting them
        ours = self.client.connection_pool.get_connection()
        self.client.connection_pool.release(ours)

        def send(connection: AbstractConnection, *arguments: Any, **options: Any) -> None:
            # In a notebook, the server's administrator has a connection in this process too.
            if connection is not ours and connection.username == ours.username:
                if connection not in self.connections:
                    self.connections.append(connection)
                self.before_statement()
            _send(connection, *arguments, **options)

        self.patch(AbstractConnection, "send_packed_command", send)
        self.patch(Pipeline, "execute", _execute_singly)

    def __exit__(self, *error: object) -> None:
        super().__exit__(*error)
        if isinstance(error[1], redis.exceptions.NoPermissionError):
            said = str(error[1])
            raise WrongResult(
                _(
                    t"Redis refused a command, and said `{said}`. The course's server allows the data "
                    t"commands, but not Lua scripts, which `Redis.lock` also uses."
                )
            )

    def is_open(self, connection: AbstractConnection) -> bool:
        return connection._sock is not None

    def cut(self, connection: AbstractConnection) -> None:
        connection.disconnect()

    def is_used(self) -> bool:
        return bool(self.client.dbsize())

    def wipe(self) -> None:
        self.client.flushdb()

    def measure(self, action: Action) -> Work:
        work = Work(rows=0, bytes=0)
        keys = self.client.dbsize()

        def parse(client: Any, connection: Any, command: str, **options: Any) -> Any:
            reply = _parse(client, connection, command, **options)
            if connection in self.connections:
                work["rows"] += keys if command.upper() in ("KEYS", "SCAN") else 1
                work["bytes"] += len(repr(reply))
            return reply

        with mock.patch.object(redis.Redis, "parse_response", parse):
            action()
        return work


def _execute_singly(pipeline: Any, *arguments: Any, **options: Any) -> list[Any]:
    """Without MULTI, another client's commands may land between those of a pipeline."""
    if pipeline.transaction or pipeline.explicit_transaction or pipeline.watching:
        return _execute_pipeline(pipeline, *arguments, **options)
    replies = []
    for command in list(pipeline.command_stack):
        pipeline.command_stack = [command]
        replies += _execute_pipeline(pipeline, *arguments, **options)
    return replies
