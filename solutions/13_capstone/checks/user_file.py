"""A file for each user, whatever their id looks like and whichever system holds the folder."""

import os
import re
import unicodedata
from pathlib import Path
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Given, rule
from memorylab.scratch import scratch_folder

from ._restart import new_hashes

# Neighbours share a CRC-32, or the first eight digits of an MD5, a SHA-1 or a SHA-256.
_TWINS = ["plumless", "buckeroo", "user85453", "user89518"]
_TWINS += ["user116016", "user137276", "user90137", "user118756"]
_PORTABLE = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[\w.%=@+~-]{1,200}(?<!\.)", re.I)


def cases(rng: Random) -> list[Case]:
    name = rng.choice(["maya", "budi", "tom", "sari"])
    alike = [name, name.title(), name.upper(), f"{name} ", f"{name}.s", f"{name}.t", f"{name}_s"]
    alike += [f"{name}/s", f"./{name}", "zoë", "zoé", "x" * 300 + "1", "x" * 300 + "2"]
    awkward = [f"../{name}", f"/{name}", f"shop\\{name}", f"auth0|{name}", "CON", "", "x" * 300]
    return [
        Case("plain", "", {"ids": [name, f"customer{rng.randint(100, 999)}"]}),
        Case("awkward", "", {"ids": awkward}),
        Case("alike", "", {"ids": [*alike, "zoe\u0308"]}),
        Case("twins", "", {"ids": _TWINS}),
    ]


def drive(user_file: Any, ids: list[str]) -> Any:
    def locate(user_id: str) -> dict[str, Any]:
        path = user_file(folder, user_id)
        if not isinstance(path, os.PathLike | str):
            raise WrongResult(f"`user_file` returned {brief(path)}. Return a `Path`.")
        path = Path(path)
        return {
            "name": path.name,
            "path": path.as_posix().removeprefix(f"{root.as_posix()}/"),
            "inside": path.parent.resolve() == folder.resolve(),
        }

    with scratch_folder() as root:
        folder = root / "memories"
        seen: dict[str, Any] = {"first": [locate(user_id) for user_id in ids]}
        seen["again"] = [locate(user_id) for user_id in reversed(ids)][::-1]
        with new_hashes(ids):
            seen["restarted"] = [locate(user_id) for user_id in ids]
        return seen | {"made_folder": folder.exists()}


@rule("a legal name inside the folder", guard=True)
def legal_name(given: Given, seen: Any) -> str | None:
    for user_id, file in zip(given["ids"], seen["first"], strict=True):
        found = f"The id {brief(user_id)} gave {brief(file['path'])}"
        if not file["inside"]:
            return f"{found}, which is not directly inside the folder. Is the id used as a path?"
        if not _PORTABLE.fullmatch(file["name"]):
            return f"{found}, a name that is too long or that Windows would refuse."
    if seen["made_folder"]:
        return "The folder was created. Only work out the path, and leave the disk alone."
    return None


@rule("the same file every time", guard=True)
def stable(given: Given, seen: Any) -> str | None:
    if seen["first"] != seen["again"]:
        return "One id gave two different files. The name must depend on the id alone."
    if seen["first"] != seen["restarted"]:
        return "The name comes from `hash()`, which changes at every restart. Use `hashlib`."
    return None


@rule("no two users share a file")
def distinct(given: Given, seen: Any) -> str | None:
    owners: dict[str, str] = {}
    for user_id, file in zip(given["ids"], seen["first"], strict=True):
        owner = owners.setdefault(unicodedata.normalize("NFC", file["name"]).casefold(), user_id)
        if owner != user_id:
            both = f"{brief(owner)} and {brief(user_id)}"
            both = both.encode("ascii", "backslashreplace").decode()  # some ids only look the same
            likely = (
                "A short digest or a checksum has twins. Keep the whole of a long one."
                if user_id in _TWINS
                else "Does every character of the id, and its case, shape the name?"
            )
            return (
                f"The ids {both} share {brief(file['name'])} on a disk that ignores case, so each "
                f"would read the other's memory. {likely}"
            )
    return None


EXERCISE = Exercise(
    id="user_file",
    name="user_file",
    title="A file for each user",
    points=2,
    part="capstone",
    cases=cases,
    drive=drive,
    rules=(legal_name, stable, distinct),
    hints=(
        "Cleaning an id throws information away, so two ids can end up alike. Derive a name from "
        "it instead, as you did for the ids of facts in lesson 11.",
        "`hashlib.sha256(some_bytes).hexdigest()` is 64 lower-case letters and digits.",
    ),
    off_limits=("memorylab.worked.capstone_steps:user_file", "memorylab.layers.steps:user_file"),
    explanation="One file a user makes isolation plain to see, and forgetting a single `unlink`.",
)
