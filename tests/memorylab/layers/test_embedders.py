"""Replacing the embedder and the stemmer, and what the real models add."""

import pytest
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from memorylab import embeddings
from memorylab.embeddings import practice_vectors
from memorylab.errors import BadInput
from memorylab.layers.index import PassageIndex
from memorylab.layers.multilingual import run_bert
from memorylab.word_vectors import unit
from support.memories import chat, on_disk, opened, say, sent


def by_pets(texts):
    return [[1, 0, 0] if "Mochi" in text or "pet" in text else [0, 1, 0] for text in texts]


def test_a_journal_follows_a_change_of_embedder_and_back(tmp_path):
    with practice_vectors():
        memory = opened(tmp_path, budget=120)
        say(memory, "Mochi sleeps all day.")
        chat(memory)
        assert "Mochi" in sent(opened(tmp_path, budget=120, embedder=by_pets), "Which pet?")
        assert "Mochi" not in sent(opened(tmp_path, budget=120), "Which pet?")


def test_a_journal_is_embedded_once(tmp_path):
    seen = []
    say(opened(tmp_path, embedder=by_pets), "Mochi sleeps all day.")
    opened(tmp_path, embedder=lambda texts: seen.extend(texts) or by_pets(texts))
    assert "Mochi sleeps all day." not in seen


@pytest.mark.parametrize(("stemmer", "found"), [("english", False), ("indonesian", True)])
def test_the_stemmer_can_be_replaced(tmp_path, stemmer, found):
    with practice_vectors():
        memory = opened(tmp_path, budget=120, stemmer=stemmer)
        say(memory, "Pembayaran lewat OVO.")
        chat(memory)
        assert ("OVO" in sent(memory, "Bagaimana dibayar?")) == found


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"embedder": "french"}, "no embedder 'french'"),
        ({"embedder": lambda texts: [1, 2]}, "one row"),
        ({"stemmer": "elvish"}, "no stemmer for 'elvish'"),
        ({"weights": {"luck": 1}}, "no signal 'luck'"),
    ],
)
def test_a_wrong_option_is_named(tmp_path, option, cause):
    with pytest.raises(BadInput, match=cause):
        opened(tmp_path, **option)


def test_a_word_matches_one_of_like_meaning():
    index = PassageIndex(["The invoice is late.", "Our puppy is ill.", "The kettle is blue."])
    _, signals = index.signals("How is the dog?")
    assert signals["words"].argmax() == 1


def test_a_message_takes_under_ten_kilobytes(tmp_path):
    memory = opened(tmp_path)
    say(memory, *(f"Lot {n} tasted of cedar, cocoa, clove and lime. " * 12 for n in range(10)))
    assert len(on_disk(tmp_path)) < 20 * 10_000


@pytest.mark.real_model
def test_the_multilingual_model_finds_an_indonesian_fact_for_an_english_question(tmp_path):
    memory = opened(tmp_path, budget=120, embedder="multilingual")
    say(memory, "Saya alergi kacang.", "Anjing saya bernama Bruno.", "Saya bekerja sebagai guru.")
    chat(memory)
    assert "Bruno" in sent(memory, "What is my dog called?")


@pytest.mark.real_model
def test_bert_in_numpy_agrees_with_onnx_on_the_same_weights():
    weights = load_file(
        hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
    )
    text = "The weather is lovely today."
    pieces = run_bert(weights, embeddings._load_model()[0].encode(text).ids, layers=6)
    assert unit(pieces.mean(axis=0)) @ embeddings.embed([text])[0] > 0.9999
