"""The files that exist inside the sandbox, as arguments of bubblewrap. All are read-only."""

import os
import py_compile
import site
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import autograder
import memorylab
from autograder.checking.questions import KEYS
from memorylab.paths import DATA, LESSONS, SOLUTIONS

_PACKAGES = [Path(package.__path__[0]) for package in (autograder, memorylab)]
_WORKED = Path(memorylab.__path__[0], "worked")
_SYSTEM = """/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo
    /etc/alternatives /etc/ld.so.cache /etc/ssl/certs"""
# Not the whole prefix, which may hold a checkout, conda's package cache or the course itself.
_OF_AN_ENVIRONMENT = ("bin", "lib", "lib64", "pyvenv.cfg", "share/zoneinfo")


def file_arguments(private: Iterable[Path], bytecode: Path) -> Iterator[str | Path]:
    """Show Python, its libraries and our code, less whatever of `private` lies among them.

    bytecode: a folder filled by `compile_worked`.
    """
    needed = _shown()
    # A folder that Python itself needs cannot be hidden whole. Private files in it still are.
    whole = {path.resolve() for path in (*needed, Path(os.__file__).parent)}
    wanted = {path.resolve() for path in (KEYS, SOLUTIONS, LESSONS, *private) if path.exists()}
    for shown in _outermost(needed):
        yield from show(shown)
        for place in _within(shown, [_WORKED.resolve()]):
            yield from ("--ro-bind", bytecode, place)
        for place in _outermost(_within(shown, wanted - whole)):
            if place.is_dir():
                yield from ("--tmpfs", place, "--remount-ro", place)
            else:
                yield from ("--ro-bind", os.devnull, place)


def show(path: Path) -> tuple[str | Path, ...]:
    return "--dir", path.parent, "--ro-bind", path, path  # or only root may enter the parents


def import_path() -> list[str]:
    """Where our code and libraries are, when Python would not look there by itself."""
    places = [*(str(package.parent) for package in _PACKAGES), *_user_site()]
    return [place for place in dict.fromkeys(places) if place not in site.getsitepackages()]


def compile_worked(folder: Path) -> None:
    """Later lessons import the working versions of earlier answers, but need not read them."""
    folder.chmod(0o755)
    for source in _WORKED.glob("*.py"):
        compiled = folder / f"{source.name}c"
        py_compile.compile(str(source), str(compiled), str(_WORKED / compiled.name), doraise=True)
        compiled.chmod(0o644)


def _user_site() -> list[str]:
    return [site.getusersitepackages()] if site.ENABLE_USER_SITE else []


def _shown() -> set[Path]:
    prefixes = (sys.prefix, sys.base_prefix)
    python = [Path(prefix, part) for prefix in prefixes for part in _OF_AN_ENVIRONMENT]
    libraries = map(Path, [*_SYSTEM.split(), *site.getsitepackages(), *_user_site()])
    wanted = [*libraries, *python, *_link_chain(Path(sys.executable)), *_PACKAGES, DATA]
    return {form for path in wanted if path.exists() for form in (path, path.resolve())}


def _outermost(paths: Collection[Path]) -> list[Path]:
    return sorted(path for path in paths if set(path.parents).isdisjoint(paths))


def _link_chain(path: Path) -> list[Path]:
    return [path, *_link_chain(path.parent / path.readlink())] if path.is_symlink() else [path]


def _within(shown: Path, paths: Iterable[Path]) -> list[Path]:
    """Where these paths appear under a shown folder, which may itself be a link."""
    real = shown.resolve()
    return [shown / path.relative_to(real) for path in paths if path.is_relative_to(real)]
