"""A throwaway Chroma collection on disk, set up as lesson 11 teaches."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chromadb import Collection

# Chroma searches a graph, and with its default of 16 links a record it can miss some among near
# copies. Up to this many records are all linked to each other, so a check's search is exact.
EXACT_UP_TO = 128


@contextmanager
def scratch_collection() -> Iterator["Collection"]:
    """An empty collection with cosine distance. Its client and folder go when the block ends."""
    import chromadb
    from chromadb.config import Settings

    settings = Settings(anonymized_telemetry=False)
    with (
        TemporaryDirectory(prefix="memorylab-chroma-", ignore_cleanup_errors=True) as folder,
        chromadb.PersistentClient(folder, settings) as client,  # type: ignore[attr-defined]
    ):
        yield client.create_collection(
            "memories",
            embedding_function=None,
            configuration={
                "hnsw": {
                    "space": "cosine",
                    "max_neighbors": EXACT_UP_TO,
                    "ef_construction": EXACT_UP_TO,
                    "ef_search": EXACT_UP_TO,
                }
            },
        )
