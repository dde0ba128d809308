"""Whose each upload is. Nobody is enrolled or merged on a guess: the instructor is asked."""

import shlex
from collections.abc import Sequence

from autograder.classroom.collecting.request import Collected, Request
from autograder.classroom.collecting.uploads import Upload
from autograder.classroom.lms.adapter import Row, Sheet
from autograder.classroom.people import Identity, Person
from autograder.classroom.term.matching import Matching, without_shared
from autograder.classroom.term.roster import Roster, Unplaced


class Owners:
    def __init__(self, roster: Roster, request: Request, result: Collected) -> None:
        self._roster, self._request, self._result = roster, request, result
        self._on_sheet: dict[Person, str] = {}
        self.rows: dict[str, Row] = {}  # by student
        self.revealed: dict[str, str] = {}  # who each anonymous student has turned out to be

    def enrol(self, sheet: Sheet) -> None:
        rows = [row for row in sheet.rows if not row.is_test]
        people = without_shared([row.person for row in rows])
        matching = Matching(self._roster, people, is_sheet=True)
        doubts = {p: matching.lookalikes(p) for p in people if p not in matching.students}
        for row, person in zip(rows, people, strict=True):
            student = matching.students.get(person) or self._roster.enrol(
                person, has_namesake=matching.has_namesake(person)
            )
            others = {s for i in person.identities for s in self._roster.having(i)} - {student}
            if self._roster.students[student].is_anonymous and len(others) == 1:
                self.revealed[student] = others.pop()
            elif alike := doubts.get(person) or sorted(others - matching.taken):
                self._suggest_merging(student, alike)
            self._roster.learn(student, person, from_sheet=True)
            self._on_sheet[row.person], self.rows[student] = student, row

    def _suggest_merging(self, student: str, alike: Sequence[str]) -> None:
        first = alike[0] if len(alike) == 1 else "STUDENT"
        command = [
            "autograder",
            "class",
            "student",
            str(self._request.folder),
            "merge",
            first,
            student,
        ]
        self._result.to_do.append(
            f"{student} may be the same person as {' or '.join(alike)}. If so, run: {shlex.join(command)}"
        )

    def place(self, uploads: Sequence[Upload], lessons: Sequence[str]) -> None:
        """Fill in each upload's owners, or list it. lessons: those that the download is of."""
        roster = self._roster
        people = {p: None for u in uploads for p in u.sender.people if p not in self._on_sheet}
        matching = Matching(roster, people, is_sheet=False, listed=self.rows)
        doubts = {p: matching.lookalikes(p) for p in people if p not in matching.students}
        known = self._on_sheet | matching.students
        for person, student in matching.students.items():
            roster.learn(student, person, from_sheet=False)
        unplaced, open_groups = [], []
        for upload in uploads:
            sender = upload.sender
            if roster.placed and (chosen := roster.placed.get(upload.key)):
                upload.owners = [*chosen]
                continue
            for person in sender.people:
                if person not in known and self._is_newcomer(person, upload, doubts[person]):
                    known[person] = roster.enrol(person, has_namesake=matching.has_namesake(person))
                    self._result.newcomers.append(known[person])
            upload.owners = [known[person] for person in sender.people if person in known]
            if not upload.owners:
                unplaced.append(upload)
            elif sender.more_members:
                open_groups.append(upload)
        for upload in uploads:
            self._note_anonymous(upload)
        with_work = {student for upload in uploads for student in upload.owners}
        without = [student for student in self.rows or roster.students if student not in with_work]
        for upload in unplaced:
            alike = [student for person in upload.sender.people for student in doubts[person]]
            self._ask_for_owner(upload, alike)
            if upload.is_meant_as_work and (alike or upload.sender.doubt):
                self._wait_for(upload, lessons, alike or without)
        for upload in open_groups:
            command = self._request.command(upload.name, "--student", "STUDENT")
            self._result.to_do.append(
                f"{upload.name} is the work of a group, {upload.sender.group}, and has gone only to "
                f"{upload.owners[0]}. Add a column Group to the sheet, or name each member: {command}"
            )
            self._wait_for(upload, lessons, without)

    def place_by_hand(self, uploads: Sequence[Upload]) -> None:
        roster, request = self._roster, self._request
        senders = [person for upload in uploads for person in upload.sender.people]
        if request.new:
            named = (Person.of(name, {"alias": name}) for name in request.students)
            students = [roster.enrol(person) for person in named]
        else:
            students = [roster.one_called(name) for name in request.students]
        for upload in uploads:
            upload.owners = [*students]
            if upload.sender.more_members:
                first = [s for p in upload.sender.people for s in roster.having(p.identities[0])]
                earlier = roster.placed.get(upload.key, [])
                upload.owners = list(dict.fromkeys([*first, *earlier, *students]))
            if request.only:
                roster.placed[upload.key] = [*upload.owners]
                roster.unplaced.pop(upload.key, None)
        if request.only and len(students) == len(set(senders)) == 1 and not uploads[0].sender.group:
            roster.learn(students[0], senders[0], from_sheet=False)

    def _is_newcomer(self, person: Person, upload: Upload, alike: Sequence[str]) -> bool:
        if person.is_anonymous and not person.value("moodle"):
            return True  # Canvas's sheet never says who they are
        is_a_folder = any(person.name in file.parts[:-1] for file in upload.files)
        is_a_stray_file = person.value("alias") and not (upload.is_meant_as_work or is_a_folder)
        return not (self.rows or alike or is_a_stray_file)

    def _note_anonymous(self, upload: Upload) -> None:
        """Canvas numbers a file the same in its anonymous download and in its named one."""
        orders = [str(sender.order) for sender in upload.files.values() if sender.order]
        for owner in upload.owners[:1] if orders else []:
            identities = tuple(Identity("upload", order) for order in orders)
            if upload.sender.people and upload.sender.people[0].is_anonymous:
                self._roster.learn(owner, Person("", identities), from_sheet=False)
                continue
            for other in {student for each in identities for student in self._roster.having(each)}:
                if other != owner and self._roster.students[other].is_anonymous:
                    self.revealed[other] = owner

    def _ask_for_owner(self, upload: Upload, alike: Sequence[str]) -> None:
        name, sender = upload.name, upload.sender
        if not upload.is_meant_as_work and not alike:
            self._result.notes += [f"Passed over: {why}" for why in upload.found.unusable.values()]
        elif refusals := [file for file in upload.files if file.refusal]:
            self._result.unplaced.append(upload.found.unusable[refusals[0]])
        else:
            why = f"may be from {' or '.join(alike)}" if alike else "matches nobody on the roster"
            command = self._request.command(
                name, "--student", alike[0] if len(alike) == 1 else "STUDENT"
            )
            self._result.unplaced.append(
                f"{name} {sender.doubt or why}. "
                f"Give its owner (with --new, if they are new): {command}"
            )

    def _wait_for(self, upload: Upload, lessons: Sequence[str], students: Sequence[str]) -> None:
        waiting = Unplaced(
            file=upload.name,
            download=self._request.download.name,
            lessons=[*lessons],
            students=[*students],
        )
        self._roster.unplaced[upload.key] = waiting
