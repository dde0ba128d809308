"""Practice vectors at exactly the similarities that a case needs."""

import math
from collections.abc import Mapping
from contextlib import AbstractContextManager

from memorylab.embeddings import practice_vectors


def at_similarities(query: str, texts: Mapping[str, float]) -> AbstractContextManager[None]:
    """Inside the block, `embed` puts each text at that cosine similarity to the query."""
    vectors = {
        # Each leans away along an axis of its own, so that no two texts share a vector.
        text: [similarity, *[0] * place, math.sqrt(1 - similarity**2)]
        for place, (text, similarity) in enumerate(texts.items())
    }
    return practice_vectors(vectors | {query: [1]})
