"""Text to vectors: the real MiniLM model in lessons, instant practice vectors during checks."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from memorylab.errors import BadInput, Unavailable
from memorylab.word_vectors import DIMENSIONS, Vector, exact_vector, unit, word_vector
from memorylab.words import STOP_WORDS, WORD

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("tokenizer.json", "onnx/model.onnx")
FOLDER_SETTING = "MEMORYLAB_EMBEDDING_FOLDER"
MAX_PIECES = 256  # the model's own limit; it reads about the first 200 words of a text

# One table for each open `practice_vectors` block. Not a context variable: threads must see it.
_practice_tables: list[dict[str, Vector]] = []


class Embedding(NamedTuple):
    """A text's vector, and the vectors that its words have in that text."""

    vector: Vector
    words: tuple[str, ...] = ()  # in lower case, without stop words
    # For each word, only whether each of its numbers is positive. That takes 1/32 of the space.
    signs: bytes = b""


def embed(texts: Sequence[str]) -> Vector:
    """One row of 384 numbers for each text. Every row has length 1."""
    if isinstance(texts, str):
        raise BadInput("embed takes a list of texts. For one text, write embed([text])[0].")
    embedding_of = practice_embedding if _practice_tables else model_embedding
    rows = [embedding_of(_checked(text)).vector for text in texts]
    return np.array(rows, dtype=np.float32).reshape(len(rows), DIMENSIONS)


@contextmanager
def practice_vectors(exact: Mapping[str, Sequence[float]] | None = None) -> Iterator[None]:
    """Inside the block `embed` needs no model: texts that share words or synonyms are close.

    `exact` fixes the direction of given texts; zeros fill a short vector out. Blocks nest.
    """
    outer = _practice_tables[-1] if _practice_tables else {}
    _practice_tables.append(outer | {text: exact_vector(v) for text, v in (exact or {}).items()})
    try:
        yield
    finally:
        _practice_tables.pop()


def is_practising() -> bool:
    """Whether a `practice_vectors` block is open."""
    return bool(_practice_tables)


def model_is_cached() -> bool:
    """Whether `embed` can work without the network."""
    return all(_local_file(name) for name in MODEL_FILES)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise BadInput(f"embed takes a list of texts, but one item is a {type(text).__name__}.")
    return text.encode(errors="replace").decode()  # half an emoji would stop the tokenizer


def practice_embedding(text: str) -> Embedding:
    exact = _practice_tables[-1] if _practice_tables else {}
    return Embedding(exact[text] if text in exact else word_vector(_checked(text)))


@lru_cache(maxsize=4096)
def model_embedding(text: str) -> Embedding:
    # One text a run: padding to a batch's longest text would change the last digits.
    tokenizer, session = _load_model()
    pieces = tokenizer.encode(_checked(text))
    ids = np.array([pieces.ids], dtype=np.int64)
    inputs = {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }
    return pooled(text, pieces.offsets, session.run(["last_hidden_state"], inputs)[0][0])


def pooled(text: str, offsets: list[tuple[int, int]], pieces: Vector) -> Embedding:
    """A model gives a vector for each piece of a text. Average them by word, and over the whole."""
    starts, ends = np.array(offsets).T
    words, signs = [], []
    for word in WORD.finditer(text, endpos=ends.max()):
        if word[0].casefold() not in STOP_WORDS:
            inside = (starts < word.end()) & (ends > word.start())
            words.append(word[0].casefold())
            signs.append(np.packbits(pieces[inside].sum(axis=0) > 0).tobytes())
    return Embedding(unit(pieces.mean(axis=0)), tuple(words), b"".join(signs))


@cache
def _load_model() -> tuple[Tokenizer, Any]:
    tokenizer_file, model_file = (_local_file(name) or _download(name) for name in MODEL_FILES)

    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # spare the battery
    try:
        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        session = onnxruntime.InferenceSession(model_file, options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base class
        # In Hugging Face's cache the files are links, so the model's whole folder has to go.
        folder = tokenizer_file.parents[0 if os.environ.get(FOLDER_SETTING) else 2]
        raise Unavailable(
            f"The embedding model in {folder} is damaged. "
            f"Delete that folder and fetch it again. {_how_to_supply()}"
        ) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_PIECES)
    return tokenizer, session


def _local_file(name: str) -> Path | None:
    if folder := os.environ.get(FOLDER_SETTING):
        path = Path(folder, name).expanduser()
        return path if path.is_file() else None

    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(MODEL, name)
    return Path(cached) if isinstance(cached, str) else None


def _download(name: str) -> Path:
    if folder := os.environ.get(FOLDER_SETTING):
        raise Unavailable(
            f"{FOLDER_SETTING} names {folder}, which has no {name}. {_how_to_supply()}"
        )

    import httpx2
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(MODEL, name))  # offline, the download retries for 23 s
        return Path(hf_hub_download(MODEL, name))
    except (OSError, httpx2.HTTPError) as error:
        raise Unavailable(
            f"The embedding model (90 MB) could not be downloaded. {_how_to_supply()}"
        ) from error


def _how_to_supply() -> str:
    return (
        f"On a machine with internet access, run `hf download {MODEL} {' '.join(MODEL_FILES)} "
        f"--local-dir minilm`, copy the folder here and set {FOLDER_SETTING} to its path."
    )
