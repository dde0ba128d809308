"""This Python's environment, which may not be activated: its programs, and commands that name it.

No command here installs the course by its name, which is not ours on any package index.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import distribution, requires
from pathlib import Path

from packaging.requirements import Requirement

from memorylab.paths import IN_A_CHECKOUT

COURSE = "memory-lab"
PYTHON = (subprocess.list2cmdline if os.name == "nt" else shlex.join)([sys.executable])


def program_folders() -> list[Path]:
    """Where programs are looked for: this environment, then the PATH."""
    conda_on_windows = Path(sys.prefix, "Library", "bin")
    on_path = map(Path, filter(None, os.get_exec_path()))
    return [Path(sysconfig.get_path("scripts")), conda_on_windows, *on_path]


def find_program(name: str) -> str | None:
    return shutil.which(name, path=os.pathsep.join(map(str, program_folders())))


def requirements(package: str = COURSE, extra: str = "") -> list[Requirement]:
    """What an installed package needs on this machine, with one of its extras or with none."""
    listed = map(Requirement, requires(package) or [])
    return [r for r in listed if r.marker is None or r.marker.evaluate({"extra": extra})]


def how_to_install(needed: Iterable[Requirement]) -> str:
    # Double quotes are the ones that every shell understands.
    words = [f'"{str(requirement).partition(";")[0]}"' for requirement in needed]
    return f"Run: {PYTHON} -m pip install {' '.join(words)}"


def how_to_add(extra: str) -> str:
    always = requirements()
    return how_to_install(r for r in requirements(extra=extra) if r not in always)


def how_to_restore() -> str:
    """How to get the course's own files back, from wherever they were installed."""
    if IN_A_CHECKOUT:
        return "Restore the course's files: `git status` lists those that changed."
    recorded = distribution(COURSE).read_text("direct_url.json")
    if recorded is None:
        return "Install the course again."
    origin = json.loads(recorded)
    source = origin["url"]
    if repository := origin.get("vcs_info"):
        source = f"{repository['vcs']}+{source}@{repository['commit_id']}"
    return f'Run: {PYTHON} -m pip install --force-reinstall --no-deps "{source}"'
