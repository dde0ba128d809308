"""Installs the course into .venv, on the Python that .python-version names.

Any Python 3 can run this file, because uv finds or fetches the right one.
Contributors name the extras: python3 install.py dev langchain agents
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
VERSION = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
PINNED = ["--constraint", "constraints.txt"]

NO_UV = (
    "The installer uv could not be fetched: check your network and, "
    "on Debian or Ubuntu, run `sudo apt install python3-venv`."
)
NO_PYTHON = (
    f"Memory Lab needs Python {VERSION}, which uv could neither find nor download: "
    "install it from https://www.python.org/downloads/ and run this command again."
)
NO_VENV = f"{VENV} could not be made; the lines above give the cause."
NO_LIBRARIES = (
    "The libraries could not be installed; the lines above give the cause. "
    "README.md, under Limits, lists the platforms that have no build."
)


def run(failure: str, *command: object) -> None:
    if subprocess.run([str(word) for word in command], cwd=ROOT, check=False).returncode:
        sys.exit(failure)


def venv_fits() -> bool:
    python = shutil.which("python", path=VENV / PROGRAMS)
    if python is None:
        return False
    found = subprocess.run([python, "--version"], capture_output=True, text=True, check=False)
    return found.stdout.startswith(f"Python {VERSION}.")


def fetch_uv(folder: Path) -> Path:
    """uv in an environment of its own, since a system's Python may refuse to install anything."""
    run(NO_UV, sys.executable, "-m", "venv", folder)
    pip = [folder / PROGRAMS / "python", "-m", "pip", "--disable-pip-version-check", "--quiet"]
    run(NO_UV, *pip, "install", *PINNED, "uv")
    return folder / PROGRAMS / "uv"


def make_venv(uv: object, scratch: Path) -> None:
    python = sys.executable if sys.version.startswith(f"{VERSION}.") else VERSION
    # Tried aside first, so that a missing Python is told from a folder that cannot be written.
    run(NO_PYTHON, uv, "venv", "--quiet", "--python", python, scratch)
    if VENV.exists():
        print(f"Replacing .venv, which does not run Python {VERSION}.", flush=True)
    run(NO_VENV, uv, "venv", "--quiet", "--clear", "--python", python, VENV)


def main(extras: list[str]) -> None:
    fits = venv_fits()
    with TemporaryDirectory() as scratch:
        uv = (fits and shutil.which("uv", path=VENV / PROGRAMS)) or fetch_uv(Path(scratch, "uv"))
        if not fits:
            print(f"Looking for Python {VERSION}, and downloading it if need be.", flush=True)
            make_venv(uv, Path(scratch, "trial"))
        course = f".[{','.join(extras)}]" if extras else "."
        options = ["--python", VENV, "--compile-bytecode", *PINNED]
        run(NO_LIBRARIES, uv, "pip", "install", *options, "--editable", course, "uv")


if __name__ == "__main__":
    main(sys.argv[1:])
