import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from autograder.errors import BadInput, Unavailable
from memorylab import embeddings
from memorylab.embeddings import FOLDER_SETTING, embed, model_is_cached, practice_vectors

TEXTS = ["My parcel is broken", "The package arrived damaged", "I like green tea"]


@pytest.fixture
def unloaded():
    """Forget the loaded model, so that the next call looks for its files."""
    embeddings._load_model.cache_clear()
    embeddings.model_embedding.cache_clear()
    yield
    embeddings._load_model.cache_clear()


def python(code, **settings):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)


def test_the_model_puts_a_paraphrase_close_and_another_subject_far():
    vectors = embed(TEXTS)
    assert (vectors.shape, vectors.dtype) == ((3, 384), np.float32)
    assert vectors[0] @ vectors[1] > 0.5
    assert vectors[0] @ vectors[2] < 0.15
    assert model_is_cached()


def test_the_model_agrees_with_its_published_example():
    # The similarities printed in the quickstart of sentence-transformers for this model.
    a, b, c = embed(
        ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    )
    assert [a @ b, a @ c, b @ c] == pytest.approx([0.6660, 0.1046, 0.1411], abs=1e-3)


def test_a_vector_does_not_depend_on_its_batch():
    alone = embed(TEXTS[:1])[0]
    embeddings.model_embedding.cache_clear()
    assert np.array_equal(embed(["long " * 90, TEXTS[0]])[1], alone)


def test_changing_a_result_does_not_change_the_next():
    embed(TEXTS)[:] = 0
    assert embed(TEXTS).any()


@pytest.mark.parametrize(
    "text", ["", "?!", "kopi " * 5000, "half an emoji \ud83d", "nul \0"], ids=range(5)
)
def test_any_text_gets_a_unit_vector(text):
    assert np.linalg.norm(embed([text])) == pytest.approx(1)
    with practice_vectors():
        assert np.linalg.norm(embed([text])) == pytest.approx(1)


def test_no_texts_give_no_rows():
    assert embed([]).shape == (0, 384)


@pytest.mark.parametrize(("texts", "cause"), [("tea", "For one text"), ([None], "NoneType")])
def test_what_is_not_a_list_of_texts_is_refused(texts, cause):
    with pytest.raises(BadInput, match=cause):
        embed(texts)


def test_a_named_folder_replaces_the_download(monkeypatch, request):
    expected = embed(TEXTS)
    monkeypatch.setenv(FOLDER_SETTING, str(embeddings._local_file("tokenizer.json").parent))
    request.getfixturevalue("unloaded")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    assert np.array_equal(embed(TEXTS), expected)


def test_a_cached_model_is_not_asked_for_again(monkeypatch, request):
    embed(TEXTS)
    request.getfixturevalue("unloaded")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_: pytest.fail("asked again"))
    assert embed(TEXTS).shape == (3, 384)


def test_a_folder_without_the_model_is_named(monkeypatch, tmp_path, unloaded):
    monkeypatch.setenv(FOLDER_SETTING, str(tmp_path))
    assert not model_is_cached()
    with pytest.raises(Unavailable, match=r"has no tokenizer\.json"):
        embed(TEXTS)


def test_a_damaged_model_is_named(monkeypatch, tmp_path, unloaded):
    monkeypatch.setenv(FOLDER_SETTING, str(tmp_path))
    (tmp_path / "onnx").mkdir()
    for name in embeddings.MODEL_FILES:
        (tmp_path / name).write_text("cut short")
    with pytest.raises(Unavailable, match="damaged"):
        embed(TEXTS)


def test_a_damaged_download_names_the_folder_that_holds_its_bytes(monkeypatch, tmp_path, unloaded):
    snapshot = tmp_path / "snapshots" / "abc"
    monkeypatch.delenv(FOLDER_SETTING, raising=False)
    monkeypatch.setattr(embeddings, "_local_file", snapshot.joinpath)
    with pytest.raises(Unavailable) as raised:
        embed(TEXTS)
    assert f"in {tmp_path} is damaged" in str(raised.value)


def test_with_no_network_and_no_model_the_message_says_how_to_supply_a_folder(tmp_path):
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))  # ours, and not listening: every connection is refused
        result = python(
            "from memorylab.embeddings import embed; embed(['tea'])",
            HF_HUB_CACHE=str(tmp_path),
            HF_ENDPOINT=f"http://127.0.0.1:{hub.getsockname()[1]}",
            NO_PROXY="127.0.0.1",
            no_proxy="127.0.0.1",
        )
    message = result.stderr.splitlines()[-1]
    assert message.startswith("autograder.errors.Unavailable")
    assert "hf download" in message
    assert FOLDER_SETTING in message


def test_practice_vectors_know_shared_words_and_synonyms():
    with practice_vectors():
        parcel, package, tea = embed(TEXTS)
    assert parcel @ package > 0.7
    assert abs(parcel @ tea) < 0.2


def test_practice_vectors_are_the_same_in_another_process_and_load_no_model():
    result = python(
        "import sys; from memorylab.embeddings import embed, practice_vectors\n"
        "with practice_vectors(): print(embed(['I like green tea']).tobytes().hex())\n"
        "assert not {'onnxruntime', 'huggingface_hub', 'tokenizers'} & set(sys.modules)",
        PYTHONHASHSEED="7",
    )
    with practice_vectors():
        assert (result.stdout.strip(), result.stderr) == (embed(TEXTS[2:]).tobytes().hex(), "")


def test_practice_blocks_nest_reach_threads_and_end():
    real = embed(["a"])
    with practice_vectors({"a": [3, 4], "b": [1]}):
        with practice_vectors({"b": [0, 2]}), ThreadPoolExecutor() as pool:
            inner = pool.submit(embed, ["a", "b"]).result()
        assert inner[:, :2] == pytest.approx(np.array([[0.6, 0.8], [0, 1]]))
        assert embed(["b"])[0, 0] == 1
    assert np.array_equal(embed(["a"]), real)


def test_an_exact_vector_needs_a_direction():
    with pytest.raises(BadInput, match="not all of them zero"), practice_vectors({"a": [0, 0]}):
        pass
