"""The files that exist inside the sandbox, as arguments of bubblewrap. All are read-only."""

import os
import py_compile
import shutil
import site
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from autograder.course import Course

_SYSTEM = """/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo
    /etc/alternatives /etc/ld.so.cache /etc/ssl/certs"""
# Not the whole prefix, which may hold a checkout, conda's package cache or the course itself.
_OF_AN_ENVIRONMENT = ("bin", "lib", "lib64", "pyvenv.cfg", "share/zoneinfo")


def file_arguments(course: Course, private: Iterable[Path], copies: Path) -> Iterator[str | Path]:
    """Show Python, its libraries and our code, less whatever of `private` lies among them.

    copies: a folder filled by `copy_public_parts`.
    """
    needed = _shown(course)
    # A folder that Python itself needs cannot be hidden whole. Private files in it still are.
    whole = {path.resolve() for path in (*needed, Path(os.__file__).parent)}
    wanted = {path.resolve() for path in (course.notebooks, *private) if path.exists()}
    for shown in _outermost(needed):
        yield from show(shown)
        for place in _within(shown, [course.exports.resolve()] if course.exports else []):
            yield from ("--ro-bind", copies / "exports", place)
        for place in _outermost(_within(shown, wanted - whole)):
            if place.is_dir():
                yield from ("--tmpfs", place, "--remount-ro", place)
            else:
                yield from ("--ro-bind", os.devnull, place)
    places = [place for shown in _outermost(needed) for place in _within(shown, [course.root])]
    for place in places or [course.root]:
        yield from ("--dir", place.parent, "--ro-bind", copies / "course", place)


def show(path: Path) -> tuple[str | Path, ...]:
    return "--dir", path.parent, "--ro-bind", path, path  # or only root may enter the parents


def import_path(course: Course) -> list[str]:
    """Where our code and libraries are, when Python would not look there by itself."""
    places = [*(str(package.parent) for package in course.packages), *_user_site()]
    return [place for place in dict.fromkeys(places) if place not in site.getsitepackages()]


def copy_public_parts(course: Course, folder: Path) -> None:
    """The course without its answers, and the bytecode of the pieces that it exports.

    Later lessons import those working versions of earlier answers, but need not read them.
    """
    private = set(course.private_paths)
    for source, place in [(course.root, ""), *((added, added.name) for added in course.added)]:
        shutil.copytree(
            source,
            folder / "course" / place,
            ignore=lambda parent, names: [name for name in names if Path(parent, name) in private],
            dirs_exist_ok=True,
        )
    (folder / "exports").mkdir()
    for source in course.exports.glob("*.py") if course.exports else ():
        compiled = folder / "exports" / f"{source.name}c"
        py_compile.compile(str(source), str(compiled), f"{source}c", doraise=True)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)


def _user_site() -> list[str]:
    return [site.getusersitepackages()] if site.ENABLE_USER_SITE else []


def _shown(course: Course) -> set[Path]:
    prefixes = (sys.prefix, sys.base_prefix)
    python = [Path(prefix, part) for prefix in prefixes for part in _OF_AN_ENVIRONMENT]
    libraries = map(Path, [*_SYSTEM.split(), *site.getsitepackages(), *_user_site()])
    wanted = [
        *libraries,
        *python,
        *_link_chain(Path(sys.executable)),
        *course.packages,
        *course.data,
    ]
    return {form for path in wanted if path.exists() for form in (path, path.resolve())}


def _outermost(paths: Collection[Path]) -> list[Path]:
    return sorted(path for path in paths if set(path.parents).isdisjoint(paths))


def _link_chain(path: Path) -> list[Path]:
    return [path, *_link_chain(path.parent / path.readlink())] if path.is_symlink() else [path]


def _within(shown: Path, paths: Iterable[Path]) -> list[Path]:
    """Where these paths appear under a shown folder, which may itself be a link."""
    real = shown.resolve()
    return [shown / path.relative_to(real) for path in paths if path.is_relative_to(real)]
