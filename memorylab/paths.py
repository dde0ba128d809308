"""Where the course's files are: inside the installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_course"

ROOT = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent
DATA = ROOT / "data"
LESSONS = ROOT / "lessons"
SOLUTIONS = ROOT / "solutions"
