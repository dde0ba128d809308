"""Packs the running Memory Lab as a wheel, since no package index has it.

It works from an installed wheel as from a checkout, and needs no network or build tool.
"""

import base64
import csv
import hashlib
import io
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import autograder
import memorylab
from memorylab.paths import DATA, LESSONS, SOLUTIONS

INSTALLED = distribution("memory-lab")
WHEEL_NAME = f"memory_lab-{INSTALLED.version}-py3-none-any.whl"
_ABOUT = f"memory_lab-{INSTALLED.version}.dist-info"
_WHEEL = "Wheel-Version: 1.0\nGenerator: memory-lab\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel_bytes() -> bytes:
    files = dict(_package_files())
    files[f"{_ABOUT}/WHEEL"] = _WHEEL.encode()
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := INSTALLED.read_text(name):
            files[f"{_ABOUT}/{name}"] = text.encode()
    record = io.StringIO()
    rows = [(name, _digest(data), len(data)) for name, data in files.items()]
    csv.writer(record).writerows([*rows, (f"{_ABOUT}/RECORD", "", "")])
    return zip_bytes(files | {f"{_ABOUT}/RECORD": record.getvalue().encode()})


def zip_bytes(files: dict[str, bytes]) -> bytes:
    """A zip that is the same each time, in which scripts are executable."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored when the zip is made on Windows
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, ZIP_DEFLATED, compresslevel=3)
    return buffer.getvalue()


def _package_files() -> Iterator[tuple[str, bytes]]:
    folders = {module.__name__: Path(module.__path__[0]) for module in (memorylab, autograder)}
    folders |= {f"memorylab/_course/{folder.name}": folder for folder in (DATA, LESSONS, SOLUTIONS)}
    for prefix, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            inside = path.relative_to(folder)
            if path.is_file() and not any(p.startswith((".", "__pycache__")) for p in inside.parts):
                yield f"{prefix}/{inside.as_posix()}", path.read_bytes()


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
