"""Which student a person on a sheet or in a download is. Where it is unsure, it does not say."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from autograder.classroom.people import Identity, Kind, Person, words
from autograder.classroom.term.roster import TYPED, Roster

_FOR_LIFE: tuple[Kind, ...] = ("canvas", "number")
_PERSONAL: tuple[Kind, ...] = (*_FOR_LIFE, "login", "email")


def without_shared(people: Sequence[Person]) -> list[Person]:
    """An identity that two rows of a sheet have, such as a stand-in email, is nobody's."""
    counts = Counter(identity for person in people for identity in person.identities)
    return [replace(p, identities=tuple(i for i in p.identities if counts[i] == 1)) for p in people]


class Matching:
    """Matches people who are all different, by the surest evidence first."""

    def __init__(
        self,
        roster: Roster,
        people: Collection[Person],
        *,
        is_sheet: bool,
        listed: Collection[str] = (),
    ) -> None:
        """listed: the students on the sheet that came with a download."""
        self._roster, self._is_sheet, self._listed = roster, is_sheet, listed
        self._names = Counter(words(person.name) for person in people)
        self.students: dict[Person, str] = {}
        self.taken: set[str] = set()
        evidence: list[Callable[[Person], list[str]]] = [
            partial(self._by, "anonymous", ()),
            partial(self._by_number_and_name, "moodle", _PERSONAL),
            partial(self._by, "canvas", ()),
            partial(self._by, "number", ("canvas",)),
            partial(self._by, "login", _FOR_LIFE),
            partial(self._by, "email", _FOR_LIFE),
            partial(self._by_number_and_name, "moodle", _FOR_LIFE),
            partial(self._by_number_and_name, "brightspace", _FOR_LIFE),
            self._by_alias,
            self._by_name,
        ]
        for find in evidence:
            for person in people:
                if person not in self.students and len(found := find(person)) == 1:
                    # Two folders may be one student's, but two rows or LMS accounts are not.
                    may_share = person.value("alias") and find == self._by_alias
                    if may_share or found[0] not in self.taken:
                        self.students[person] = found[0]
                        self.taken.add(found[0])

    def has_namesake(self, person: Person) -> bool:
        return bool(person.name) and self._names[words(person.name)] > 1

    def lookalikes(self, person: Person) -> list[str]:
        """The students whom an unmatched person may be."""
        alike = [*self._roster.named(person.name), *self._roster.named_alike(person.name)]
        if person.value("alias"):
            alike += self._roster.known_as(person.name)
        possible = [x for x in dict.fromkeys(alike) if not self._differs(person, x, _FOR_LIFE)]
        free = [student for student in possible if student not in self.taken]
        if person.value("alias") and not free:  # one student may have two folders
            return self._roster.named(person.name)
        return free

    def _differs(self, person: Person, student: str, kinds: Sequence[Kind]) -> bool:
        known = self._roster.students[student]
        return any(
            (value := person.value(kind)) and (own := known.values(kind)) and value not in own
            for kind in kinds
        )

    def _by(self, kind: Kind, unless_other: Sequence[Kind], person: Person) -> list[str]:
        found = self._roster.having(Identity(kind, person.value(kind)))
        return [student for student in found if not self._differs(person, student, unless_other)]

    def _by_number_and_name(
        self, kind: Kind, unless_other: Sequence[Kind], person: Person
    ) -> list[str]:
        """Such a number may be a group's or an assignment's, so the name must not disagree."""
        return [
            student
            for student in self._by(kind, unless_other, person)
            for known in [self._roster.students[student]]
            if not (person.name and known.name)
            or sorted(words(person.name)) == sorted(words(known.name))
            or known.values("email") & {person.value("email")}
        ]

    def _by_alias(self, person: Person) -> list[str]:
        if person.value("alias"):
            return self._roster.known_as(person.name)
        aliases = (Identity("alias", value) for kind, value in person.identities if kind in TYPED)
        found = {student for alias in aliases for student in self._roster.having(alias)}
        return [student for student in found if not self._differs(person, student, _PERSONAL)]

    def _by_name(self, person: Person) -> list[str]:
        if self.has_namesake(person):
            return []
        found = self._roster.named(person.name)
        if self._listed:
            found = [student for student in found if student in self._listed] or [
                student
                for student in self._roster.named_alike(person.name)
                if student in self._listed and len(words(person.name)) > 1
            ]
        # Moodle numbers students afresh in each assignment, so only a whole sheet shows namesakes.
        kinds = _PERSONAL if self._is_sheet else (*_PERSONAL, "moodle", "brightspace")
        return [] if any(self._differs(person, student, kinds) for student in found) else found
