"""Packs the running course and grader as a wheel, since no package index has it.

It works from an installed wheel as from a checkout, and needs no network or build tool.
"""

import base64
import csv
import hashlib
import io
from collections.abc import Collection, Iterable, Mapping
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograder.course import Course, Lesson

_WHEEL = "Wheel-Version: 1.0\nGenerator: autograder\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel_name(course: Course) -> str:
    return f"{_stem(course)}-py3-none-any.whl"


def _stem(course: Course) -> str:
    return f"{course.manifest.distribution.replace('-', '_')}-{course.version}"


def wheel_bytes(course: Course, contents: Mapping[str, bytes]) -> bytes:
    """contents: all or some of `package_files`."""
    about = f"{_stem(course)}.dist-info"
    files = dict(contents)
    files[f"{about}/WHEEL"] = _WHEEL.encode()
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := distribution(course.manifest.distribution).read_text(name):
            files[f"{about}/{name}"] = text.encode()
    record = io.StringIO()
    rows = [(name, _digest(data), len(data)) for name, data in files.items()]
    csv.writer(record).writerows([*rows, (f"{about}/RECORD", "", "")])
    return zip_bytes(files | {f"{about}/RECORD": record.getvalue().encode()})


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


def package_files(course: Course) -> dict[str, bytes]:
    """By their paths in the wheel."""
    files = {}
    folders = {folder.name: folder for folder in course.packages}
    beside = (*course.data, course.notebooks, course.root)
    folders |= {f"{course.manifest.installed_in}/{folder.name}": folder for folder in beside}
    for prefix, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            inside = path.relative_to(folder)
            if path.is_file() and not any(
                p.startswith((".", "__pycache__", "known_answers")) for p in inside.parts
            ):
                files[f"{prefix}/{inside.as_posix()}"] = path.read_bytes()
    return files


def added_files(
    course: Course, lessons: Iterable[Lesson], without: Collection[Path] = ()
) -> dict[str, bytes]:
    """An instructor's own lessons, which a package carries among the course's."""
    prefix = f"{course.manifest.installed_in}/{course.root.name}"
    return {
        f"{prefix}/{inside.as_posix()}": path.read_bytes()
        for lesson in lessons
        if lesson.folder in course.added
        for path in sorted(lesson.folder.rglob("*"))
        for inside in [path.relative_to(lesson.folder.parent)]
        if path.is_file() and not any(map(path.is_relative_to, without))
        if not any(p.startswith((".", "__pycache__", "known_answers")) for p in inside.parts)
    }


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
