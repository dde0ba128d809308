"""A real Chroma collection for a check, at the least cost."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from memorylab.vector_store import EXACT_COSINE_INDEX, quiet_settings


def warm_up() -> None:
    import_module("chromadb.api.rust")
    import_module("chromadb.telemetry.product.posthog")
    quiet_settings()


@contextmanager
def empty_collection(name: str = "") -> Iterator[Any]:
    """In memory, where a write costs less than half as much as one on disk."""
    from chromadb import Collection

    server, unique = _server(), f"memories-{uuid.uuid4().hex}"
    configuration = {"hnsw": EXACT_COSINE_INDEX.copy()}
    model = server.create_collection(name or unique, configuration=configuration)
    collection = Collection(server, model, embedding_function=None)
    try:
        yield collection
    finally:
        # It is not deleted: Chroma would give the lists in its metadata to the next records stored.
        if name:
            collection.modify(name=unique)


@cache
def _server() -> Any:
    """Not `EphemeralClient`: a process has only one of those, and the learner may want it."""
    from chromadb.api import ServerAPI
    from chromadb.config import System

    system = System(quiet_settings().model_copy())
    server = system.instance(ServerAPI)  # type: ignore[type-abstract]
    system.start()
    return server
