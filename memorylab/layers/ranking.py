"""The signals by which passages are ranked, and what each is worth."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]
Signals = dict[str, Scores]  # each has a number for every candidate

WEIGHTS: Mapping[str, float] = {
    # How well it matches the question. These are z-scores.
    "meaning": 0.5,  # the cosine of the two texts
    "words": 0.5,  # each word of the question finds its closest word; rare words count more
    "words nearby": 0.5,  # the same, in the passage and the two on either side of it
    "words in the conversation": 0.5,  # the same, in its whole conversation
    "neighbours": 0.5,  # what the passages beside it lend of their `meaning` and `words`
    # What the question names.
    "speaker": 3.0,  # 1 if it opens with that name, as in "Ana: hello"
    "date": 3.0,  # 2 inside the days named; 1 in the week after, when people tell of them
    # What is worth sending, whatever the question.
    "new words": 0.5,  # a fact arrives with words that nobody has used before; small talk does not
    "opening": 1.0,  # people say first what they came to say
    "answer": 0.5,  # 1 if it follows a question, less 1 if it ends in one
    "length": -1.0,  # its logarithm: a long passage uses the room of several short ones
}
# Words match less well across languages, and an embedder of your own gives no vectors for them.
OTHER_EMBEDDERS_WEIGHTS: Mapping[str, float] = {**WEIGHTS, "meaning": 1.0}


def total(signals: Signals, weights: Mapping[str, float]) -> Scores:
    return np.sum([weights.get(name, 0) * values for name, values in signals.items()], axis=0)


def z_scores(scores: Scores) -> Scores:
    return (scores - float(scores.mean())) / max(float(scores.std()), 1e-6)


def closest_words(asked: bytes, count: int, passages: list[bytes]) -> Scores:
    """For each passage (a row) and each of the `count` words asked, the best match, up to 1.

    Vectors that point the same way agree in most of their signs, and comparing bits is quick.
    """
    best = np.zeros((len(passages), count))
    sizes = np.array([len(signs) for signs in passages])
    if not (asked and sizes.any()):
        return best
    width = len(asked) // count
    words = np.frombuffer(b"".join(passages), dtype=np.uint64).reshape(-1, width // 8)
    starts = (np.cumsum(sizes) - sizes)[sizes > 0] // width
    for column, word in enumerate(np.frombuffer(asked, dtype=np.uint64).reshape(count, -1)):
        differing = np.einsum("ij->i", np.bitwise_count(words ^ word), dtype=np.int32)
        best[sizes > 0, column] = np.cos(np.minimum.reduceat(differing, starts) * np.pi / 8 / width)
    return best


def best_by_group(matches: Scores, groups: NDArray[np.int64]) -> Scores:
    """Each row becomes the best of its group. The rows of a group are next to each other."""
    is_first = np.diff(groups, prepend=groups[0] - 1) != 0
    best: Scores = np.maximum.reduceat(matches, np.flatnonzero(is_first))[np.cumsum(is_first) - 1]
    return best


def best_nearby(matches: Scores, groups: NDArray[np.int64], reach: int) -> Scores:
    """Each row becomes the best of those in its group that are up to `reach` rows away."""
    best = matches.copy()
    for step in range(1, reach + 1):
        together = (groups[step:] == groups[:-step])[:, None]
        np.maximum(best[step:], matches[:-step], out=best[step:], where=together)
        np.maximum(best[:-step], matches[step:], out=best[:-step], where=together)
    return best
