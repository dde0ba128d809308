"""A real Chroma collection for a check, at the least cost."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from memorylab.vector_store import EXACT_COSINE_INDEX, quiet_settings

_COLUMNS = ("ids", "embeddings", "metadatas", "documents")


def warm_up() -> None:
    import_module("chromadb.api.rust")
    import_module("chromadb.telemetry.product.posthog")
    quiet_settings()


@contextmanager
def empty_collection(name: str = "") -> Iterator[Any]:
    """In memory, where a write costs less than half as much as one on disk."""
    server, unique = _server(), f"memories-{uuid.uuid4().hex}"
    configuration = {"hnsw": EXACT_COSINE_INDEX.copy()}
    model = server.create_collection(name or unique, configuration=configuration)
    collection = _collection_class()(server, model, embedding_function=None)
    try:
        yield collection
    finally:
        # It is not deleted: Chroma would give the lists in its metadata to the next records stored.
        if name:
            collection.modify(name=unique)


@contextmanager
def batching_writes(collection: Any) -> Iterator[None]:
    """Chroma takes as long over one record as over ten, so a run of writes becomes one."""
    server = collection._client
    batch = collection._client = _Batch(server, collection.get(include=[])["ids"])
    try:
        yield
    finally:
        collection._client = server
        batch.finish()


class _Batch:
    """Stands before the server, and holds writes back for as long as no call could tell."""

    def __init__(self, server: Any, ids: list[str]) -> None:
        self._server, self._ids = server, set(ids)
        self._waiting: dict[str, list[Any]] = {column: [] for column in _COLUMNS}
        self._target: dict[str, Any] = {}
        self._is_finished = False

    def __getattr__(self, name: str) -> Any:
        self.finish()
        return getattr(self._server, name)

    def _count(self, **call: Any) -> Any:
        return self._server._count(**call) if self._is_finished else len(self._ids)

    def _get(self, **call: Any) -> Any:
        if not call["ids"] or self._is_waiting(call["ids"]):
            self._write()
        return self._server._get(**call)

    def _add(self, **call: Any) -> Any:
        if not self._ids.isdisjoint(call["ids"]):
            self.finish()
        return self._hold(call) or self._server._add(**call)

    def _upsert(self, **call: Any) -> Any:
        return self._hold(call) or self._server._upsert(**call)

    def _hold(self, call: dict[str, Any]) -> bool:
        if call["uris"] or any(call[column] is None for column in _COLUMNS):
            self.finish()
        if self._is_finished:
            return False
        if self._is_waiting(call["ids"]):
            self._write()
        self._ids.update(call["ids"])
        for column in _COLUMNS:
            self._waiting[column] += deepcopy(call[column])
        self._target = call
        return True

    def _is_waiting(self, ids: list[str]) -> bool:
        return not set(ids).isdisjoint(self._waiting["ids"])

    def finish(self) -> None:
        self._is_finished = True
        self._write()

    def _write(self) -> None:
        records, self._waiting = self._waiting, {column: [] for column in _COLUMNS}
        if records["ids"]:
            self._server._upsert(**self._target | records)


@cache
def _collection_class() -> Any:
    import chromadb

    class Collection(chromadb.Collection):
        @cached_property
        def schema(self) -> Any:
            """Chroma parses it again for every write."""
            return super().schema

    return Collection


@cache
def _server() -> Any:
    """Not `EphemeralClient`: a process has only one of those, and the learner may want it."""
    from chromadb.api import ServerAPI
    from chromadb.config import System

    system = System(quiet_settings().model_copy())
    server = system.instance(ServerAPI)  # type: ignore[type-abstract]
    system.start()
    return server
