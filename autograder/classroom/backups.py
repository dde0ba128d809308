"""Keeps a copy of whatever a command is about to replace."""

import shutil
from itertools import count
from pathlib import Path

from autograder.classroom.folder import Classroom


def back_up(classroom: Classroom, path: Path) -> Path:
    """Copy one of the course's files to the same place under replaced/, and say where."""
    place = classroom.root / "replaced" / path.relative_to(classroom.root)
    place.parent.mkdir(parents=True, exist_ok=True)
    names = (place.with_stem(f"{path.stem} ({number})") for number in count(1))
    return Path(shutil.copy2(path, next(name for name in names if not name.exists())))
