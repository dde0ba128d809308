"""Finding the server programs, and saying how to get them."""

import re
import shutil
from pathlib import Path

from autograder.environment import program_folders
from autograder.language import N_, _
from memorylab.errors import BadInput

_PROGRAMS = {"redis": ["redis-server"], "postgres": ["postgres", "initdb"]}
NAMES = tuple(_PROGRAMS)
TITLES = {"redis": "Redis", "postgres": "PostgreSQL"}

_HOW_TO_GET = {
    "redis": N_(
        "Redis is not installed: get it with `conda install -c conda-forge redis-server`, "
        "`sudo apt install redis-server` or `brew install redis` (on Windows, inside WSL2)."
    ),
    "postgres": N_(
        "PostgreSQL is not installed: get it with `conda install -c conda-forge postgresql`, "
        "`sudo apt install postgresql` or `brew install postgresql@17`."
    ),
}
# Debian, Homebrew and the Windows installer all keep PostgreSQL's programs off the PATH.
_VERSIONED_FOLDERS = {
    "/usr/lib/postgresql": "*/bin",
    "/opt/homebrew/opt": "postgresql*/bin",
    "/usr/local/opt": "postgresql*/bin",
    "C:/Program Files/PostgreSQL": "*/bin",
}


def program_folder(name: str) -> Path | None:
    """The first folder that holds all of a server's programs, so that their versions agree."""
    if name not in _PROGRAMS:
        raise BadInput(_(t"There is no server called {name!r}; choose redis or postgres."))
    for folder in _search_path():
        if all(shutil.which(program, path=folder) for program in _PROGRAMS[name]):
            return folder.absolute()
    return None


def missing(name: str) -> str | None:
    """None if the server's programs are here; otherwise a sentence saying how to get them."""
    if program_folder(name):
        return None
    return _(_HOW_TO_GET[name])


def ready(*names: str) -> bool:
    """Whether these servers can be used. For a demonstration cell: it prints what is lacking."""
    advice = [sentence for sentence in map(missing, names) if sentence]
    for sentence in advice:
        print(sentence)
    return not advice


def _search_path() -> list[Path]:
    versioned = [
        folder
        for root, pattern in _VERSIONED_FOLDERS.items()
        for folder in Path(root).glob(pattern)
    ]
    versioned.sort(key=lambda folder: [int(n) for n in re.findall(r"\d+", str(folder))])
    return [*program_folders(), *reversed(versioned)]
