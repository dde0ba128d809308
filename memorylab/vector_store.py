"""A throwaway Chroma collection on disk, set up as lesson 11 teaches."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chromadb import Collection


@contextmanager
def scratch_collection() -> Iterator["Collection"]:
    """An empty collection with cosine distance. Its client and folder go when the block ends."""
    import chromadb

    settings = chromadb.Settings(anonymized_telemetry=False)
    with (
        TemporaryDirectory(prefix="memorylab-chroma-", ignore_cleanup_errors=True) as folder,
        chromadb.PersistentClient(folder, settings) as client,
    ):
        yield client.create_collection(
            "memories", embedding_function=None, configuration={"hnsw": {"space": "cosine"}}
        )
