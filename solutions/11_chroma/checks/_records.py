"""What `remember` and `update_fact` share: awkward writes, and reading back what they stored."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, NamedTuple, TypedDict

import numpy as np

from autograder.checking.exercise import Finding
from autograder.language import N_, _
from memorylab.embeddings import embed
from solutions.shared import awkward
from solutions.shared.chroma import batching_writes
from solutions.shared.mismatch import escaped, first_difference, mismatch

CITIES = ["Bandung", "Surabaya", "Medan", "Bogor", "Malang", "Makassar", "Padang", "Denpasar"]
OWN_VECTORS = N_("Pass `embed([text])` for the vectors: this collection has no model of its own.")
MARKS = [*filter(None, awkward.SEPARATORS), "\0", "+", " | ", "|||"]
MANY = 101  # records of one user. Each costs Chroma time, so only just past the round number.
# Few different words, since each costs a practice vector.
LONG_TEXT = "We looked for somewhere quiet. " * (awkward.LONG_TEXT // 31) + "We chose Bogor."
UNUSUAL_TEXT = f"\ufeff{' | '.join(text.value for text in awkward.TEXTS)}\n"

NAME = "Zo\xeb O'Neil 007 ☕"
ODD_USER = f" ${NAME}e\u0308 {{1}} "
_LIKE_NAME = {
    "zo\xeb o'neil 007 ☕": N_("The two differ only in case."),
    f"{NAME} ": N_("The two differ only by a space at the end."),
    f"\t{NAME}": N_("The two differ only by a tab at the start."),
    f"{NAME}.": N_("The two differ only by a full stop."),
    NAME.replace(" ", "  ", 1): N_("The two differ only in the number of spaces."),
    NAME.replace("\xeb", "e\u0308"): N_("One writes its accent as a separate character."),
    NAME.replace("☕", "🍵"): N_("The two differ only by an emoji."),
    NAME.replace(" ", "_", 1): N_("One has `_` where the other has a space."),
}


class Record(TypedDict):
    id: str
    text: str | None
    metadata: dict[str, Any]
    embedded: bool  # whether its vector is that of its text


class Write(NamedTuple):
    arguments: list[str]  # the user first, and the text last
    likely: str  # what to say if it gets no record of its own


def near_names(parts: list[str], place: int, part: str) -> Iterator[Write]:
    """`parts`, which has `NAME` at `place`, with each name there that nearly matches it."""
    for other, about in _LIKE_NAME.items():
        one, two = escaped(NAME), escaped(other)
        situation = _(t"`{part}` was {one} in one call, and {two} in another.")
        likely = f"{situation} {_(about)} {_('Use each part exactly as it is.')}"
        yield Write([*parts[:place], other, *parts[place + 1 :]], likely)


def read_alike(marks: Sequence[str], right: str) -> Iterator[Write]:
    """A pair and then, for each mark, a pair that reads the same when joined by that mark.

    They are all compared with the first, so each mark costs one write.
    """
    left = "".join(f"{mark}{place}" for place, mark in enumerate(marks)).join("az")
    yield Write([left, right], _("Use each part exactly as it is."))
    for mark in ("", *marks):
        head, tail = left.split(mark, 1) if mark else (left[:-1], left[-1])
        likely = _(
            t"Joined by {mark!a}, different parts can read alike: "
            t"`json.dumps` of a list keeps them apart."
        )
        yield Write([head, tail + mark + right], likely)


def added(answer: Callable[..., object], collection: Any, writes: list[Write]) -> list[int]:
    """By how many records each call makes the collection grow."""
    with batching_writes(collection):
        counts = [collection.count()]
        for write in writes:
            answer(collection, *write.arguments)
            counts.append(collection.count())
    return [after - before for before, after in pairwise(counts)]


def first_lost(writes: list[Write], growths: list[int]) -> str | None:
    """What to say of the first write that added no record, if there is one."""
    return next((w.likely for w, growth in zip(writes, growths, strict=False) if growth < 1), None)


def remembered(user_id: str, text: str) -> Record:
    """As the lesson's `remember` would store it."""
    record_id = hashlib.sha256(json.dumps([user_id, text]).encode()).hexdigest()
    return {"id": record_id, "text": text, "metadata": {"user_id": user_id}, "embedded": True}


def many_remembered(user_id: str) -> list[Record]:
    # They differ in punctuation alone, and so share one practice vector.
    marks = str.maketrans("01", ".!")
    return [remembered(user_id, f"Tea{n:b}".translate(marks)) for n in range(MANY)]


def load(collection: Any, records: list[Record]) -> None:
    """In one write."""
    if records:
        texts = [record["text"] or "" for record in records]
        metadatas = [record["metadata"] or None for record in records]
        collection.upsert([record["id"] for record in records], embed(texts), metadatas, texts)


def stored(collection: Any) -> list[Record]:
    found = collection.get(include=["documents", "metadatas", "embeddings"])
    if not found["ids"]:
        return []
    vectors, expected = found["embeddings"], embed([text or "" for text in found["documents"]])
    embedded = [False] * len(expected)
    if vectors.shape == expected.shape:
        embedded = np.isclose(vectors, expected, atol=1e-4).all(axis=1).tolist()
    columns = zip(found["ids"], found["documents"], found["metadatas"], embedded, strict=True)
    return [
        {"id": record_id, "text": text, "metadata": dict(metadata or {}), "embedded": is_embedded}
        for record_id, text, metadata, is_embedded in columns
    ]


def owned(records: list[Record]) -> list[tuple[Any, str | None]]:
    return [(record["metadata"].get("user_id"), record["text"]) for record in records]


def whole_record(records: list[Record], user_id: str, text: str) -> Finding:
    """Judges a collection after its first write."""
    if (count := len(records)) != 1:
        return _(t"The first call stored {count} records; expected 1.")
    [(owner, document)] = owned(records)
    if difference := mismatch(document, text, "document"):
        return difference + " " + _("Pass the whole text, unchanged, in `documents`.")
    if difference := mismatch(owner, user_id, 'metadata["user_id"]'):
        return difference + " " + _("Store the user's id there, unchanged.")
    if not records[0]["embedded"]:
        return _("The vector is not that of the text. Embed the text alone, and all of it.")
    return None


def all_whole(records: list[Record], writes: list[Write], loaded: list[Record]) -> Finding:
    """Whether each record is as one of the writes gave it."""
    pairs = [(write.arguments[0], write.arguments[-1]) for write in writes]
    ours = {record["id"] for record in loaded}
    for record in records:
        [(owner, text)] = owned([record])
        if record["id"] in ours or ((owner, text) in pairs and record["embedded"]):
            continue
        # The write that it came from is most likely the one that shares the most with it.
        likest = max(pairs, key=lambda p: (_shared(p[1], text), _shared(p[0], owner)))
        return whole_record([record], *likest)
    return None


def _shared(given: str, found: object) -> float:
    return SequenceMatcher(None, given[:400], str(found)[:400]).quick_ratio()


def short_digest(ids: list[str]) -> Finding:
    """ids: of records that differ in one part. No case could show such a clash, as it is too rare."""
    if len(ids) < len(_LIKE_NAME):
        return None
    start = min(first_difference(ids[0], each) for each in ids)
    end = min(first_difference(ids[0][::-1], each[::-1]) for each in ids)
    middles = [each[start : len(each) - end] for each in ids]
    pieces = [set(re.findall(r"[0-9a-f]+|[^0-9a-f]+", middle)) for middle in middles]
    own = [piece - set.intersection(*pieces) for piece in pieces]
    digests = ["".join(piece) for piece in own]
    if all(re.fullmatch("[0-9a-f]{4,8}", d) for d in digests) and not "".join(digests).isdigit():
        example = escaped(ids[0])
        return _(
            t"An id such as {example} has a digest of at most 8 characters. Among 100,000 records, "
            t"two would probably share one. Keep the whole digest."
        )
    return None
