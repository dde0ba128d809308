"""Who is in the class, and what has passed between the course and its LMS."""

import re
import unicodedata
from collections.abc import Collection
from functools import cached_property
from itertools import chain, count
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field

from autograder.classroom.people import Identity, Kind, Person, comparable, words
from autograder.classroom.settings import Record
from autograder.errors import BadInput

ROSTER_FILE = "roster.json"
TYPED: tuple[Kind, ...] = ("login", "email", "number", "canvas", "alias")  # as a person might type


class Student(BaseModel):
    name: str = ""
    email: str = ""
    identities: list[Identity] = []
    dropped: bool = False
    excused: list[str] = []  # lessons
    deadlines: dict[str, AwareDatetime | None] = {}  # the LMS's, by lesson; None if unreadable

    def values(self, kind: Kind) -> set[str]:
        return {value for own, value in self.identities if own == kind}

    @property
    def is_anonymous(self) -> bool:
        return bool(self.identities) and Person(self.name, tuple(self.identities)).is_anonymous


class Assignment(BaseModel):
    """One LMS download, remembered so that grades go back to the assignment they came from."""

    lessons: list[str]
    rare: list[str] = []  # of its lessons, those that may have been handed in by mistake
    participants: list[str] = []  # Moodle's numbers, which no other assignment shares


class Unplaced(BaseModel):
    """A file that waits for its owner. Those who may own it are not counted as missing."""

    file: str
    download: str = ""
    lessons: list[str]
    students: list[str]


class Exported(BaseModel):
    """One cell of the last export."""

    written: float
    before: float | None = None  # our own earlier grade, which it replaced


class Roster(Record):
    format: Literal[2] = 2
    students: dict[str, Student] = Field(default_factory=dict)
    assignments: list[Assignment] = Field(default_factory=list)
    placed: dict[str, list[str]] = Field(default_factory=dict)  # by the instructor, by upload
    unplaced: dict[str, Unplaced] = Field(default_factory=dict)
    exports: dict[str, dict[str, Exported]] = Field(default_factory=dict)  # by column, then row

    def name_of(self, student: str) -> str:
        return self.students[student].name or student

    def waiting(self, lessons: Collection[str]) -> list[Unplaced]:
        return [each for each in self.unplaced.values() if any(x in lessons for x in each.lessons)]

    @cached_property
    def _index(self) -> dict[object, list[str]]:
        index: dict[object, list[str]] = {}
        for id_, student in self.students.items():
            for key in _keys(id_, student):
                index.setdefault(key, []).append(id_)
        return index

    def put(self, id_: str, student: Student | None) -> None:
        """Add, replace or remove a student. Names and identities change only through this."""
        index = self._index
        for key in _keys(id_, self.students[id_]) if id_ in self.students else ():
            index[key].remove(id_)
        if student is None:
            del self.students[id_]
            return
        self.students[id_] = student
        for key in _keys(id_, student):
            index.setdefault(key, []).append(id_)

    def having(self, identity: Identity) -> list[str]:
        return [*self._index.get(identity, [])]

    def named(self, name: str) -> list[str]:
        return [*self._index.get(("name", words(name)), [])] if name else []

    def named_alike(self, name: str) -> list[str]:
        """With the same words in any order or, if it is one word, with that among them."""
        return [*self._index.get(("alike", tuple(sorted(words(name)))), [])] if name else []

    def known_as(self, text: str) -> list[str]:
        """By an id, a login, an email or a number."""
        if text in self.students:
            return [text]
        found = (self.having(Identity(kind, comparable(text))) for kind in TYPED)
        return list(dict.fromkeys(chain.from_iterable(found)))

    def called(self, text: str) -> list[str]:
        return self.known_as(text) or self.named(text)

    def one_called(self, text: str) -> str:
        found = self.called(text)
        if len(found) == 1:
            return found[0]
        which = f"may be any of {', '.join(found)}" if found else "is not a student here"
        raise BadInput(f"{text!r} {which}. `autograder class student COURSE list` shows the ids.")

    def learn(self, id_: str, person: Person, *, from_sheet: bool) -> None:
        """Add the identities that are nobody else's. A sheet also has today's name and email."""
        student = self.students[id_]
        new = [i for i in person.identities if i.kind != "alias" and not self.having(i)]
        name = person.name if from_sheet or not student.name else ""
        changes = {"name": name or student.name, "email": person.email or student.email}
        self.put(id_, student.model_copy(update=changes | {"identities": student.identities + new}))

    def enrol(self, person: Person, *, has_namesake: bool = False) -> str:
        id_ = _proposed_id(person)
        number = _slug(person.identities[0].value.partition("@")[0]) if person.identities else ""
        is_taken = has_namesake or self._is_taken(id_) or id_ == _NO_LETTERS
        if is_taken and number and not person.value("alias"):
            id_ += f"-{number}"
        choices = chain([id_], (f"{id_}-{n}" for n in count(2)))
        id_ = next(choice for choice in choices if not self._is_taken(choice))
        self.put(id_, Student())
        self.learn(id_, person, from_sheet=True)
        return id_

    def _is_taken(self, id_: str) -> bool:
        return bool(self.having(Identity.of("alias", id_)))  # as macOS and Windows ignore case


def _keys(id_: str, student: Student) -> set[object]:
    name = words(student.name)
    alike = {("alike", tuple(sorted(name))), *(("alike", (word,)) for word in name)}
    return {Identity.of("alias", id_), *student.identities, ("name", name), *alike}


_NO_LETTERS = "student"


def _proposed_id(person: Person) -> str:
    """Safe as a folder's name anywhere, and in Formgrader's addresses."""
    if person.is_anonymous and person.identities:
        kind, value = person.identities[0]
        return f"{'participant' if kind == 'moodle' else 'anon'}-{value}"
    text = person.name or person.identities[0].value
    is_typed = person.value("alias") or not person.name
    if is_typed and re.fullmatch(r"[^\W_][\w.@-]{0,99}(?<!\.)", text):
        return text
    return _slug(text) or _NO_LETTERS


def _slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:60]
