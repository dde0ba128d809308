"""Groups a download's files into uploads, and works out which lessons each was meant as."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from autograder.classroom.archives import File
from autograder.classroom.lms.adapter import Sender
from autograder.classroom.sorting import Sorted, is_work
from autograder.course import Course, Lesson
from autograder.errors import BadInput


@dataclass(frozen=True)
class Work:
    """What is kept of an upload for one lesson."""

    lesson: Lesson
    file: str
    name: str  # to store it under
    content: bytes
    order: int
    feedback_name: str
    unreadable: str = ""
    passed_over: Sequence[str] = ()


@dataclass
class Upload:
    """The files that one person or group handed in together."""

    sender: Sender
    found: Sorted
    files: dict[File, Sender] = field(default_factory=dict)
    owners: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return next(iter(self.files)).name

    @property
    def is_meant_as_work(self) -> bool:
        return bool(self.found.copies or self.sender.not_a_file) or any(map(is_work, self.files))

    @cached_property
    def key(self) -> str:
        """The same in each download: a group's for a whole assignment, and a file's while it is unchanged."""
        if self.sender.group:
            return " ".join([self.sender.group, *sorted(x.name for x in self.found.copies)])
        digest = hashlib.sha256(b"".join(map(_content, self.files)))
        return f"{PurePosixPath(self.name).as_posix()} {digest.hexdigest()[:16]}"

    def work(self, lesson: Lesson) -> Work:
        if lesson in self.found.copies:
            copy, others = self.found.chosen(lesson)
            sender = next(s for file, s in self.files.items() if file.parts == copy.file.parts)
            about = copy.name, lesson.path.name, copy.content(), copy.order, sender.feedback_name
            return Work(lesson, *about, passed_over=others)
        file, reason = self.found.why_not(lesson)
        file = file or next(iter(self.files))
        if self.sender.not_a_file:
            reason = f"{file.name} is {self.sender.not_a_file}, not a notebook."
        sender = max(self.files.values(), key=lambda each: each.order)
        # Under another ending, or stock nbgrader would stop at it.
        suffix = PurePosixPath(file.name).suffix.replace(".ipynb", ".ipynb.txt")
        name = "unreadable" + (
            suffix if suffix.replace(".", "").isalnum() and len(suffix) < 12 else ""
        )
        return Work(
            lesson, file.name, name, _content(file), sender.order, sender.feedback_name, reason
        )

    def unreadable_for(self, expected: Sequence[Lesson]) -> list[Lesson]:
        """The expected lessons that it seems meant as, and holds no copy of."""
        lacking = [lesson for lesson in expected if lesson not in self.found.copies]
        broken = [file.name for file in self.found.unusable if is_work(file)]
        named = [lesson for lesson in expected if any(lesson.name in name for name in broken)]
        if named:
            return [lesson for lesson in named if lesson in lacking]
        return lacking if broken or len(lacking) == len(expected) else []


def uploads_in(course: Course, senders: Mapping[File, Sender]) -> list[Upload]:
    uploads: dict[Sender, Upload] = {}
    for file, sender in senders.items():
        upload = uploads.setdefault(sender, Upload(sender, Sorted(course)))
        upload.files[file] = sender
        upload.found.add(file, sender.order)
    return list(uploads.values())


def rare_lessons(uploads: Sequence[Upload], lessons: Sequence[Lesson]) -> Iterator[Lesson]:
    """Those that at most half of the senders handed in, perhaps as the wrong file."""
    senders = {
        (upload.sender.people, upload.sender.label) for upload in uploads if upload.found.copies
    }
    pairs = {(x, u.sender.people, u.sender.label) for u in uploads for x in u.found.copies}
    counts = Counter(lesson for lesson, *_ in pairs)
    return (lesson for lesson in lessons if 2 * counts[lesson] <= len(senders))


def _content(file: File) -> bytes:
    with suppress(BadInput):
        return file.read()
    return b""
