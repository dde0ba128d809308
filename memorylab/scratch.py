"""A throwaway folder for a memory of any design."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="memorylab-", ignore_cleanup_errors=True) as folder:
        try:
            yield Path(folder)
        finally:
            _close_chroma(Path(folder).name)


def _close_chroma(folder_name: str) -> None:
    # Chroma keeps every folder open until its clients are closed, and a memory has no `close`.
    # A few runs of a check would use up a kernel's files. No public call closes one by its path.
    if module := sys.modules.get("chromadb.api.shared_system_client"):
        clients = module.SharedSystemClient
        for path in [path for path in clients._identifier_to_system if folder_name in str(path)]:
            while path in clients._identifier_to_system:
                clients._release_system(path)
