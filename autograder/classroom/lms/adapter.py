"""What an LMS must tell us: who is on its grade sheet, and who sent each file of its download."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.archives import File
from autograder.classroom.lms.table import Table
from autograder.classroom.people import Person
from autograder.course import Lesson


@dataclass(frozen=True)
class Row:
    person: Person
    cells: list[str]  # the table's own row, so that a grade can be written into it
    group: str = ""
    id: str = ""  # on a plain roster, as written
    time: str = ""  # of the submission, as written
    due: str | None = None  # their own deadline, as written; None if this LMS never says
    draft: bool = False
    locked: bool = False
    is_test: bool = False  # the instructor's own account, for trying the course out


@dataclass(frozen=True)
class GradeColumn:
    index: int
    title: str
    maximum: str  # as written; empty if the sheet does not say
    name: str = ""  # the title, without what the LMS adds to it
    id: str = ""


@dataclass(frozen=True)
class Sheet:
    lms: Lms
    table: Table
    rows: list[Row]
    columns: list[GradeColumn]


@dataclass(frozen=True)
class Download:
    path: Path
    files: list[File]
    sheet: Sheet | None
    lessons: Sequence[Lesson]  # all of the course's, whose names may stand in a file's
    names_of: Callable[[str], list[str]]  # the known students whom an id or a name may mean

    def rows(self, lms: Lms) -> list[Row]:
        return self.sheet.rows if self.sheet and self.sheet.lms is lms else []


@dataclass(frozen=True)
class Sender:
    """What a download says of a file. Files with equal senders were handed in together."""

    people: tuple[Person, ...] = ()  # several for a group, and none if `doubt` says why
    doubt: str = ""
    label: str = ""  # keeps unclear senders apart
    group: str = ""
    more_members: bool = False  # `people` is only whoever handed in for the group
    time: str | None = None  # as written; None if this LMS never says, and empty if it should have
    flagged_late: bool = False
    draft: bool = False
    is_test: bool = False
    not_a_file: str = ""  # what they handed in instead
    order: int = field(default=0, compare=False)  # grows with each upload
    feedback_name: str = field(default="", compare=False)  # of a file that the LMS would return


class Lms(ABC):
    name: str
    delimiters = ","  # those that its import takes, the usual one first
    excused = ""  # how its import excuses a student, if it can
    skips_extra_credit = False  # a grade above the maximum is not imported
    sheet_is_one_assignment = False

    @abstractmethod
    def read_sheet(self, table: Table, titles: Mapping[str, str]) -> Sheet | None:
        """None if the table is not this LMS's. titles: the instructor's, by role."""

    @abstractmethod
    def read_download(self, download: Download) -> dict[File, Sender] | None:
        """None if the download is not this LMS's. Its own index and receipts are left out."""

    def grade_in(self, cell: str) -> str:
        """The grade that a cell holds, without any word of the LMS's own."""
        return cell
