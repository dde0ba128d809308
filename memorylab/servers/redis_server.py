"""Redis 6 or later, with a client who may use the data commands and nothing else."""

from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from memorylab.servers import server
from memorylab.servers.server import LOOPBACK, Server, ServerDied, ServerUnresponsive, new_password

_SETTINGS = [
    'save ""',
    "loglevel warning",
    "databases 1",
    "maxclients 64",
    "maxmemory 128mb",
    "maxmemory-policy noeviction",
    "proto-max-bulk-len 16mb",
    "client-query-buffer-limit 32mb",
    "client-output-buffer-limit normal 64mb 0 0",
]
# No Lua: a script cannot be stopped once it has written, and has often escaped its sandbox.
_CLIENT_RIGHTS = (
    "~* +@read +@write +@keyspace +@transaction +@connection -@admin -@dangerous -@scripting "
    "+keys +flushdb +info +time"
)


class RedisServer(Server):
    name = "redis"
    stop_signal = "SIGKILL"

    def prepare(self, programs: Path) -> list[list[str]]:
        listen = [f"bind {LOOPBACK}", f"port {self.port}"]
        if self.sockets:
            listen = ["port 0", f'unixsocket "{self.sockets}/redis.{self.port}"']
            listen.append("unixsocketperm 777")
        settings = [*_SETTINGS, *listen, f"requirepass {self.admin_password}"]
        return [[str(programs / "redis-server"), self.write("redis.conf", settings)]]

    def connect(self) -> None:
        self._admin = redis.Redis.from_url(
            self._url("default", self.admin_password),
            socket_timeout=server.STATEMENT_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
        self._command("PING")

    def disconnect(self) -> None:
        self._admin.close()

    def create_account(self) -> str:
        password = new_password()
        self._command("ACL", "SETUSER", "client", "on", f">{password}", *_CLIENT_RIGHTS.split())
        return self._url("client", password)

    def end_slow_statements(self) -> None:
        self._command("PING")  # Redis runs one command at a time, so a long one holds this up

    def wipe(self) -> None:
        self._command("ACL", "DELUSER", "client")  # which also closes the client's connections
        self._command("FLUSHALL")
        self._command("CONFIG", "RESETSTAT")

    def _url(self, user: str, password: str) -> str:
        if self.sockets:
            return f"unix://{user}:{password}@{self.sockets}/redis.{self.port}"
        return f"redis://{user}:{password}@{LOOPBACK}:{self.port}"

    def _command(self, *words: str) -> None:
        try:
            self._admin.execute_command(*words)
        except redis.ConnectionError as error:
            raise ServerDied(error) from error
        except redis.RedisError as error:
            raise ServerUnresponsive(error) from error
