"""Reads a download, and saves all of its attempts in one transaction."""

from dataclasses import replace
from datetime import datetime

from autograder.classroom.archives import File, files_in
from autograder.classroom.collecting.owners import Owners
from autograder.classroom.collecting.request import Collected, Request
from autograder.classroom.collecting.uploads import Upload, Work, rare_lessons, uploads_in
from autograder.classroom.lms.adapter import Download, Lms, Sender, Sheet
from autograder.classroom.lms.systems import PLAIN, read_download, read_sheet
from autograder.classroom.lms.times import read_times
from autograder.classroom.term.deadlines import Deadline
from autograder.classroom.term.merging import merge
from autograder.classroom.term.opening import Term
from autograder.classroom.term.roster import Assignment
from autograder.classroom.term.submission import BY_HAND, Attempt, Submission, digest_of
from autograder.classroom.transaction import Transaction
from autograder.course import Lesson
from autograder.errors import BadInput

_NO_OWNERS = (
    "Nothing in it says whose each file is, as in Google Classroom's download. Put each student's "
    "work in a folder named after them, or start each file's name with theirs. "
    "If it is all one student's, add --student."
)


def collect(term: Term, request: Request) -> Collected:
    settings = term.classroom.settings
    sheet = read_sheet(request.sheet, settings.titles) if request.sheet else None
    with files_in(request.download) as files:
        collection = _Collection(term, request, sheet, files)
        with term.saving() as changes:
            collection.save(changes)
    term.gradebook.enrol(term.roster.students)
    term.gradebook.commit()
    for anonymous, student in collection.owners.revealed.items():
        merge(term, student, anonymous)
        collection.result.notes.append(f"{anonymous} has turned out to be {student}.")
    return collection.result


class _Collection:
    def __init__(
        self, term: Term, request: Request, sheet: Sheet | None, files: list[File]
    ) -> None:
        self._term, self._request, self.result = term, request, Collected()
        self._settings, self._roster = term.classroom.settings, term.roster
        self._wanted = term.classroom.assigned(request.lessons)
        self.owners = Owners(term.roster, request, self.result)
        if sheet:
            self.owners.enrol(sheet)
        self._lms, self._uploads = self._read(files, sheet)
        self._is_plain = self._lms is PLAIN
        self._lessons, self._rare = self._lessons_of_download()
        self._expected = [x for x in self._lessons if x not in self._rare] or self._lessons
        names = [lesson.name for lesson in self._expected]
        if request.students:
            self.owners.place_by_hand(self._uploads)
        else:
            if not request.only:
                self._forget_unplaced(names)
            self.owners.place(self._uploads, names)
        self._times = self._read_times()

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
        uploads, request = self._uploads, self._request
        found = [x for x in self._wanted if any(x in upload.found.copies for upload in uploads)]
        if not found:
            broken = [u for u in uploads if u.is_meant_as_work and not u.found.copies]
            found = [x for x in self._wanted if any(x.name in upload.name for upload in broken)]
            is_clear = broken and (request.lessons or len(self._wanted) == 1)
            if any(upload.found.copies for upload in uploads) or not (found or is_clear):
                raise self._nothing_collected(
                    " To count it as unreadable, add --lessons." * bool(broken)
                )
            return found or self._wanted, []
        if request.lessons or request.students or request.only or self._is_plain:
            return found, []
        return found, [*rare_lessons(uploads, found)]

    def _nothing_collected(self, advice: str = "") -> BadInput:
        causes = [
            *self.result.unplaced[-1:],
            *(why for u in self._uploads for why in u.found.of_other_lessons(self._wanted)),
            *(why for upload in self._uploads for why in upload.found.unusable.values()),
            "It holds no student's files.",
        ]
        return BadInput(
            f"Nothing in {self._request.download} could be collected. {causes[0]}{advice}"
        )

    def _forget_unplaced(self, lessons: list[str]) -> None:
        """Whatever still has no owner is about to be listed again."""
        if not self._is_plain or self._request.sheet:
            waiting = self._roster.unplaced
            self._roster.unplaced = {k: v for k, v in waiting.items() if v.lessons != lessons}

    def _read_times(self) -> dict[str, datetime]:
        request, rows = self._request, self.owners.rows.values()
        texts = {upload.sender.time for upload in self._uploads} | {request.time}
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

    def save(self, changes: Transaction) -> None:
        result, submissions = self.result, dict[tuple[str, Lesson], Submission]()
        self._learn_deadlines()
        for upload in self._uploads:
            for work in map(upload.work, self._lessons_taken_from(upload) if upload.owners else []):
                if work.passed_over:
                    result.notes.append(
                        f"Took {work.file}, and not {' or '.join(work.passed_over)}."
                    )
                for student in upload.owners:
                    place = student, work.lesson
                    if place not in submissions:
                        submissions[place] = self._term.submission(*place)
                    self._add(submissions[place], upload, work, changes)
        if not submissions:
            raise self._nothing_collected()
        for submission in submissions.values():
            submission.save(changes)
        result.students = {student for student, _ in submissions}
        taken = {lesson for _, lesson in submissions}
        result.lessons = [lesson for lesson in self._lessons if lesson in taken]
        if not (self._request.students or self._request.only):
            self._remember_assignment()
            self._list_absent()

    def _lessons_taken_from(self, upload: Upload) -> list[Lesson]:
        """An uncommon lesson of an earlier assignment is not taken, or it might replace that work."""
        earlier = {
            x for each in self._roster.assignments for x in each.lessons if x not in each.rare
        }
        taken = [lesson for lesson in self._lessons if lesson in upload.found.copies]
        for lesson in [x for x in taken if x not in self._expected and x.name in earlier]:
            taken.remove(lesson)
            command = self._request.command(upload.name, "--lessons", lesson.number)
            self.result.unplaced.append(
                f"{upload.found.copies[lesson][0].name} is lesson {lesson.number}, "
                f"which came in another download. To take it: {command}"
            )
        # In a plain folder, work on another lesson says nothing about this one.
        is_other_work = self._is_plain and upload.found.copies and not upload.found.unusable
        unreadable = [] if is_other_work else upload.unreadable_for(self._expected)
        if not unreadable:
            left = [*upload.found.of_other_lessons(self._wanted), *upload.found.unusable.values()]
            self.result.notes += [f"Passed over: {why}" for why in left]
        return taken + unreadable

    def _add(
        self, submission: Submission, upload: Upload, work: Work, changes: Transaction
    ) -> None:
        student, lesson, result = submission.student, work.lesson, self.result
        attempt = self._attempt(submission, upload.sender, work)
        added = submission.add(attempt)
        if not (folder := submission.work(attempt)).is_dir():
            changes.write(folder / work.name, work.content)
        result.counts["draft" if attempt.draft else added] += 1
        if attempt.draft:
            result.drafts.append(student)
        elif work.unreadable:
            result.notes.append(f"Unreadable, from {student}: {work.unreadable}")
            result.unreadable.append(student)
        if added in ("resubmitted", "older") and not attempt.draft:
            result.notes.append(
                f"{student} has {len(submission.attempts)} attempts at {lesson.name}. All are kept, "
                f"and the {self._settings.attempt} one counts."
            )
        deadline = Deadline.of(self._settings, self._roster, student, lesson)
        kept = next((each for each in submission.attempts if each.digest == attempt.digest), None)
        if kept and self._settings.late_penalty and kept.days_late(deadline) is None:
            command = self._request.command(upload.name, "--time", "YYYY-MM-DDTHH:MM")
            result.to_do.append(
                f"{student}'s own deadline cannot be read. Give it with `autograder class extend`."
                if kept.time
                else f"The time of {work.file} is not known, so its grade will stay blank. "
                f"Add --sheet with the assignment's worksheet, or give the time: {command}"
            )

    def _attempt(self, submission: Submission, sender: Sender, work: Work) -> Attempt:
        request, row = self._request, self.owners.rows.get(submission.student)
        if sender.doubt and row and sender.time is not None:
            sender = replace(sender, time=row.time, draft=row.draft)
        written = request.time or sender.time
        by_hand = bool(request.students) and self._is_plain and not request.only
        attempt = Attempt(
            digest=digest_of([(work.name, work.content)]),
            source=BY_HAND if by_hand else self._lms.name,
            file=work.file,
            group=sender.group,
            seed_name=sender.group or submission.student,
            time=self._times.get(written or ""),
            time_is_unknown=written is not None and written not in self._times,
            time_as_written=written or "",
            flagged_late=sender.flagged_late,
            order=work.order,
            draft=sender.draft and not request.drafts,
            feedback_name=work.feedback_name,
            unreadable=work.unreadable,
        )
        if by_hand and submission.attempts:  # whatever the LMS has said of their work still stands
            latest = submission.attempts[-1]
            attempt.feedback_name = latest.feedback_name
            return attempt if request.time else attempt.timed_as(latest)
        return attempt

    def _learn_deadlines(self) -> None:
        for student, row in self.owners.rows.items():
            deadlines = self._roster.students[student].deadlines
            for lesson in self._expected if row.due is not None else []:
                deadlines.pop(lesson.name, None)
                if row.due:
                    deadlines[lesson.name] = self._times.get(row.due)
        undated = [x.number for x in self._expected if x.name not in self._settings.due]
        if self._settings.late_penalty and undated and any(u.sender.time for u in self._uploads):
            self.result.notes.append(
                f"Lessons {', '.join(undated)} have no due date: see `init --due`."
            )

    def _remember_assignment(self) -> None:
        people = [row.person for row in self.owners.rows.values()]
        people += [person for upload in self._uploads for person in upload.sender.people]
        rare = [lesson for lesson in self._rare if lesson in self.result.lessons]
        assignment = Assignment(
            lessons=[lesson.name for lesson in self.result.lessons],
            rare=[lesson.name for lesson in rare],
            participants=sorted({person.value("moodle") for person in people} - {""}),
        )
        if assignment not in self._roster.assignments:
            self._roster.assignments.append(assignment)
        senders = [upload for upload in self._uploads if upload.owners and upload.found.copies]
        for lesson in rare:
            owners = [upload.owners[0] for upload in senders if lesson in upload.found.copies]
            self.result.notes.append(
                f"Only {len(owners)} of {len(senders)} handed in lesson {lesson.number}, such as "
                f"{owners[0]}. Add --lessons to export, feedback and report."
            )

    def _list_absent(self) -> None:
        classroom, active = self._term.classroom, set(self._term.students)
        self.result.absent = [
            student
            for student in sorted(
                active.intersection(self.owners.rows or active) - self.result.students
            )
            if not any(classroom.submitted(student, lesson).is_dir() for lesson in self._expected)
        ]
