"""Where the course's files are: inside the installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_course"

IN_A_CHECKOUT = not _BUNDLED.is_dir()
ROOT = _PACKAGE.parent if IN_A_CHECKOUT else _BUNDLED
DATA = ROOT / "data"
SOLUTIONS = ROOT / "solutions"
