"""This Python's environment, which may not be activated: its programs and its libraries."""

import os
import shutil
import sys
import sysconfig
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement


def program_folders() -> list[Path]:
    """Where programs are looked for: this environment, then the PATH."""
    conda_on_windows = Path(sys.prefix, "Library", "bin")
    on_path = map(Path, filter(None, os.get_exec_path()))
    return [Path(sysconfig.get_path("scripts")), conda_on_windows, *on_path]


def find_program(name: str) -> str | None:
    return shutil.which(name, path=os.pathsep.join(map(str, program_folders())))


def requirements(package: str, extra: str = "") -> list[Requirement]:
    """What an installed package needs on this machine, with one of its extras or with none."""
    listed = map(Requirement, requires(package) or [])
    return [r for r in listed if r.marker is None or r.marker.evaluate({"extra": extra})]
