"""Saves all of a download's attempts in one transaction, and says what became of each."""

from dataclasses import replace

from autograder.classroom.archives import files_in
from autograder.classroom.collecting.reading import Reading
from autograder.classroom.collecting.request import Collected, Request
from autograder.classroom.collecting.uploads import Upload, Work
from autograder.classroom.lms.adapter import Sender
from autograder.classroom.lms.systems import read_sheet
from autograder.classroom.term.attempts import BY_HAND, Attempt
from autograder.classroom.term.deadlines import Deadline
from autograder.classroom.term.merging import merge
from autograder.classroom.term.opening import Term
from autograder.classroom.term.roster import Assignment
from autograder.classroom.term.submission import Submission, digest_of
from autograder.classroom.transaction import Transaction
from autograder.course import Lesson


def collect(term: Term, request: Request) -> Collected:
    settings = term.classroom.settings
    sheet = read_sheet(request.sheet, settings.titles) if request.sheet else None
    with files_in(request.download) as files:
        read = Reading(term, request, sheet, files)
        with term.saving() as changes:
            _Saving(term, request, read).save(changes)
    term.gradebook.enrol(term.roster.students)
    term.gradebook.commit()
    for anonymous, student in read.owners.revealed.items():
        merge(term, student, anonymous)
        read.result.notes.append(f"{anonymous} has turned out to be {student}.")
    return read.result


class _Saving:
    def __init__(self, term: Term, request: Request, read: Reading) -> None:
        self._term, self._request, self._read, self._result = term, request, read, read.result
        self._settings, self._roster = term.classroom.settings, term.roster

    def save(self, changes: Transaction) -> None:
        result, submissions = self._result, dict[tuple[str, Lesson], Submission]()
        self._learn_deadlines()
        for upload in self._read.uploads:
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
            raise self._read.nothing_collected()
        for submission in submissions.values():
            submission.save(changes)
        result.students = {student for student, _ in submissions}
        taken = {lesson for _, lesson in submissions}
        result.lessons = [lesson for lesson in self._read.lessons if lesson in taken]
        if not (self._request.students or self._request.only):
            self._remember_assignment()
            self._list_absent()

    def _lessons_taken_from(self, upload: Upload) -> list[Lesson]:
        """An uncommon lesson of an earlier assignment is not taken, or it might replace that work."""
        earlier = {
            x for each in self._roster.assignments for x in each.lessons if x not in each.rare
        }
        taken = [lesson for lesson in self._read.lessons if lesson in upload.found.copies]
        for lesson in [x for x in taken if x not in self._read.expected and x.name in earlier]:
            taken.remove(lesson)
            command = self._request.command(upload.name, "--lessons", lesson.number)
            self._result.unplaced.append(
                f"{upload.found.copies[lesson][0].name} is lesson {lesson.number}, "
                f"which came in another download. To take it: {command}"
            )
        # In a plain folder, work on another lesson says nothing about this one.
        is_other_work = self._read.is_plain and upload.found.copies and not upload.found.unusable
        unreadable = [] if is_other_work else upload.unreadable_for(self._read.expected)
        if not unreadable:
            left = [
                *upload.found.of_other_lessons(self._read.wanted),
                *upload.found.unusable.values(),
            ]
            self._result.notes += [f"Passed over: {why}" for why in left]
        return taken + unreadable

    def _add(
        self, submission: Submission, upload: Upload, work: Work, changes: Transaction
    ) -> None:
        student, lesson, result = submission.student, work.lesson, self._result
        attempt = self._attempt(submission, upload.sender, work)
        added = submission.history.add(attempt)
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
        request, row = self._request, self._read.owners.rows.get(submission.student)
        if sender.doubt and row and sender.time is not None:
            sender = replace(sender, time=row.time, draft=row.draft)
        written = request.time or sender.time
        by_hand = bool(request.students) and self._read.is_plain and not request.only
        attempt = Attempt(
            digest=digest_of([(work.name, work.content)]),
            source=BY_HAND if by_hand else self._read.lms.name,
            file=work.file,
            group=sender.group,
            seed_name=sender.group or submission.student,
            time=self._read.times.get(written or ""),
            time_is_unknown=written is not None and written not in self._read.times,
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
        for student, row in self._read.owners.rows.items():
            deadlines = self._roster.students[student].deadlines
            for lesson in self._read.expected if row.due is not None else []:
                deadlines.pop(lesson.name, None)
                if row.due:
                    deadlines[lesson.name] = self._read.times.get(row.due)
        undated = [x.number for x in self._read.expected if x.name not in self._settings.due]
        if (
            self._settings.late_penalty
            and undated
            and any(u.sender.time for u in self._read.uploads)
        ):
            self._result.notes.append(
                f"Lessons {', '.join(undated)} have no due date: see `init --due`."
            )

    def _remember_assignment(self) -> None:
        people = [row.person for row in self._read.owners.rows.values()]
        people += [person for upload in self._read.uploads for person in upload.sender.people]
        rare = [lesson for lesson in self._read.rare if lesson in self._result.lessons]
        assignment = Assignment(
            lessons=[lesson.name for lesson in self._result.lessons],
            rare=[lesson.name for lesson in rare],
            participants=sorted({person.value("moodle") for person in people} - {""}),
        )
        if assignment not in self._roster.assignments:
            self._roster.assignments.append(assignment)
        senders = [upload for upload in self._read.uploads if upload.owners and upload.found.copies]
        for lesson in rare:
            owners = [upload.owners[0] for upload in senders if lesson in upload.found.copies]
            self._result.notes.append(
                f"Only {len(owners)} of {len(senders)} handed in lesson {lesson.number}, such as "
                f"{owners[0]}. Add --lessons to export, feedback and report."
            )

    def _list_absent(self) -> None:
        classroom, active = self._term.classroom, set(self._term.students)
        self._result.absent = [
            student
            for student in sorted(
                active.intersection(self._read.owners.rows or active) - self._result.students
            )
            if not any(
                classroom.submitted(student, lesson).is_dir() for lesson in self._read.expected
            )
        ]
