"""A model that puts the same meaning in the same place in 50 languages.

It is a small BERT, run here in NumPy, because PyTorch would be many times the size of the model.
"""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from memorylab.embeddings import MAX_PIECES, Embedding, pooled
from memorylab.errors import Unavailable
from memorylab.word_vectors import Vector

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FILES = ("tokenizer.json", "model.safetensors")
_LAYERS = _HEADS = 12


@lru_cache(maxsize=4096)
def multilingual_embedding(text: str) -> Embedding:
    tokenizer, weights = _load_model()
    pieces = tokenizer.encode(text.encode(errors="replace").decode())
    return pooled(text, pieces.offsets, run_bert(weights, pieces.ids, _LAYERS))


def run_bert(weights: dict[str, Vector], ids: list[int], layers: int) -> Vector:
    """One vector for each piece of a text."""

    def dense(x: Vector, name: str) -> Vector:
        product: Vector = x @ weights[f"{name}.weight"].T
        return product + weights[f"{name}.bias"]

    def normalised(x: Vector, name: str) -> Vector:
        x = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-12)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def attended(x: Vector, name: str) -> Vector:
        query, key, value = (
            dense(x, f"{name}.{part}").reshape(len(x), _HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / key.shape[2] ** 0.5
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        heads: Vector = shares / shares.sum(axis=2, keepdims=True) @ value
        return heads.swapaxes(0, 1).reshape(x.shape)

    x = weights["embeddings.word_embeddings.weight"][ids]
    x += weights["embeddings.position_embeddings.weight"][: len(ids)]
    x = normalised(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(layers)):
        seen = dense(attended(x, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
        x = normalised(x + seen, f"{layer}.attention.output")
        wide = dense(x, f"{layer}.intermediate.dense")
        wide *= 0.5 + 0.5 * np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))  # GELU
        x = normalised(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    return x


@cache
def _load_model() -> tuple[Tokenizer, dict[str, Vector]]:
    import httpx2
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    try:
        tokenizer_file, weights_file = (
            str(try_to_load_from_cache(MODEL, name) or hf_hub_download(MODEL, name))
            for name in _FILES
        )
    except (OSError, httpx2.HTTPError) as error:
        raise Unavailable(
            "The multilingual model (480 MB) could not be downloaded. With internet access, run "
            f"`hf download {MODEL} {' '.join(_FILES)}`, and copy Hugging Face's cache here."
        ) from error
    tokenizer = Tokenizer.from_file(tokenizer_file)
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_PIECES)
    return tokenizer, load_file(weights_file)
