"""What the instructor asked `collect` to do, and what it has to tell them."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course import Lesson


@dataclass(frozen=True)
class Request:
    folder: Path
    download: Path
    sheet: Path | None = None
    lessons: Sequence[Lesson] = ()
    only: str | None = None  # a file or folder in the download
    students: Sequence[str] = ()  # whose it is, whatever its names say
    new: bool = False  # they are not on the roster yet
    time: str | None = None
    drafts: bool = False
    dates: str | None = None

    def command(self, file: str, *options: str) -> str:
        """This command again, for one file."""
        words = ["autograder", "class", "collect", str(self.folder), str(self.download)]
        words += ["--sheet", str(self.sheet)] if self.sheet else []
        words += ["--dates", self.dates] if self.dates else []
        if self.lessons and "--lessons" not in options:
            words += ["--lessons", ",".join(lesson.number for lesson in self.lessons)]
        return shlex.join([*words, f"--only={file}", *options])


@dataclass
class Collected:
    counts: Counter[str] = field(default_factory=Counter)  # of attempts, by what became of them
    students: set[str] = field(default_factory=set)
    lessons: list[Lesson] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)  # each with the command that places it
    to_do: list[str] = field(default_factory=list)  # likewise
    newcomers: list[str] = field(default_factory=list)  # who are on no sheet
    drafts: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
