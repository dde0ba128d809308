"""What turns a memory's texts into vectors: one of two models, or a function of your own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from memorylab.embeddings import Embedding, is_practising, model_embedding, practice_embedding
from memorylab.errors import BadInput
from memorylab.layers.multilingual import multilingual_embedding
from memorylab.word_vectors import unit

EmbedTexts = Callable[[list[str]], ArrayLike]  # one row for each text

_MODELS = {"english": model_embedding, "multilingual": multilingual_embedding}


class Embedder(NamedTuple):
    name: str  # stored beside each vector, since those of two embedders cannot be compared
    embed: Callable[[list[str]], list[Embedding]]


def find_embedder(choice: str | EmbedTexts | Embedder) -> Embedder:
    if isinstance(choice, Embedder):
        return choice
    if callable(choice):
        return _from_function(choice)
    if choice not in _MODELS:
        raise BadInput(f"There is no embedder {choice!r}. Give a function or one of {[*_MODELS]}.")
    name, one = ("practice", practice_embedding) if is_practising() else (choice, _MODELS[choice])
    return Embedder(name, lambda texts: [one(text) for text in texts])


def _from_function(function: EmbedTexts) -> Embedder:
    def embed(texts: list[str]) -> list[Embedding]:
        if not texts:
            return []
        rows = np.asarray(function(texts), dtype=np.float32)
        if rows.ndim != 2 or len(rows) != len(texts) or not np.isfinite(rows).all():
            raise BadInput("An embedder must return one row of finite numbers for each text.")
        return [Embedding(unit(row) if row.any() else row) for row in rows]

    # A function has no lasting name, so it is known by where it puts one sentence.
    vector = embed(["Which embedder is this?"])[0].vector
    return Embedder(f"{len(vector)} numbers, largest {np.argsort(-vector)[:4].tolist()}", embed)
