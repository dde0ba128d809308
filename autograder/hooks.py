"""What a course may ask of the grader."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from autograder.errors import Unavailable


class Hooks:
    """A course overrides these in a class of the same name, in its own hooks.py."""

    def warm_up(self) -> None:
        """Slow imports and first calls. It runs before the fork, so it must start no thread."""

    def stand_ins(self) -> AbstractContextManager[object]:
        """Open whenever a learner's code runs for a score."""
        return nullcontext()

    def open_server(self, name: str) -> AbstractContextManager[str]:
        """Gives the URL of an empty server, for one check of an exercise that `needs` it."""
        raise Unavailable(f"This course has no server called {name!r}.")

    def stop_servers(self) -> None:
        """Free the memory of the servers that are idle."""

    def socket_folders(self) -> list[Path]:
        """Where the servers listen. The sandbox shows these folders."""
        return []
