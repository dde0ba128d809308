"""Opens a course for a command: whole, in today's format, and alone if the command changes it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.classroom import transaction
from autograder.classroom.folder import SETTINGS_FILE, Classroom
from autograder.classroom.people import Person
from autograder.classroom.term.gradebook import Gradebook, open_gradebook
from autograder.classroom.term.migration import migrate
from autograder.classroom.term.roster import ROSTER_FILE, Roster, Student
from autograder.classroom.term.submission import Submission
from autograder.course import Lesson
from autograder.errors import Unavailable


@dataclass(frozen=True)
class Term:
    classroom: Classroom
    roster: Roster
    gradebook: Gradebook

    @property
    def students(self) -> list[str]:
        return sorted(id_ for id_, student in self.roster.students.items() if not student.dropped)

    def submission(self, student: str, lesson: Lesson) -> Submission:
        return Submission(self.classroom, student, lesson)

    @contextmanager
    def saving(self) -> Iterator[transaction.Transaction]:
        """A transaction that ends by saving the roster and the settings."""
        with transaction.transaction(self.classroom.root) as changes:
            yield changes
            changes.write(self.classroom.root / ROSTER_FILE, self.roster.text())
            changes.write(self.classroom.root / SETTINGS_FILE, self.classroom.settings.text())

    def save(self) -> None:
        with self.saving():
            pass


@contextmanager
def open_term(root: Path, *, to_change: bool = False) -> Iterator[Term]:
    with ExitStack() as stack:
        classroom = stack.enter_context(open_classroom(root, to_change=to_change))
        gradebook = stack.enter_context(open_gradebook(classroom))
        yield Term(classroom, _roster(classroom, gradebook), gradebook)


@contextmanager
def open_classroom(root: Path, *, to_change: bool) -> Iterator[Classroom]:
    classroom = Classroom.open(root)
    with ExitStack() as stack:
        if to_change or transaction.is_unfinished(root) or classroom.settings.format == 1:
            stack.enter_context(_alone(classroom))
            transaction.finish(classroom.root)
            if (classroom := Classroom.open(root)).settings.format == 1:
                migrate(classroom)
        yield classroom


@contextmanager
def _alone(classroom: Classroom) -> Iterator[None]:
    try:
        lock = FileLock(classroom.root / ".grading.lock").acquire(blocking=False)
    except Timeout as error:
        busy = "is already being graded or changed by another command"
        raise Unavailable(f"{classroom.root} {busy}.") from error
    with lock:
        yield


def _roster(classroom: Classroom, gradebook: Gradebook) -> Roster:
    """The saved roster, and anyone whom nbgrader or a folder in submitted/ has added since."""
    path = classroom.root / ROSTER_FILE
    roster = Roster.load(path) if path.exists() else Roster()
    folders = {each.name: ("", "") for each in sorted(classroom.root.glob("submitted/[!.]*/"))}
    for id_, (name, email) in (folders | gradebook.students()).items():
        if id_ not in roster.students and (id_ in folders or not roster.known_as(id_)):
            roster.put(id_, Student())
            roster.learn(id_, Person.of(name or id_, {"email": email}), from_sheet=True)
    return roster
