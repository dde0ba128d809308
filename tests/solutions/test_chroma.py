"""The collections that checks use."""

import chromadb
import pytest

from solutions.shared.chroma import batching_writes, empty_collection


def test_a_collection_gets_nothing_from_an_earlier_one():
    with empty_collection("same-name") as earlier:
        earlier.add("a", [1.0, 0.0], {"tags": ["tea"]})
    with empty_collection("same-name") as later:
        later.add("b", [1.0, 0.0], {"user_id": "maya"})
        assert later.get()["metadatas"] == [{"user_id": "maya"}]


def test_a_learner_can_have_a_client_in_memory_with_other_settings():
    settings = chromadb.Settings(anonymized_telemetry=False, allow_reset=True)
    with empty_collection() as ours, chromadb.EphemeralClient(settings) as theirs:
        theirs.create_collection("theirs", embedding_function=None)
        ours.add("a", [1.0, 0.0])
        assert ours.count() == 1


@pytest.mark.parametrize("interruption", ["upsert", "add", "delete", "get"])
def test_batched_writes_do_what_single_ones_do(interruption):
    def story(collection):
        counts = []
        for number, (method, name) in enumerate(
            zip(["add", "upsert", "upsert", interruption, "upsert"], "abaac", strict=True)
        ):
            record = [[1.0, number]], [{f"key{number}": number}], [f"Text {number}"]
            getattr(collection, method)([name], *(record if method in ("add", "upsert") else ()))
            counts.append(collection.count())
        return counts

    with empty_collection() as single, empty_collection() as batched:
        with batching_writes(batched):
            assert story(batched) == story(single)
        assert batched.get() == single.get()
