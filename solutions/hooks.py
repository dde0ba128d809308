"""What this course needs of the grader. Each method imports late, so that commands start fast."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from autograder import hooks


class Hooks(hooks.Hooks):
    def warm_up(self) -> None:
        from memorylab.tokens import text_tokens

        with self.stand_ins():
            text_tokens("Hello")  # an empty text would not load the vocabulary

    @contextmanager
    def stand_ins(self) -> Iterator[None]:
        """No score depends on a real model, and no check spends money."""
        from memorylab.embeddings import practice_vectors
        from memorylab.model.client import practice_only

        with practice_vectors(), practice_only():
            yield

    def open_server(self, name: str) -> AbstractContextManager[str]:
        from memorylab import servers

        return servers.workspace(name)

    def stop_servers(self) -> None:
        from memorylab import servers

        servers.stop()

    def socket_folders(self) -> list[Path]:
        from memorylab import servers

        return [servers.socket_folder()]
