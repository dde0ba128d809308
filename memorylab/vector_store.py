"""A throwaway Chroma collection on disk, set up as lesson 11 teaches."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chromadb import Collection
    from chromadb.api import ClientAPI
    from chromadb.config import Settings

# Chroma searches a graph, and with its default of 16 links a record it can miss some among near
# copies. Up to this many records are all linked to each other, so a check's search is exact.
EXACT_UP_TO = 128
EXACT_COSINE_INDEX: Any = {"space": "cosine", "max_neighbors": EXACT_UP_TO, "num_threads": 1}


@cache
def quiet_settings() -> "Settings":
    from chromadb.config import Settings

    return Settings(anonymized_telemetry=False)


@contextmanager
def scratch_client() -> Iterator["ClientAPI"]:
    """A client on a folder of its own, which goes when the block ends."""
    import chromadb

    settings = quiet_settings().model_copy()  # the client writes its folder into them
    with (
        TemporaryDirectory(prefix="memorylab-chroma-", ignore_cleanup_errors=True) as folder,
        chromadb.PersistentClient(folder, settings) as client,  # type: ignore[attr-defined]
    ):
        yield client


@contextmanager
def scratch_collection() -> Iterator["Collection"]:
    """An empty collection with cosine distance, on a client of its own."""
    with scratch_client() as client:
        yield client.create_collection(
            "memories",
            embedding_function=None,
            configuration={"hnsw": EXACT_COSINE_INDEX.copy()},
        )
