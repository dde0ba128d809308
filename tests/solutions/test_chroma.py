"""The collections that checks use."""

import chromadb

from solutions.shared.chroma import empty_collection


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
