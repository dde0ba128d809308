"""Makes one student of two who are the same person. Every attempt and mark is kept."""

import shutil

from autograder.classroom.people import Identity
from autograder.classroom.term.grades import marks_by_answer
from autograder.classroom.term.marks import Mark
from autograder.classroom.term.opening import Term
from autograder.classroom.term.roster import Roster
from autograder.classroom.term.showing import show
from autograder.classroom.term.submission import Submission
from autograder.classroom.transaction import Transaction, transaction
from autograder.errors import BadInput


def merge(term: Term, student: str, duplicate: str) -> None:
    if student == duplicate:
        raise BadInput(f"Both are {student} already.")
    classroom, settings = term.classroom, term.classroom.settings
    lessons = [
        lesson
        for lesson in classroom.course.lessons
        if any(folder.is_dir() for folder in classroom.folders(duplicate, lesson))
    ]
    with transaction(classroom.root) as changes:  # so that work placed by hand is an attempt
        for lesson in lessons:
            term.submission(duplicate, lesson).save(changes)
    with term.saving() as changes:
        for lesson in lessons:
            ours, theirs = term.submission(student, lesson), term.submission(duplicate, lesson)
            _move_work(term, theirs, ours, changes)
        for folder in {path.parent for path in classroom.folders(duplicate, classroom.lessons[0])}:
            if folder.is_dir() and {x.name for x in folder.iterdir()} <= {x.name for x in lessons}:
                changes.remove(folder)
        changes.remove(classroom.root / "feedback" / duplicate)
        _merge_entries(term.roster, student, duplicate)
        for lesson_name, days in settings.extensions.pop(duplicate, {}).items():
            own = settings.extensions.setdefault(student, {})
            own[lesson_name] = max(days, own.get(lesson_name, 0))
    term.gradebook.remove(duplicate, lessons)
    term.gradebook.enrol({student: term.roster.students[student]})
    term.gradebook.commit()
    for lesson in lessons:
        show(term, term.submission(student, lesson))


def _move_work(term: Term, theirs: Submission, ours: Submission, changes: Transaction) -> None:
    def marks(submission: Submission) -> dict[str, dict[str, Mark]]:
        entries = term.gradebook.entries(submission.lesson, submission.student)
        return marks_by_answer(submission, entries.get(submission.student, {}))

    own, other = marks(ours), marks(theirs)
    ours.history.marks = {e: other.get(e, {}) | own.get(e, {}) for e in {*own, *other}}
    if any(other.values()):  # the gradebook does not hold these yet
        ours.history.shown, ours.history.shown_answers = "", {}
    both = [*ours.history.attempts, *theirs.history.attempts]
    for attempt in theirs.history.attempts:
        kept = ours.folder / attempt.digest
        if not any(attempt.digest == each.digest for each in ours.history.attempts):
            draft = changes.draft_of(kept)
            if not draft.exists():
                shutil.copytree(theirs.folder / attempt.digest, draft, symlinks=True)
    seed_names = {each.digest: each.seed_name for each in reversed(both)}
    ours.history.attempts = []
    for attempt in sorted(both, key=lambda each: each.collected):
        ours.history.add(attempt.model_copy(update={"seed_name": seed_names[attempt.digest]}))
    ours.save(changes)
    for folder in term.classroom.folders(theirs.student, theirs.lesson):
        changes.remove(folder)


def _merge_entries(roster: Roster, student: str, duplicate: str) -> None:
    ours, theirs = roster.students[student], roster.students[duplicate]
    identities = [*ours.identities, *theirs.identities, Identity.of("alias", duplicate)]
    merged = {
        "name": ours.name if ours.name not in ("", student) else theirs.name or ours.name,
        "email": ours.email or theirs.email,
        "identities": list(dict.fromkeys(identities)),
        "excused": sorted({*ours.excused, *theirs.excused}),
        "deadlines": theirs.deadlines | ours.deadlines,
    }
    roster.put(duplicate, None)
    roster.put(student, ours.model_copy(update=merged))
    for students in (*roster.placed.values(), *(x.students for x in roster.unplaced.values())):
        students[:] = dict.fromkeys(student if each == duplicate else each for each in students)
