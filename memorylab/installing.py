"""Commands that install something into this Python's environment, which may not be activated.

No command here installs the course by its name, which is not ours on any package index.
"""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable
from importlib.metadata import distribution

from packaging.requirements import Requirement

from autograder.environment import requirements
from autograder.language import _
from memorylab.paths import IN_A_CHECKOUT

COURSE = "memory-lab"
PYTHON = (subprocess.list2cmdline if os.name == "nt" else shlex.join)([sys.executable])


def how_to_run(command: str) -> str:
    return _(t"Run: {command}")


def how_to_install(needed: Iterable[Requirement]) -> str:
    # Double quotes are the ones that every shell understands.
    words = [f'"{str(requirement).partition(";")[0]}"' for requirement in needed]
    return how_to_run(f"{PYTHON} -m pip install {' '.join(words)}")


def how_to_add(extra: str) -> str:
    always = requirements(COURSE)
    return how_to_install(r for r in requirements(COURSE, extra) if r not in always)


def how_to_restore() -> str:
    """How to get the course's own files back, from wherever they were installed."""
    if IN_A_CHECKOUT:
        return _("Restore the course's files: `git status` lists those that changed.")
    recorded = distribution(COURSE).read_text("direct_url.json")
    if recorded is None:
        return _("Install the course again.")
    origin = json.loads(recorded)
    source = origin["url"]
    if repository := origin.get("vcs_info"):
        source = f"{repository['vcs']}+{source}@{repository['commit_id']}"
    return how_to_run(f'{PYTHON} -m pip install --force-reinstall --no-deps "{source}"')
