"""A file for each user, whatever their id looks like and whichever system holds the folder."""

import math
import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.checking.restart import restarted
from autograder.language import _
from memorylab.scratch import scratch_folder
from solutions.shared import awkward

# Neighbours share a CRC-32, or the first eight digits of an MD5, a SHA-1 or a SHA-256.
_TWINS = ["plumless", "buckeroo", "user85453", "user89518"]
_TWINS += ["user116016", "user137276", "user90137", "user118756"]
_PORTABLE = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[\w.-]{1,200}(?<!\.)", re.I)
_FEWEST_BITS = 44  # with fewer, a few million users are likely to include two with one name


class File(TypedDict):
    id: str
    name: str
    path: str
    inside: bool


class Seen(TypedDict):
    files: list[File]
    # The names of the first few ids: asked again, once their files exist, and after a restart.
    again: list[str]
    existing: list[str]
    restarted: list[str]
    follows_folder: bool
    touched_disk: bool
    halves_share: bool


def cases(rng: Random) -> list[Case]:
    name = rng.choice(["maya", "budi", "tom", "sari"])
    odd = [f"../{name}", f"/{name}", f"shop\\{name}", f"auth0|{name}", "CON", "", "x" * 300]
    odd += [".", "..", "nul", "aux.txt", "prn", "com1", "lpt9", f"{name}.", f"{name}\n", "a\0b"]
    odd += ["a@b.id", "a+b=c~", "咖" * 90, *("x" * size for size in (99, 100, 120, 149, 198, 200))]
    alike = [name, name.title(), name.upper(), f"{name} ", f"{name}.s", f"{name}.t", f"{name}_s"]
    alike += [f"{name}/s", f"./{name}", "zoë", "zoé", name[::-1], "aaa", "aaG"]  # alike in Base64
    alike += [user_id for pair in awkward.NEAR_IDS for user_id in pair.value]
    alike += [f"{start}{n}" for start in ("x" * 300, "x" * awkward.LONG_TEXT) for n in (1, 2)]
    # Only their middles differ, so a readable start or end adds nothing to their names.
    many = [f"{'x' * 210}{n}{'x' * 210}" for n in range(100, 164)]
    return [
        Case("plain", "", {"ids": [name, f"customer{rng.randint(100, 999)}"]}),
        Case("awkward", "", {"ids": odd}),
        Case("alike", "", {"ids": alike}),
        Case("twins", "", {"ids": _TWINS}),
        Case("many", "", {"ids": many, "measure": True}),
    ]


def _path(user_file: Any, folder: Path, user_id: str) -> Path:
    path = user_file(folder, user_id)
    if not isinstance(path, os.PathLike | str):
        shown = brief(path)
        raise WrongResult(_(t"`user_file` returned {shown}. Return a `Path`."))
    return Path(path)


def names(user_file: Any, folder: str, ids: list[str]) -> list[str]:
    return [_path(user_file, Path(folder), user_id).name for user_id in reversed(ids)][::-1]


def _halves_share(user_file: Any, folder: Path) -> bool:
    """Whether two ids with half a character get one file. An answer may refuse such ids."""
    with suppress(Exception):
        return len(set(names(user_file, str(folder), ["maya\ud83d", "maya\ud83e"]))) == 1
    return False


def drive(user_file: Any, ids: list[str], measure: bool = False) -> Seen:
    def locate(user_id: str) -> File:
        path = _path(user_file, folder, user_id)
        shown = path.as_posix().removeprefix(f"{root.as_posix()}/")
        return File(id=user_id, name=path.name, path=shown, inside=path.parent == folder)

    with scratch_folder() as scratch:
        root, few = scratch.resolve(), ids[:8]
        folder, other = root / "memories", root / "other"
        files = [locate(user_id) for user_id in ids]
        if not measure:  # someone may choose another user's file name as their id
            files += [locate(Path(file["name"]).stem) for file in files[:8]]
        again = names(user_file, str(folder), few)
        moved = _path(user_file, other, ids[0])
        after = again if measure else restarted(names, user_file, folder=str(folder), ids=few)
        touched_disk = any(root.iterdir())
        folder.mkdir(exist_ok=True)
        for name in filter(_PORTABLE.fullmatch, again):
            with suppress(OSError):
                (folder / name).touch()
        return Seen(
            files=files,
            again=again,
            existing=names(user_file, str(folder), few),
            restarted=after,
            follows_folder=moved.parent != folder,
            touched_disk=touched_disk,
            halves_share=measure and _halves_share(user_file, folder),
        )


@rule(
    "a legal name inside the folder", guard=True, if_crash="An id is any text, even an empty one."
)
def legal_name(given: Given, seen: Seen) -> Finding:
    for file in seen["files"]:
        user_id, path = _shown(file["id"]), brief(file["path"])
        if not file["inside"]:
            return _(
                t"The id {user_id} gave {path}, which is not directly inside the folder. "
                t"Is the id used as a path?"
            )
        if not _PORTABLE.fullmatch(file["name"]) or len(file["name"].encode()) > 255:
            return _(
                t"The id {user_id} gave {path}. That name is too long, or is reserved on Windows, "
                t"or has other characters than letters, digits, dots, dashes and underscores."
            )
    if not seen["follows_folder"]:
        return _("Given another folder, it returned a path in the first one. Is the path cached?")
    if seen["touched_disk"]:
        return _("A file or folder was created. Only work out the path, and leave the disk alone.")
    return None


@rule("the same file every time", guard=True)
def stable(given: Given, seen: Seen) -> Finding:
    first = [file["name"] for file in seen["files"][: len(seen["again"])]]
    if first != seen["again"]:
        return _("One id gave two different files. The name must depend on the id alone.")
    if first != seen["existing"]:
        return _("Once a user's file existed, their id gave another name. Do not look at the disk.")
    if first != seen["restarted"]:
        return _(
            "After a restart, an id gave another name. `hash()` changes at every restart, and so "
            "does a counter or a random salt. Use `hashlib` on the id alone."
        )
    return None


def _shown(user_id: str) -> str:
    """With escapes, since some ids only look the same."""
    return brief(user_id).encode("ascii", "backslashreplace").decode()


@rule("no two users share a file")
def distinct(given: Given, seen: Seen) -> Finding:
    owners: dict[str, str] = {}
    for file in seen["files"]:
        owner = owners.setdefault(unicodedata.normalize("NFC", file["name"]).casefold(), file["id"])
        if owner != file["id"]:
            first, second, name = _shown(owner), _shown(file["id"]), brief(file["name"])
            if first == second:
                return _(
                    "Two long ids that differ only in the middle share a file. Use all of an id."
                )
            likely = (
                _("A short digest or a checksum has twins. Keep the whole of a long one.")
                if owner in _TWINS
                else _("Does every character of the id, and its case, shape the name?")
            )
            fault = _(
                t"The ids {first} and {second} share {name} on a disk that ignores case, so each "
                t"would read the other's memory."
            )
            return f"{fault} {likely}"
    if seen["halves_share"]:
        return _(
            "Two ids that differ in half a character (a lone surrogate) share a file. "
            "When you encode an id, do not replace or ignore what cannot be encoded."
        )
    # Finding a pair would take a million calls. Counting the possible names takes none.
    are_digests = given.get("measure") and all(len(name) < len(owners[name]) for name in owners)
    if are_digests and (bits := _bits([*owners])) < _FEWEST_BITS:
        return _(
            t"The names differ in only about {bits:.0f} bits, so among many users two will share a "
            t"file. A short digest or a checksum has twins. Keep the whole of a long one."
        )
    return None


def _bits(names: list[str]) -> float:
    return sum(math.log2(len(set(column))) for column in zip(*names, strict=False))


EXERCISE = Exercise(
    id="user_file",
    name="user_file",
    title="A file for each user",
    points=2,
    part="capstone",
    cases=cases,
    drive=drive,
    restarts=True,
    rules=(legal_name, stable, distinct),
    hints=(
        "Cleaning an id throws information away, so two ids can end up alike. Derive a name from "
        "it instead, as you did for the ids of facts in lesson 11.",
        "`hashlib.sha256(some_bytes).hexdigest()` is 64 lower-case letters and digits.",
    ),
    off_limits=("memorylab.worked.capstone_steps:user_file", "memorylab.layers.steps:user_file"),
    explanation="One file a user makes isolation plain to see, and forgetting a single `unlink`.",
)
