"""Reads and writes notebook files."""

import json
import os
from pathlib import Path

from autograder.errors import BadInput
from autograder.notebooks.cells import Cell, Notebook

EARLIER_COPIES = "earlier copies"  # a learner's folder of replaced notebooks, never graded
MAX_BYTES = 50_000_000
MAX_CELLS = 2_000
MAX_SOURCE_CHARACTERS = 2_000_000


def read_notebook(path: Path, *, whole: bool = False) -> Notebook:
    try:
        with path.open("rb") as file:
            return parse_notebook(file.read(MAX_BYTES + 1), str(path), whole=whole)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from error


def parse_notebook(data: bytes, name: str, *, whole: bool = False) -> Notebook:
    """A notebook, each cell's source as one string. whole: with its outputs and attachments."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name} is over {MAX_BYTES // 10**6} MB. Clear its outputs and save it.")
    if not data.strip():
        raise BadInput(f"{name} is empty.")
    try:
        raw = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not a notebook: it is not valid JSON ({error}).") from error
    if not isinstance(raw, dict) or not isinstance(raw.get("cells"), list):
        raise BadInput(f"{name} is not a notebook: it is JSON, but has no list of cells.")
    if len(raw["cells"]) > MAX_CELLS:
        raise BadInput(f"{name} has more than {MAX_CELLS:,} cells.")
    try:
        cells = [_whole_cell(cell) if whole else tidy_cell(cell) for cell in raw["cells"]]
        metadata = dict(raw.get("metadata") or {})
    except (TypeError, ValueError, AttributeError) as error:
        raise BadInput(f"{name} is not a notebook: its cells are malformed.") from error
    if sum(len(cell["source"]) for cell in cells) > MAX_SOURCE_CHARACTERS:
        raise BadInput(f"{name} has more than {MAX_SOURCE_CHARACTERS:,} characters in its cells.")
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def tidy_cell(raw: Cell) -> Cell:
    source = "".join(raw.get("source") or "").replace("\r\n", "\n")
    kind = raw.get("cell_type")
    cell = {
        "cell_type": kind if kind in ("markdown", "raw") else "code",
        "id": str(raw.get("id", "")),
        "metadata": dict(raw.get("metadata") or {}),
        "source": source.encode(errors="replace").decode(),  # JSON can spell half a character
    }
    return cell | ({"execution_count": None, "outputs": []} if cell["cell_type"] == "code" else {})


def _whole_cell(raw: Cell) -> Cell:
    cell = tidy_cell(raw)
    kept = ("execution_count", "outputs") if cell["cell_type"] == "code" else ("attachments",)
    return cell | {key: raw[key] for key in kept if key in raw}


def notebook_text(notebook: Notebook) -> str:
    """The notebook as Jupyter would save it."""
    cells = [c | {"source": c["source"].splitlines(keepends=True)} for c in notebook["cells"]]
    whole = notebook | {"cells": cells}
    text = json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace").decode()  # an output can hold half a character


def write_whole(path: Path, text: str) -> None:
    """Write a file so that an interruption leaves the old one or the new one, never half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    draft.write_text(text, encoding="utf-8", newline="\n")
    draft.replace(path)
