"""A file for each user, whatever their id looks like and whichever system holds the folder."""

import os
import re
import unicodedata
from pathlib import Path
from random import Random
from typing import Any

from autograder.checking.driving import Misfit, brief
from autograder.checking.exercise import Case, Exercise, Given, rule

_FOLDER = Path("memories")
_PORTABLE = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[\w.%=@+~-]{1,200}(?<!\.)", re.I)


def cases(rng: Random) -> list[Case]:
    name = rng.choice(["maya", "budi", "tom", "sari"])
    alike = [name, name.title(), name.upper(), f"{name} ", f"{name}.s", f"{name}.t", f"{name}_s"]
    alike += [f"{name}/s", f"./{name}", "zoë", "zoé", "x" * 300 + "1", "x" * 300 + "2"]
    awkward = [f"../{name}", f"/{name}", f"shop\\{name}", f"auth0|{name}", "CON", "", "x" * 300]
    return [
        Case("plain", "", {"ids": [name, f"customer{rng.randint(100, 999)}"]}),
        Case("awkward", "", {"ids": awkward}),
        Case("alike", "", {"ids": alike}),
    ]


def drive(user_file: Any, ids: list[str]) -> Any:
    def locate(user_id: str) -> dict[str, Any]:
        path = user_file(_FOLDER, user_id)
        if not isinstance(path, os.PathLike | str):
            raise Misfit(f"`user_file` returned {brief(path)}. Return a `Path`.")
        path = Path(path)
        return {
            "name": path.name,
            "path": path.as_posix(),
            "inside": path.parent.resolve() == _FOLDER.resolve(),
            "uses_hash": any(f"{abs(hash(user_id)):{base}}" in path.name for base in "dx")
            and bool(user_id),
        }

    first = [locate(user_id) for user_id in ids]
    return {"first": first, "again": [locate(user_id) for user_id in reversed(ids)][::-1]}


@rule("a legal name inside the folder", guard=True)
def legal_name(given: Given, seen: Any) -> str | None:
    for user_id, file in zip(given["ids"], seen["first"], strict=True):
        found = f"The id {brief(user_id)} gave {brief(file['path'])}"
        if not file["inside"]:
            return f"{found}, which is not directly inside the folder. Is the id used as a path?"
        if not _PORTABLE.fullmatch(file["name"]):
            return f"{found}, a name that is too long or that Windows would refuse."
    return None


@rule("the same file every time", guard=True)
def stable(given: Given, seen: Any) -> str | None:
    if seen["first"] != seen["again"]:
        return "One id gave two different files. The name must depend on the id alone."
    if any(file["uses_hash"] for file in seen["first"]):
        return "The name comes from `hash()`, which changes at every restart. Use `hashlib`."
    return None


@rule("no two users share a file")
def distinct(given: Given, seen: Any) -> str | None:
    owners: dict[str, str] = {}
    for user_id, file in zip(given["ids"], seen["first"], strict=True):
        owner = owners.setdefault(unicodedata.normalize("NFC", file["name"]).casefold(), user_id)
        if owner != user_id:
            return (
                f"The ids {brief(owner)} and {brief(user_id)} share {brief(file['name'])} on a "
                "disk that ignores case, so each would read the other's memory. "
                "Does every character of the id, and its case, shape the name?"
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
    off_limits=("memorylab.worked.capstone_steps:user_file",),
    explanation="One file a user makes isolation plain to see, and forgetting a single `unlink`.",
)
