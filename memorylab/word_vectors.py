"""Practice vectors: the sum of one fixed random direction for each word that carries meaning.

Unrelated texts score about 0, give or take 0.05. Each line of `SYNONYMS` shares a direction.
"""

import hashlib
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from memorylab.errors import BadInput
from memorylab.words import terms

Vector = NDArray[np.float32]

DIMENSIONS = 384
SYNONYMS = (
    "buy purchase bought",
    "parcel package box",
    "ship deliver delivery courier",
    "live home reside address",
    "move relocate",
    "city town",
    "like love prefer enjoy favourite fond",
    "refund reimburse repay",
    "price cost fee charge",
    "broken damaged cracked smashed faulty",
    "allergy allergic intolerant",
    "grinder mill",
    "kettle boiler",
    "cup mug",
    "gift present",
    "cancel stop",
    "quick fast speedy",
    "cheap inexpensive",
    "store keep",
    "sister sibling",
    "job work occupation",
    "dog puppy",
    "cat kitten",
    "bicycle bike",
    "holiday vacation",
)


@lru_cache(maxsize=4096)
def word_vector(text: str) -> Vector:
    """The same unit vector for the same text, in every process and on every machine."""
    meanings = sorted({_meanings().get(term, term) for term in terms(text)})
    total = sum(map(_direction, meanings), start=np.zeros(DIMENSIONS, dtype=np.float32))
    return unit(total if meanings else _direction(text))


def exact_vector(start: Sequence[float]) -> Vector:
    """The unit vector that begins in the direction of `start` and is zero after it."""
    if len(start) > DIMENSIONS or not any(start):
        raise BadInput(f"An exact vector has up to {DIMENSIONS} numbers, not all of them zero.")
    return unit(np.pad(np.array(start, dtype=np.float32), (0, DIMENSIONS - len(start))))


def unit(vector: Vector) -> Vector:
    return (vector / np.linalg.norm(vector)).astype(np.float32)


@cache
def _meanings() -> dict[str, str]:
    return {term: terms(line)[0] for line in SYNONYMS for term in terms(line)}


@lru_cache(maxsize=4096)
def _direction(meaning: str) -> Vector:
    digest = hashlib.shake_128(meaning.encode()).digest(DIMENSIONS // 8)
    bits = np.unpackbits(np.frombuffer(digest, dtype=np.uint8))
    return np.where(bits, 1, -1).astype(np.float32)
