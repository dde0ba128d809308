"""Reads a download: its uploads, their lessons, owners and times. It writes nothing."""

from datetime import datetime

from autograder.classroom.archives import File
from autograder.classroom.collecting.owners import Owners
from autograder.classroom.collecting.request import Collected, Request
from autograder.classroom.collecting.uploads import Upload, rare_lessons, uploads_in
from autograder.classroom.lms.adapter import Download, Lms, Sender, Sheet
from autograder.classroom.lms.systems import PLAIN, read_download
from autograder.classroom.lms.times import read_times
from autograder.classroom.term.opening import Term
from autograder.course import Lesson
from autograder.errors import BadInput

_NO_OWNERS = (
    "It does not make clear whose each file is, as Google Classroom's download may not. Put each student's "
    "work in a folder named after them, or name each file after its student and lesson. "
    "If it is all one student's, add --student."
)


class Reading:
    """Refuses a download that cannot be used. Any new students are on the roster, unsaved."""

    def __init__(
        self, term: Term, request: Request, sheet: Sheet | None, files: list[File]
    ) -> None:
        self._term, self._request, self.result = term, request, Collected()
        self._settings, self._roster = term.classroom.settings, term.roster
        self.wanted = term.classroom.assigned(request.lessons)
        self.owners = Owners(term.roster, request, self.result)
        if sheet:
            self.owners.enrol(sheet)
        self.lms, self.uploads = self._read(files, sheet)
        self.is_plain = self.lms is PLAIN
        self.lessons, self.rare = self._lessons_of_download()
        self.expected = [x for x in self.lessons if x not in self.rare] or self.lessons
        names = [lesson.name for lesson in self.expected]
        if request.students:
            self.owners.place_by_hand(self.uploads)
        else:
            if not request.only:
                self._forget_unplaced(names)
            self.owners.place(self.uploads, names)
        self.times = self._read_times()

    def _read(self, files: list[File], sheet: Sheet | None) -> tuple[Lms, list[Upload]]:
        request, roster, course = self._request, self._roster, self._term.classroom.course

        def names_of(text: str) -> list[str]:
            return [roster.name_of(student) for student in roster.called(text)]

        lms, senders = read_download(
            Download(request.download, files, sheet, course.lessons, names_of)
        )
        if request.only:
            chosen = {
                s
                for f, s in senders.items()
                if f"{f.name}/".startswith(f"{request.only.rstrip('/')}/")
            }
            senders = {file: sender for file, sender in senders.items() if sender in chosen}
            if not senders:
                raise BadInput(f"{request.download} holds nothing called {request.only!r}.")
        if request.students and lms is PLAIN and not request.only:
            senders = dict.fromkeys(senders, Sender())
        if any(sender.is_test for sender in senders.values()):
            self.result.notes.append(f"Left out the work of {lms.name}'s test student.")
        uploads = uploads_in(course, {file: s for file, s in senders.items() if not s.is_test})
        readable = [upload for upload in uploads if upload.found.copies]
        has_owners = any(upload.sender.people or upload.key in roster.placed for upload in readable)
        if lms is PLAIN and readable and not (has_owners or request.students or request.only):
            raise BadInput(f"{request.download} cannot be collected. {_NO_OWNERS}")
        return lms, uploads

    def _lessons_of_download(self) -> tuple[list[Lesson], list[Lesson]]:
        """And those of them that may have come by mistake."""
        uploads, request = self.uploads, self._request
        found = [x for x in self.wanted if any(x in upload.found.copies for upload in uploads)]
        if not found:
            broken = [u for u in uploads if u.is_meant_as_work and not u.found.copies]
            found = [x for x in self.wanted if any(x.name in upload.name for upload in broken)]
            is_clear = broken and (request.lessons or len(self.wanted) == 1)
            if any(upload.found.copies for upload in uploads) or not (found or is_clear):
                raise self.nothing_collected(
                    " To count it as unreadable, add --lessons." * bool(broken)
                )
            return found or self.wanted, []
        if request.lessons or request.students or request.only or self.is_plain:
            return found, []
        return found, [*rare_lessons(uploads, found)]

    def nothing_collected(self, advice: str = "") -> BadInput:
        causes = [
            *self.result.unplaced[-1:],
            *(why for u in self.uploads for why in u.found.of_other_lessons(self.wanted)),
            *(why for upload in self.uploads for why in upload.found.unusable.values()),
            "It holds no student's files.",
        ]
        return BadInput(
            f"Nothing in {self._request.download} could be collected. {causes[0]}{advice}"
        )

    def _forget_unplaced(self, lessons: list[str]) -> None:
        """Whatever still has no owner is about to be listed again."""
        self._roster.unplaced = {
            key: each
            for key, each in self._roster.unplaced.items()
            if each.lessons != lessons
            or (self.is_plain and each.download != self._request.download.name)
        }

    def _read_times(self) -> dict[str, datetime]:
        request, rows = self._request, self.owners.rows.values()
        texts = {upload.sender.time for upload in self.uploads} | {request.time}
        texts |= {text for row in rows for text in (row.time, row.due)}
        try:
            times = read_times(
                {text for text in texts if text}, self._settings.timezone, request.dates
            )
        except BadInput as error:
            if self._settings.late_penalty or request.time:
                raise
            self.result.notes.append(f"No times of submission were recorded: {error}")
            return {}
        if request.time and request.time not in times:
            raise BadInput(f"{request.time!r} is not a time like 2027-03-01T17:00.")
        return times
