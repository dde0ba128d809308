"""What the three Chroma exercises share."""

import builtins
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from itertools import pairwise
from typing import Any
from unittest import mock

import numpy as np

from autograder.checking.driving import brief
from autograder.checking.exercise import Finding
from memorylab.embeddings import embed
from memorylab.vector_store import EXACT_COSINE_INDEX, quiet_settings

CITIES = ["Bandung", "Surabaya", "Medan", "Bogor", "Malang", "Makassar", "Padang", "Denpasar"]
OWN_VECTORS = "Pass `embed([text])` for the vectors: this collection has no model of its own."


def warm_up() -> None:
    import_module("chromadb.api.rust")
    import_module("chromadb.telemetry.product.posthog")
    quiet_settings()


@contextmanager
def empty_collection() -> Iterator[Any]:
    """Real Chroma, in memory, where a write costs about a third of one on disk."""
    from chromadb import Collection

    server, name = _server(), f"memories-{uuid.uuid4().hex}"
    model = server.create_collection(name, configuration={"hnsw": dict(EXACT_COSINE_INDEX)})
    try:
        yield Collection(server, model, embedding_function=None)
    finally:
        server.delete_collection(name)


@cache
def _server() -> Any:
    """Not `EphemeralClient`: a process has only one of those, and the learner may want it."""
    from chromadb.api import ServerAPI
    from chromadb.config import System

    system = System(quiet_settings().model_copy())
    server = system.instance(ServerAPI)  # type: ignore[type-abstract]
    system.start()
    return server


@contextmanager
def another_hash_salt() -> Iterator[None]:
    """`hash` as a new process would have it. A real one would spend seconds importing Chroma."""
    real = builtins.hash
    with mock.patch.object(builtins, "hash", lambda value: real(("restarted", value))):
        yield


def read_alike(marks: Sequence[str], right: str) -> tuple[str, dict[str, list[str]]]:
    """A left part and, for each mark, a pair that reads as it and `right` do, joined by that mark.

    All the pairs share that left part, so each mark costs one write.
    """
    left = "".join(f"{mark}{place}" for place, mark in enumerate(marks)).join("az")
    pairs = {"": [left[:-1], left[-1] + right]}
    for mark in marks:
        head, tail = left.split(mark, 1)
        pairs[mark] = [head, tail + mark + right]
    return left, pairs


def joined_by(mark: str) -> str:
    return (
        f"Joined by {repr(mark) if mark else 'nothing'}, different parts can read alike: "
        "`json.dumps` of a list keeps them apart."
    )


def added(answer: Callable[..., object], collection: Any, writes: list[list[str]]) -> list[int]:
    """By how many records each call makes the collection grow."""
    counts = [collection.count()]
    for arguments in writes:
        answer(collection, *arguments)
        counts.append(collection.count())
    return [after - before for before, after in pairwise(counts)]


def first_lost(writes: list[tuple[list[str], str]], growths: list[int]) -> str | None:
    """What to say of the first write that added no record, if there is one."""
    for (_, likely), growth in zip(writes, growths, strict=True):
        if growth < 1:
            return likely
    return None


def stored(collection: Any) -> list[dict[str, Any]]:
    """Each record's id, owner and text, and whether its vector is that text's."""
    found = collection.get(include=["documents", "metadatas", "embeddings"])
    columns = (found[key] for key in ("ids", "documents", "metadatas", "embeddings"))
    return [
        {
            "id": record_id,
            "user_id": (metadata or {}).get("user_id"),
            "text": text,
            "embedded": np.allclose(vector, embed([text or ""])[0], atol=1e-4),
        }
        for record_id, text, metadata, vector in zip(*columns, strict=True)
    ]


def owned(records: list[dict[str, Any]]) -> list[list[str]]:
    return [[record["user_id"], record["text"]] for record in records]


def whole_record(records: list[dict[str, Any]], user_id: str, text: str) -> Finding:
    """Judges a collection after its first write."""
    if len(records) != 1:
        return f"The first call stored {len(records)} records; expected 1."
    record = records[0]
    if record["text"] != text:
        return f"The document is {brief(record['text'])}; expected {text!r}. Pass `documents`."
    if record["user_id"] != user_id:
        return f'The metadata has {brief(record["user_id"])} as "user_id"; expected {user_id!r}.'
    return (
        None if record["embedded"] else "The vector is not that of the text. Embed the text alone."
    )
