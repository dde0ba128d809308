"""What a check needs to know about a database, whichever one it is."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from typing import Any, Self, TypedDict
from unittest import mock

from autograder.checking.driving import WrongResult
from autograder.language import _

Action = Callable[[], Any]

MOST_PAUSES = 40
# Only a lock that the database knows nothing of runs this out. It ends the race, failing nobody.
PATIENCE_SECONDS = 1.0


class Work(TypedDict):
    rows: int  # looked at by the database
    bytes: int  # handed to Python


class Probe(ABC):
    """Inside `with`, sees every connection that an answer opens and every statement it sends."""

    address: str

    def __init__(self) -> None:
        self.connections: list[Any] = []
        self.undo = ExitStack()
        self.last_used: object = None  # the latest statement's connection, where that matters
        self.workers_share_a_connection = False
        self._at_statement: Action | None = None

    def __enter__(self) -> Self:
        self.watch()
        return self

    def __exit__(self, *error: object) -> None:
        with self.undo:
            self.cut_connections()

    @abstractmethod
    def watch(self) -> None:
        """Set `address` to a database, and patch the client library."""

    @abstractmethod
    def is_open(self, connection: Any) -> bool: ...

    @abstractmethod
    def is_used(self) -> bool:
        """Whether anything has reached the database."""

    @abstractmethod
    def wipe(self) -> None:
        """Empty the database."""

    @abstractmethod
    def measure(self, action: Action) -> Work: ...

    def cut(self, connection: Any) -> None:
        connection.close()

    def holds_locks(self) -> bool:
        """Whether one of the answer's connections is in a transaction that blocks writers."""
        return False

    def shuts_others_out(self) -> bool:
        """Whether a second worker could only wait, were it to start now."""
        return False

    def someone_waits(self) -> bool:
        """Whether one of the answer's connections is waiting for another's lock."""
        return False

    def patch(self, owner: object, name: str, replacement: object) -> None:
        self.undo.enter_context(mock.patch.object(owner, name, replacement))

    def before_statement(self) -> None:
        if self._at_statement:
            self._at_statement()

    @contextmanager
    def at_each_statement(self, action: Action) -> Iterator[None]:
        self._at_statement = action
        try:
            yield
        finally:
            self._at_statement = None

    def cut_connections(self) -> None:
        """What the end of a process does: uncommitted work is lost."""
        while self.connections:
            self.cut(self.connections.pop())

    def insist_on_commit(self, call: str) -> None:
        if self.holds_locks():
            raise WrongResult(
                _(
                    t"`{call}` finished with its transaction still open, which locks every other "
                    t"worker out and loses the work if the program stops. Is it committed, or "
                    t"rolled back on an error?"
                )
            )

    def races(self) -> Iterator[Race]:
        """One race for each statement of the first worker, however many it turns out to send."""
        for pause_before in range(1, MOST_PAUSES + 1):
            race = Race(self, pause_before)
            yield race
            if not race.paused or race.gave_up:
                return


class Race:
    """Two workers in a set order: the first is held before one statement while the second runs.

    If the second has to wait for a lock, the first goes on. Every order is one that could
    happen in production, so a right answer passes however fast or slow the machine is.
    """

    def __init__(self, probe: Probe, pause_before: int) -> None:
        self.probe = probe
        self.statements_to_go = pause_before
        self.paused = self.gave_up = False

    def run(self, first: Action, second: Action) -> Any:
        """Run both to their end, and return the second's result."""
        started: list[Future[Any]] = []

        def at_statement() -> None:
            self.statements_to_go -= 1
            if self.statements_to_go == 0:
                self.probe._at_statement, self.paused = None, True
                if not (self.probe.workers_share_a_connection or self.probe.shuts_others_out()):
                    started.append(thread.submit(second))
                    self._wait_for(started[0])

        with ThreadPoolExecutor(1) as thread:
            with self.probe.at_each_statement(at_statement):
                first()
            return started[0].result() if started else second()

    def _wait_for(self, second: Future[Any]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while wait([second], timeout=0.003).not_done and not self.probe.someone_waits():
            if time.monotonic() > deadline:
                self.gave_up = True
                return
