"""PostgreSQL, with a client who owns the schema `public` and has no other privilege."""

import hashlib
import hmac
import secrets
import time
from base64 import b64encode
from pathlib import Path

import psycopg

from memorylab.servers import server
from memorylab.servers.server import LOOPBACK, Server, ServerDied, ServerUnresponsive, new_password

_SETTINGS = {
    # Nothing here has to outlive the server.
    "fsync": "off",
    "full_page_writes": "off",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "min_wal_size": "4MB",
    "max_wal_size": "32MB",
    # No background work, so that the same statements always meet the same plans.
    "autovacuum": "off",
    "jit": "off",
    "max_worker_processes": "0",
    "shared_buffers": "32MB",
    "max_connections": "40",
    "temp_file_limit": "128MB",
    "restart_after_crash": "off",
    "log_min_messages": "fatal",
    "log_min_error_statement": "panic",
    "timezone": "UTC",
}
_INITDB_OPTIONS = (
    "--username=admin --encoding=UTF8 --locale=C --no-sync --wal-segsize=1 --auth=reject"
)
_END_CLIENT_SESSIONS = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
"""


class PostgresServer(Server):
    name = "postgres"
    stop_signal = "SIGQUIT"  # its immediate shutdown, which ends the sessions too

    def prepare(self, programs: Path) -> list[list[str]]:
        way_in = "local postgres all" if self.sockets else f"host postgres all {LOOPBACK}/32"
        settings = {
            **_SETTINGS,
            "hba_file": self.write("hba.conf", [f"{way_in} scram-sha-256"]),
            "listen_addresses": "" if self.sockets else LOOPBACK,
            "unix_socket_directories": self.sockets or "",
            "port": self.port,
            "statement_timeout": f"{server.STATEMENT_SECONDS}s",
        }
        password_file = self.write("password", [_verifier(self.admin_password)])
        data = ["-D", str(self.folder.path / "data")]
        return [
            [str(programs / "initdb"), *data, *_INITDB_OPTIONS.split(), "--pwfile", password_file],
            [str(programs / "postgres"), *data, *(f"--{k}={v}" for k, v in settings.items())],
        ]

    def connect(self) -> None:
        try:
            self._admin = psycopg.connect(self._url("admin", self.admin_password), autocommit=True)
        except psycopg.OperationalError as error:
            raise ServerDied(error) from error
        # With `public` off our path, no function that a client defines can run as administrator.
        self._execute("SET search_path = pg_catalog; DROP SCHEMA public")

    def disconnect(self) -> None:
        self._admin.close()

    def create_account(self) -> str:
        password = new_password()
        self._execute(
            f"CREATE ROLE client LOGIN CONNECTION LIMIT 30 PASSWORD '{_verifier(password)}';"
            "CREATE SCHEMA public AUTHORIZATION client"
        )
        return self._url("client", password)

    def end_slow_statements(self) -> None:
        # A client can switch its own statement_timeout off.
        self._execute(
            f"{_END_CLIENT_SESSIONS} AND state = 'active'"
            f" AND now() - query_start > interval '{server.STATEMENT_SECONDS + 1} seconds'"
        )

    def wipe(self) -> None:
        self._end_client_sessions()  # one of them may hold a lock on the role
        self._execute("ALTER ROLE client NOLOGIN")
        self._end_client_sessions()
        self._execute("DROP OWNED BY client CASCADE; DROP ROLE client")

    def _end_client_sessions(self) -> None:
        deadline = time.monotonic() + server.STATEMENT_SECONDS
        while self._execute(_END_CLIENT_SESSIONS):
            if time.monotonic() > deadline:
                raise ServerUnresponsive("a session will not end")
            time.sleep(0.002)

    def _url(self, user: str, password: str) -> str:
        # The blanks keep PGHOSTADDR and PGOPTIONS in the environment from redirecting a client.
        where = f"host={self.sockets or LOOPBACK}&port={self.port}&hostaddr=&options="
        return f"postgresql://{user}:{password}@/postgres?{where}&sslmode=disable"

    def _execute(self, statements: str) -> int:
        """Run statements as the administrator, and count the rows of the first."""
        try:
            return self._admin.execute(statements.encode(), prepare=False).rowcount
        except psycopg.Error as error:
            raise (ServerDied if self._admin.closed else ServerUnresponsive)(error) from error


def _verifier(password: str) -> str:
    """A password as PostgreSQL stores it (RFC 5802), but hashed once, not 4,096 times.

    The rounds protect guessable passwords. Ours are random, and each login would pay for them.
    """
    salt = secrets.token_bytes(16)
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), salt, 1)
    stored_key = hashlib.sha256(hmac.digest(salted, b"Client Key", "sha256")).digest()
    server_key = hmac.digest(salted, b"Server Key", "sha256")
    parts = (b64encode(part).decode() for part in (salt, stored_key, server_key))
    return "SCRAM-SHA-256$1:{}${}:{}".format(*parts)
