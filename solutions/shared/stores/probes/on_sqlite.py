"""Watching SQLite, through the callbacks that its connections offer."""

import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from types import FunctionType
from typing import Any

from autograder.checking.driving import WrongResult
from autograder.language import _
from solutions.shared.stores.probes.probe import Action, Probe, Work

FILE_NAME = "checked.db"
STEPS_A_ROW = 3  # the fewest that SQLite's virtual machine takes to pass over a row

_connect = sqlite3.connect


def namespace_of(answer: object) -> dict[str, Any]:
    """The globals of a function, or of a class's methods."""
    members = [answer, *(m for cls in getattr(answer, "__mro__", ()) for m in vars(cls).values())]
    home = getattr(answer, "__module__", None)
    functions = (member for member in members if isinstance(member, FunctionType))
    return next((f.__globals__ for f in functions if f.__globals__.get("__name__") == home), {})


class SQLiteProbe(Probe):
    def __init__(self, namespace: dict[str, Any]) -> None:
        super().__init__()
        self._namespace = namespace
        self._measuring = self._impatient = self._first_is_reading = False
        self._steps = self._bytes = 0

    def __exit__(self, *error: object) -> None:
        super().__exit__(*error)
        if not isinstance(error[1], sqlite3.OperationalError):
            return
        said = str(error[1])
        if "within a transaction" in said:
            raise WrongResult(
                _(
                    t"SQLite said `{said}`. Something earlier left one open. Is every write "
                    t"committed, in `create` too, and rolled back on any error?"
                )
            )
        if "is locked" in said:
            raise WrongResult(
                _(
                    t"SQLite said `{said}`. A worker has to wait its turn. It cannot wait after a plain "
                    t"`BEGIN` and a read, or with `timeout=0`. `BEGIN IMMEDIATE` waits for the lock."
                )
            )

    def watch(self) -> None:
        folder = self.undo.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        self.address = str(Path(folder, FILE_NAME))
        self.patch(sqlite3, "connect", self.connect)
        for name, value in list(self._namespace.items()):
            if value is _connect:  # from sqlite3 import connect
                self._namespace[name] = self.connect
                self.undo.callback(self._namespace.__setitem__, name, _connect)

    def connect(self, database: Any, *arguments: Any, **options: Any) -> sqlite3.Connection:
        options["check_same_thread"] = False  # a race runs its second worker in a thread
        connection: sqlite3.Connection = _connect(database, *arguments, **options)
        if FILE_NAME not in str(database):
            return connection
        self._impatient |= options.get("timeout") == 0
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA synchronous = OFF")  # no check need wait for the disk

        def trace(statement: str) -> None:
            self.last_used = connection
            self.before_statement()

        connection.set_trace_callback(trace)
        self.connections.append(connection)
        if self._measuring:
            self._meter(connection)
        return connection

    def is_open(self, connection: sqlite3.Connection) -> bool:
        with suppress(sqlite3.ProgrammingError):
            return bool(connection.cursor())
        return False

    def is_used(self) -> bool:
        return any(path.stat().st_size for path in self._files())

    def wipe(self) -> None:
        for path in self._files():
            path.unlink()

    def holds_locks(self) -> bool:
        return self._blocks("BEGIN EXCLUSIVE")

    def shuts_others_out(self) -> bool:
        # SQLite's locks cover the whole file, but a reader's lets a writer get as far as COMMIT.
        writing = self._blocks("BEGIN IMMEDIATE")
        self._first_is_reading = not writing and self.holds_locks()
        return writing and not self._impatient

    def someone_waits(self) -> bool:
        # A writer that is waiting to commit keeps new readers out.
        return self._first_is_reading and self._blocks("SELECT 1 FROM sqlite_master")

    def measure(self, action: Action) -> Work:
        self._steps = self._bytes = 0
        for connection in filter(self.is_open, self.connections):
            self._meter(connection)
        self._measuring = True
        action()
        self._measuring = False
        for connection in filter(self.is_open, self.connections):
            connection.set_progress_handler(None, 0)
        return Work(rows=self._steps // STEPS_A_ROW, bytes=self._bytes)

    def _blocks(self, statement: str) -> bool:
        with closing(_connect(self.address, timeout=0)) as visitor:
            try:
                visitor.execute(statement)
            except sqlite3.OperationalError:
                return True
        return False

    def _meter(self, connection: sqlite3.Connection) -> None:
        def count_step() -> None:
            self._steps += 1

        def count_text(text: bytes) -> str:
            self._bytes += len(text)
            return text.decode()

        connection.set_progress_handler(count_step, 1)
        if connection.text_factory is str:
            connection.text_factory = count_text  # it counts on `self`, so it can stay for good

    def _files(self) -> list[Path]:
        return list(Path(self.address).parent.glob(f"{FILE_NAME}*"))
