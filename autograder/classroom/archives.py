"""The files in a download, whether it is a zip, a folder or one file. Nothing is unpacked to disk."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograder.errors import BadInput
from autograder.notebooks.files import EARLIER_COPIES, MAX_BYTES

MAX_FILES = 50_000
MAX_INNER_FILES = 500  # of a student's own zip, inside the download
MAX_INNER_BYTES = 200_000_000
_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", EARLIER_COPIES)
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    load: Callable[[], bytes]
    refusal: str = ""
    inner: str = ""  # its path within a student's own zip

    @property
    def name(self) -> str:
        return printable("/".join([*self.parts, self.inner]).rstrip("/"))

    def read(self) -> bytes:
        if self.refusal:
            raise BadInput(f"{self.name} {self.refusal}.")
        if self.size > MAX_BYTES:
            raise BadInput(f"{self.name} is over {MAX_BYTES // 10**6} MB.")
        try:
            return self.load()
        except _DAMAGE as error:
            raise BadInput(f"{self.name} is damaged or locked, and cannot be read.") from error


def printable(text: str) -> str:
    """For messages: what a student chose or wrote may hold terminal codes."""
    return "".join(c if c.isprintable() else "?" for c in text)


@contextmanager
def files_in(path: Path) -> Iterator[list[File]]:
    if not path.exists():
        raise BadInput(f"{path} does not exist.")
    if path.is_dir():
        found = sorted(file for file in path.rglob("*") if file.is_file())
        yield _limited([_on_disk(file, path) for file in found], path)
    elif path.suffix.lower() != ".zip":
        yield [File((path.name,), path.stat().st_size, path.read_bytes)]
    else:
        try:
            archive = ZipFile(path)
        except _DAMAGE as error:
            raise BadInput(f"{path} is not a whole zip file. Download it again.") from error
        with archive:
            yield _limited(_members(archive, partial(_extract, archive)), path)


def unpacked(file: File) -> list[File]:
    """The file itself or, if a student zipped their work, what is in it."""
    if not file.parts[-1].lower().endswith(".zip"):
        return [file]

    def extract(member: ZipInfo) -> bytes:
        """Opens the zip afresh, so that no student's stays in memory."""
        return _extract(ZipFile(io.BytesIO(file.read())), member)

    data = file.read()
    try:
        members = _members(ZipFile(io.BytesIO(data)), extract)
    except _DAMAGE as error:
        raise BadInput(f"{file.name} is not a whole zip file.") from error
    if len(members) > MAX_INNER_FILES or sum(m.size for m in members) > MAX_INNER_BYTES:
        limits = f"{MAX_INNER_FILES} files or {MAX_INNER_BYTES // 10**6} MB"
        raise BadInput(f"{file.name} holds more than {limits}.")
    if not members:
        raise BadInput(f"{file.name} is an empty zip file.")
    return [File(file.parts, m.size, m.load, m.refusal, "/".join(m.parts)) for m in members]


def _limited(files: list[File], path: Path) -> list[File]:
    if len(files) > MAX_FILES:
        raise BadInput(f"{path} holds more than {MAX_FILES:,} files.")
    return [file for file in files if not is_clutter(file.parts)]


def _on_disk(path: Path, folder: Path) -> File:
    refusal = "is a link, which could point anywhere" if path.is_symlink() else ""
    return File(path.relative_to(folder).parts, path.stat().st_size, path.read_bytes, refusal)


def _members(archive: ZipFile, extract: Callable[[ZipInfo], bytes]) -> list[File]:
    files = []
    for member in archive.infolist():
        parts = tuple(part for part in re.split(r"[/\\]", member.filename) if part != ".")
        refusal = ""
        if parts and (".." in parts or not parts[0] or re.fullmatch(r"[A-Za-z]:", parts[0])):
            refusal = "has a path that leads out of the zip"
        elif member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            refusal = "is compressed in an unusual way"  # Python cannot bound what those expand to
        if parts and parts[-1] and not is_clutter(parts):
            files.append(File(parts, member.file_size, partial(extract, member), refusal))
    return files


def _extract(archive: ZipFile, member: ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # bounded, even if the stated size is a lie


def is_clutter(parts: tuple[str, ...]) -> bool:
    return ".." not in parts and any(p in _CLUTTER or p.startswith(".") for p in parts)
