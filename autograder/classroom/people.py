"""A person as a sheet or a download names them, and how names and identities are compared."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

Kind = Literal[
    "canvas",  # for life
    "moodle",  # a participant's number, for one assignment
    "brightspace",
    "number",  # the school's own
    "login",
    "email",
    "anonymous",  # Canvas's code, for one assignment
    "upload",  # an anonymous student's file, by which they are known once they are named
    "alias",  # of no known kind, such as a folder's name
]
_NAMELESS: set[Kind] = {"moodle", "anonymous", "upload"}


class Identity(NamedTuple):
    kind: Kind
    value: str

    @classmethod
    def of(cls, kind: Kind, text: str) -> Self:
        """Canvas's anonymous codes may differ by case alone."""
        return cls(kind, text if kind == "anonymous" else comparable(text))


@dataclass(frozen=True)
class Person:
    name: str
    identities: tuple[Identity, ...] = ()
    email: str = ""  # as written

    @classmethod
    def of(cls, name: str, known_by: dict[Kind, str]) -> Self:
        identities = (Identity.of(kind, text) for kind, text in known_by.items())
        usable = tuple(identity for identity in identities if identity.value)
        return cls(" ".join(name.split()), usable, known_by.get("email", ""))

    def value(self, kind: Kind) -> str:
        return next((value for own, value in self.identities if own == kind), "")

    @property
    def is_anonymous(self) -> bool:
        return not self.name and all(kind in _NAMELESS for kind, _ in self.identities)


def comparable(text: str) -> str:
    """A spreadsheet drops a number's leading zeros, and rounds a long one beyond use."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    if text in ("-", "n/a") or re.fullmatch(r"\d[.,]\d+e\+\d+", text):
        return ""
    return found[1] if (found := re.fullmatch(r"0*(\d+?)(\.0+)?", text)) else text


def words(name: str) -> tuple[str, ...]:
    """A name without its case, accents and punctuation."""
    letters = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name)).casefold()
    return tuple("".join(" " if _is_gap(c) else c for c in letters).split())


def _is_gap(character: str) -> bool:
    return unicodedata.category(character)[0] in "PSZC"


def given_name_first(name: str) -> str:
    """`Putri, Maya` as `Maya Putri`."""
    last, _, first = name.partition(",")
    return f"{first} {last}".strip()
