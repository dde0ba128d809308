"""This Python's environment, which may not be activated: its programs, and commands that name it."""

import shutil
import subprocess
import sys
from pathlib import Path

PYTHON = subprocess.list2cmdline([sys.executable])  # in quotes, if the path has spaces


def find_program(name: str) -> str | None:
    return shutil.which(name) or shutil.which(name, path=Path(sys.prefix, "bin"))


def how_to_add(extra: str) -> str:
    # The course is installed already, so pip fetches only the extra's libraries.
    return f'Run: {PYTHON} -m pip install "memory-lab[{extra}]"'
