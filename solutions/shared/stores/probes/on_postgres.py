"""Watching PostgreSQL, by wrapping psycopg and by asking the server."""

import re
from collections.abc import Iterable
from typing import Any, LiteralString
from unittest import mock

import psycopg
from psycopg import sql

from solutions.shared.stores.probes.probe import Action, Probe, Work

_wait = psycopg.Connection.wait
_execute = psycopg.Cursor.execute
_execute_many = psycopg.Cursor.executemany

# On tables this small the planner would rather scan. So we plan each query in several ways (what
# to discourage, and whether to gather statistics first) and count the best that the indexes allow.
_SCANS = ("seqscan", "bitmapscan", "hashjoin", "mergejoin")
_WAYS_TO_PLAN = ((_SCANS, False), ((*_SCANS, "hashagg", "sort"), False), (_SCANS, True))
_FEW_ROWS = 3  # no other plan could do much better
_WRITERS_LOCKS = """
    SELECT FROM pg_locks
    WHERE pid = ANY(%s) AND locktype <> 'virtualxid' AND mode <> 'AccessShareLock'
"""
_FIRST_COLUMNS = """
    SELECT relname, attname FROM pg_index
    JOIN pg_class ON pg_class.oid = indexrelid AND relnamespace = 'public'::regnamespace
    JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
"""
_SMALL_COUNTERS = (
    "SELECT FROM pg_sequences WHERE schemaname = 'public' AND data_type = 'int2'::regtype"
)
_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"


_own_connections: dict[str, psycopg.Connection[Any]] = {}


def _own_connection(url: str) -> psycopg.Connection[Any]:
    """Our own connection. A new one costs more than most cases, so a check's cases share it."""
    if url not in _own_connections or _own_connections[url].closed:
        while _own_connections:
            _own_connections.popitem()[1].close()
        _own_connections[url] = psycopg.connect(url, autocommit=True)
    return _own_connections[url]


class PostgresProbe(Probe):
    def __init__(self, url: str, keeps_tables: bool = False) -> None:
        super().__init__()
        self.address, self._keeps_tables = url, keeps_tables
        self._first_columns: dict[str, str] = {}

    def watch(self) -> None:
        self._ours = _own_connection(self.address)
        if not self._keeps_tables:
            self.wipe()

        def wait(connection: psycopg.Connection[Any], *arguments: Any, **options: Any) -> Any:
            """Every exchange with the server passes through here."""
            # In a notebook, the server's administrator has a connection in this process too.
            if connection is not self._ours and connection.info.user == self._ours.info.user:
                if connection not in self.connections:
                    self.connections.append(connection)
                self.before_statement()
            return _wait(connection, *arguments, **options)

        self.patch(psycopg.Connection, "wait", wait)
        self.patch(psycopg.Cursor, "executemany", _execute_singly)

    def is_open(self, connection: psycopg.Connection[Any]) -> bool:
        return not connection.closed

    def is_used(self) -> bool:
        return bool(self._ours.execute(_TABLES).rowcount)

    def wipe(self) -> None:
        self._on_every_table("DROP TABLE {} CASCADE")

    def has_small_counter(self) -> bool:
        return bool(self._ours.execute(_SMALL_COUNTERS).rowcount)

    def holds_locks(self) -> bool:
        # A connection that has been closed keeps its locks for a moment; it does not count.
        ids = [connection.info.backend_pid for connection in filter(self.is_open, self.connections)]
        return bool(self._ours.execute(_WRITERS_LOCKS, [ids]).rowcount)

    def someone_waits(self) -> bool:
        return bool(self._ours.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)

    def measure(self, action: Action) -> Work:
        queries = []
        work = Work(rows=0, bytes=0)

        def execute(cursor: Any, query: Any, params: Any = None, **options: Any) -> Any:
            _execute(cursor, query, params, **options)
            result = cursor.pgresult
            is_query = (cursor.statusmessage or "").startswith("SELECT")
            if is_query and cursor.connection in self.connections:
                queries.append((query, params))
                for row in range(result.ntuples):
                    values = (result.get_value(row, column) for column in range(result.nfields))
                    work["bytes"] += sum(len(value or b"") for value in values)
            return cursor

        with mock.patch.object(psycopg.Cursor, "execute", execute):
            action()
        self._first_columns = self._first_columns or dict(self._ours.execute(_FIRST_COLUMNS))
        for query, params in queries:
            work["rows"] += self._fewest_rows_read(query, params)
        return work

    def _fewest_rows_read(self, query: Any, params: Any) -> int:
        counts = []
        for way in _WAYS_TO_PLAN:
            counts.append(self._rows_read(query, params, *way))
            if counts[-1] <= _FEW_ROWS:
                break
        return min(counts)

    def _on_every_table(self, statement: LiteralString) -> None:
        if tables := [sql.Identifier(name) for (name,) in self._ours.execute(_TABLES)]:
            self._ours.execute(sql.SQL(statement).format(sql.SQL(",").join(tables)))

    def _rows_read(
        self, query: Any, params: Any, discouraged: tuple[str, ...], analyse: bool
    ) -> int:
        text = query.decode() if isinstance(query, bytes) else query
        text = text.as_string(self._ours) if isinstance(text, sql.Composable) else text
        try:
            with self._ours.transaction(force_rollback=True):
                if analyse:
                    self._on_every_table("ANALYZE {}")
                settings = (f"SET LOCAL enable_{way} = off;" for way in discouraged)
                self._ours.execute("".join(settings).encode())
                explain = f"EXPLAIN (ANALYZE, FORMAT JSON) {text}".encode()
                [([report],)] = self._ours.execute(explain, params, prepare=False).fetchall()
        except psycopg.Error, TypeError:
            return 0  # it needs the answer's own session, so it gets the benefit of the doubt
        return self._rows_scanned(report["Plan"])

    def _rows_scanned(self, step: dict[str, Any]) -> int:
        rows = step["Actual Rows"] + step.get("Rows Removed by Filter", 0)
        own = round(rows * step["Actual Loops"]) if "Relation Name" in step else 0
        if own and self._walks_the_index(step):
            count = sql.SQL("SELECT count(*) FROM {}").format(sql.Identifier(step["Relation Name"]))
            [(own,)] = self._ours.execute(count)
        return own + sum(map(self._rows_scanned, step.get("Plans", [])))

    def _walks_the_index(self, step: dict[str, Any]) -> bool:
        """A search that ignores an index's first column passes entries that EXPLAIN leaves out."""
        column, condition = (
            self._first_columns.get(step.get("Index Name", "")),
            step.get("Index Cond"),
        )
        return bool(column and condition and not re.search(rf"\b{re.escape(column)}\b", condition))


def _execute_singly(cursor: Any, query: Any, params_seq: Iterable[Any], **options: Any) -> None:
    """Inside a transaction, another writer's rows may land between those of `executemany`."""
    connection = cursor.connection
    alone = connection.autocommit and connection.info.transaction_status.name == "IDLE"
    if alone or options.get("returning"):
        return _execute_many(cursor, query, params_seq, **options)
    for params in params_seq:
        cursor.execute(query, params)
