"""Lesson 10's hybrid search, kept up to date as passages arrive, so that a query is quick."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from memorylab.embeddings import embed
from memorylab.errors import BadInput
from memorylab.layers.passages import Passage, spoken_pieces
from memorylab.word_vectors import Vector
from memorylab.words import terms

RELEVANCE_FLOOR = 0.2  # the cosine below which a passage needs a keyword to count as a match

Scores = NDArray[np.float64]
Lend = Callable[[list[float]], ArrayLike]


class PassageIndex:
    """Some documents, then one user's passages in the order in which they were said."""

    def __init__(self, documents: Iterable[str] = ()) -> None:
        if isinstance(documents, str):
            raise BadInput("`documents` is a list of texts. For one text, write [text].")
        self._passages: list[Passage] = []
        self._vectors: list[Vector] = []
        self._rows_with: dict[str, list[int]] = {}
        self._novelty: list[float] = []
        pieces = spoken_pieces({"role": "document", "content": text} for text in documents)
        passages = [Passage((0, i), "", *piece) for i, piece in enumerate(pieces)]
        self.add(passages, embed([passage.text for passage in passages]))
        self._first_spoken = len(passages)

    def add(self, passages: list[Passage], vectors: Vector) -> None:
        self._vectors.append(vectors)
        for passage in passages:
            words = set(terms(passage.text))
            # A fact arrives with words that nobody has used before. Small talk does not.
            self._novelty.append(math.log1p(sum(word not in self._rows_with for word in words)))
            for word in words:
                self._rows_with.setdefault(word, []).append(len(self._passages))
            self._passages.append(passage)

    def search(self, question: str, lend: Lend = list) -> list[Passage]:
        """The passages that match, best first. `lend` spreads scores along the conversation."""
        if not self._passages:
            return []
        meaning, keywords = self._cosines(question), self._keyword_scores(question)
        scores = _z_scores(meaning) + _z_scores(keywords)
        matches = ((meaning > RELEVANCE_FLOOR) | (keywords > 0)).astype(float)
        for values in (scores, matches):
            spoken = values[self._first_spoken :]  # documents have no neighbours
            if len(spoken):
                spoken[:] = lend(spoken.tolist())
        ranking = np.argsort(scores + self._novelty, kind="stable")[::-1]  # newest of equals
        return [self._passages[row] for row in ranking[matches[ranking] > 0].tolist()]

    def _cosines(self, question: str) -> Scores:
        if len(self._vectors) > 1:
            self._vectors = [np.concatenate(self._vectors)]
        # Unlike `@`, this starts no threads, which stall when the machine is busy.
        cosines: Vector = np.einsum("ij,j->i", self._vectors[0], embed([question])[0])
        return cosines.astype(float)

    def _keyword_scores(self, question: str) -> Scores:
        scores = np.zeros(len(self._passages))
        for word in sorted(set(terms(question)) & self._rows_with.keys()):
            rows = self._rows_with[word]
            scores[rows] += math.log((len(scores) + 1) / len(rows))
        return scores


def _z_scores(scores: Scores) -> Scores:
    return (scores - float(scores.mean())) / max(float(scores.std()), 1e-6)
