"""Who is who: the LMS's ways of naming a person, matched to one nbgrader student each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel, Field

from autograder.classroom.folder import Classroom
from autograder.classroom.settings import Record
from autograder.errors import BadInput

ROSTER_FILE = "roster.json"
System = Literal["Canvas", "Moodle", "folder"]


@dataclass(frozen=True)
class Person:
    """Someone as one sheet or download names them."""

    system: System
    id: str  # Canvas's is for life; Moodle's is for one assignment
    name: str
    email: str = ""
    aliases: tuple[str, ...] = ()  # whatever else is theirs alone, such as a login

    @property
    def key(self) -> str:
        return f"{self.system}:{self.id}"

    @property
    def handles(self) -> set[str]:
        return {_fold(alias) for alias in (*self.aliases, self.email) if alias}


class Student(BaseModel):
    name: str
    email: str = ""
    keys: list[str] = []
    aliases: list[str] = []


class Download(BaseModel):
    """One LMS download, remembered so that grades go back to the assignment they came from."""

    lessons: list[str]
    keys: list[str]
    rare: list[str] = []  # of its lessons, those that may have been handed in by mistake


class Roster(Record):
    students: dict[str, Student] = Field(default_factory=dict)
    downloads: list[Download] = Field(default_factory=list)

    @classmethod
    def of(cls, classroom: Classroom) -> Self:
        """The saved roster, and anyone else who has a folder in submitted/."""
        path = classroom.root / ROSTER_FILE
        roster = cls.load(path) if path.exists() else cls()
        for folder in sorted((classroom.root / "submitted").glob("[!.]*/")):
            roster.students.setdefault(
                folder.name, Student(name=folder.name, aliases=[folder.name])
            )
        return roster

    def name_of(self, student: str) -> str:
        return self.students[student].name if student in self.students else student

    def called(self, text: str) -> list[str]:
        """The students whom an instructor or a folder's name may mean."""
        if text in self.students:
            return [text]
        students = self.students.items()
        exact = [id_ for id_, s in students if _fold(text) in map(_fold, [id_, *s.aliases])]
        return exact or [id_ for id_, s in students if _words(s.name) == _words(text)]

    def one_called(self, text: str) -> str:
        found = self.called(text)
        if len(found) != 1:
            which = f"may be any of {', '.join(found)}" if found else "is not a student here"
            raise BadInput(
                f"{text!r} {which}. The ids are in {ROSTER_FILE}, "
                "which `collect` fills from a grade sheet or from folders named after students."
            )
        return found[0]

    def match(self, people: Sequence[Person]) -> dict[str, str]:
        """The known student that each person is, by key. No two people get the same one."""
        by_key = {key: id_ for id_, student in self.students.items() for key in student.keys}
        matched = {person.key: by_key[person.key] for person in people if person.key in by_key}
        for marks_of_person, marks_of_student in (
            (lambda p: p.handles, lambda s: set(map(_fold, s.aliases))),
            (lambda p: {_words(p.name)}, lambda s: {_words(s.name)}),
        ):
            claims = Counter(mark for person in people for mark in marks_of_person(person))
            owners: dict[str, list[str]] = {}
            for id_, student in self.students.items():
                for mark in marks_of_student(student):
                    owners.setdefault(mark, []).append(id_)
            for person in people:
                marks = [mark for mark in sorted(marks_of_person(person)) if claims[mark] == 1]
                for id_, *others in (owners[mark] for mark in marks if mark in owners):
                    if not others and id_ not in matched.values() and self._may_be(person, id_):
                        matched.setdefault(person.key, id_)
        return matched

    def _may_be(self, person: Person, id_: str) -> bool:
        student = self.students[id_]
        if person.system == "Canvas" and any(key.startswith("Canvas:") for key in student.keys):
            return False
        return not (person.email and student.email) or _fold(person.email) == _fold(student.email)

    def enrol(self, people: Sequence[Person], *, from_sheet: bool) -> dict[str, str]:
        """As `match`, with a new student for whoever is not known."""
        matched = self.match(people)
        names = Counter(_slug(person.name) for person in people)
        for person in people:
            if person.key not in matched:
                matched[person.key] = self._new_id(person, shared=names[_slug(person.name)] > 1)
            student = self.students.setdefault(matched[person.key], Student(name=person.name))
            if from_sheet:
                student.name, student.email = person.name, person.email or student.email
            student.keys = sorted({*student.keys, person.key})
            student.aliases = sorted({*student.aliases, *person.handles})
        return matched

    def _new_id(self, person: Person, *, shared: bool) -> str:
        taken = {id_.casefold() for id_ in self.students}  # macOS and Windows ignore case
        if person.system == "folder":
            id_ = person.id if re.fullmatch(r"[^\W_][\w.@-]{0,99}(?<!\.)", person.id) else ""
            id_ = id_ or _slug(person.name)
        else:
            id_ = _slug(person.name)
            id_ += f"-{person.id}" if shared or id_ in taken or id_ == _slug("") else ""
        return next(free for free in _numbered(id_) if free.casefold() not in taken)


def _numbered(name: str) -> Iterable[str]:
    yield name
    yield from (f"{name}-{number}" for number in range(2, 10**6))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def _words(name: str) -> str:
    """A name, whatever its order and punctuation."""
    return " ".join(sorted(re.split(r"[\s,._-]+", _fold(name)))).strip()


def _slug(name: str) -> str:
    """Safe as a folder's name anywhere, and in formgrader's addresses."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:60] or "student"
