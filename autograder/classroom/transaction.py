"""Changes many files at once: after a kill or a full disk, all of them have changed or none.

The new files are written aside. Renaming their folder commits them, and they are then moved into
place, which needs no more room. Whoever next opens the course finishes any moves that are left.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_DRAFT, _COMMITTED, _REMOVALS = ".changing", ".changed", "removals.json"


class Transaction:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.removals: list[str] = []

    def draft_of(self, path: Path) -> Path:
        """Where to write what is to be at `path`."""
        draft = self._root / _DRAFT / "files" / path.relative_to(self._root)
        draft.parent.mkdir(parents=True, exist_ok=True)
        return draft

    def write(self, path: Path, content: str | bytes) -> None:
        self.draft_of(path).write_bytes(content.encode() if isinstance(content, str) else content)

    def remove(self, path: Path) -> None:
        """A file or a folder, but for whatever this transaction writes there."""
        self.removals.append(path.relative_to(self._root).as_posix())


@contextmanager
def transaction(root: Path) -> Iterator[Transaction]:
    """The caller holds the course's lock."""
    draft, changes = root / _DRAFT, Transaction(root)
    shutil.rmtree(draft, ignore_errors=True)
    try:
        (draft / "files").mkdir(parents=True)
        yield changes
        (draft / _REMOVALS).write_text(json.dumps(changes.removals), encoding="ascii")
        draft.rename(root / _COMMITTED)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    finish(root)


def is_unfinished(root: Path) -> bool:
    return (root / _COMMITTED).exists()


def finish(root: Path) -> None:
    drafts, removals = root / _COMMITTED / "files", root / _COMMITTED / _REMOVALS
    if removals.exists():
        for name in json.loads(removals.read_bytes()):
            _remove(root / name, drafts / name)
        removals.unlink()
    if drafts.exists():
        _move(drafts, root)
    shutil.rmtree(root / _COMMITTED, ignore_errors=True)


def _is_folder(path: Path) -> bool:
    return path.is_dir(follow_symlinks=False)


def _remove(path: Path, draft: Path) -> None:
    if not _is_folder(path):
        if not draft.is_file():  # which will replace it in one step
            path.unlink(missing_ok=True)
    elif _is_folder(draft):
        for child in path.iterdir():
            _remove(child, draft / child.name)
    else:
        shutil.rmtree(path)


def _move(draft: Path, path: Path) -> None:
    if _is_folder(draft) and path.is_dir():
        for child in draft.iterdir():
            _move(child, path / child.name)
    else:
        shutil.move(draft, path)
