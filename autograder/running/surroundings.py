"""The folders that a restarted answer must find as it left them."""

import os
import shutil
import sys
import tempfile
from base64 import b64decode, b64encode
from contextlib import suppress
from importlib import invalidate_caches
from pathlib import Path
from typing import TypedDict

MAX_COPIED_BYTES = 16_000_000  # as base64, within the limit on a worker's reply

type Files = dict[str, str | None]  # each path with its content as base64, or None for a folder


class Surroundings(TypedDict):
    working: str
    home: str
    temporary: str
    import_path: list[str]


def surroundings() -> Surroundings:
    return Surroundings(
        working=str(Path.cwd()),
        home=str(Path.home()),
        temporary=tempfile.gettempdir(),
        import_path=[str(place) for place in sys.path],
    )


def move_into(place: Surroundings) -> None:
    with suppress(OSError):  # in the sandbox, it may lie outside the folder that is copied
        os.chdir(place["working"])
    os.environ.update(HOME=place["home"], USERPROFILE=place["home"], TMPDIR=place["temporary"])
    tempfile.tempdir = place["temporary"]
    sys.path += [entry for entry in place["import_path"] if entry not in sys.path]
    invalidate_caches()


def read_files(folder: Path) -> Files:
    """Raises OSError if they are too large to send."""
    paths = [path for path in sorted(folder.rglob("*")) if path.is_dir() or path.is_file()]
    if sum(path.stat().st_size for path in paths) > MAX_COPIED_BYTES:
        raise OSError(f"{folder} holds more than {MAX_COPIED_BYTES:,} bytes")
    return {str(path.relative_to(folder)): content_of(path) for path in paths}


def write_files(folder: Path, files: Files) -> None:
    """Make the folder hold just these. A changed file is replaced, since it may be mapped."""
    for path in sorted(folder.rglob("*"), reverse=True):
        name = str(path.relative_to(folder))
        if path.is_dir() and files.get(name, "") is not None:
            shutil.rmtree(path, ignore_errors=True)
        elif path.is_file() and files.get(name) != content_of(path):
            path.unlink()
    for name, content in files.items():
        if content is None:
            (folder / name).mkdir(exist_ok=True)
        elif not (folder / name).exists():
            (folder / name).write_bytes(b64decode(content))


def content_of(path: Path) -> str | None:
    return None if path.is_dir() else b64encode(path.read_bytes()).decode()
