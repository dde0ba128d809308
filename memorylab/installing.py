"""Commands to show a user. They name this Python, since its environment may not be activated."""

import subprocess
import sys

PYTHON = subprocess.list2cmdline([sys.executable])  # in quotes, if the path has spaces


def how_to_add(extra: str) -> str:
    # The course is installed already, so pip fetches only the extra's libraries.
    return f'Run: {PYTHON} -m pip install "memory-lab[{extra}]"'
