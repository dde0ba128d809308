"""course.toml, as data."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from autograder.errors import BadInput

MANIFEST_FILE = "course.toml"
QUESTIONS = "concept"  # the part that holds a course's questions; the other parts hold code


@dataclass(frozen=True)
class Part:
    name: str
    weight: float
    pass_share: float = 0  # of this part, which a pass needs as well as the total


@dataclass(frozen=True)
class Scheme:
    """How verdicts become a score out of 100, and a pass."""

    parts: Mapping[str, Part]
    pass_score: float

    @property
    def weights(self) -> dict[str, float]:
        return {key: part.weight for key, part in self.parts.items()}

    def with_weights(self, weights: Mapping[str, float]) -> Self:
        parts = {key: replace(part, weight=weights.get(key, 0)) for key, part in self.parts.items()}
        return replace(self, parts=parts)


@dataclass(frozen=True)
class Extra:
    """Lessons that follow the course. They have a score of their own, beside the course's."""

    title: str
    lessons: list[str]


@dataclass(frozen=True)
class Manifest:
    """docs/contributing.md describes each key."""

    id: str
    title: str
    lessons: list[str]  # the extra ones included
    notebooks: str
    scheme: Scheme
    extra: Extra
    languages: list[str] = field(default_factory=lambda: ["en"])
    data: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    exports: str = ""
    servers: dict[str, str] = field(default_factory=dict)
    distribution: str = ""
    installed_in: str = ""


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        keys = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        parts = {key: Part(**part) for key, part in keys.pop("parts").items()}
        extra = Extra(**keys.pop("extra", {"title": "", "lessons": []}))
        keys["lessons"] += extra.lessons
        return Manifest(scheme=Scheme(parts, keys.pop("pass_score")), extra=extra, **keys)
    except KeyError as error:
        raise BadInput(f"{path} has no {error}.") from error
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(f"{path} cannot be used: {error}") from error
