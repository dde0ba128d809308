"""Puts a student's notebook into submitted/, with what the LMS said about it."""

import codecs
from datetime import UTC, datetime
from typing import Literal

from autograder.classroom.folder import TIMESTAMP_FILE, Classroom
from autograder.classroom.lateness import RECEIPT_FILE, Receipt, receipt_in, time_handed_in
from autograder.classroom.lms.sorting import Copy
from autograder.classroom.shelf import shelve
from autograder.notebooks.files import write_whole

Filed = Literal["new", "replaced", "unchanged", "older"]


def file_copy(classroom: Classroom, student: str, copy: Copy, time: datetime | None) -> Filed:
    """A file from a download. It gives way to later work, and to what was placed by hand since."""
    folder, sender = classroom.submitted(student, copy.lesson), copy.sender
    old, old_time = receipt_in(folder), time_handed_in(folder)
    receipt = Receipt(
        file=copy.file.name,
        sender=sender.person.key,
        flagged_late=sender.flagged_late,
        attempt=sender.attempt,
        digest=copy.digest,
        feedback_name=sender.feedback_name or (old.feedback_name if old else ""),
    )
    path = folder / copy.lesson.path.name
    if (
        path.is_file()
        and _is_older(receipt, time, old, old_time)
        and path.read_bytes() != _content(copy)
    ):
        return "older"
    filed = place_copy(classroom, student, copy)
    if filed == "unchanged":
        time = time or old_time
        if (
            old
            and old.feedback_name
            and (old.sender, old.attempt) != (receipt.sender, receipt.attempt)
        ):
            # The same work, handed in again, is no later than it was.
            receipt = old.model_copy(update={"feedback_name": receipt.feedback_name})
            time = old_time
    receipt.save(folder / RECEIPT_FILE)
    if time is None:
        (folder / TIMESTAMP_FILE).unlink(missing_ok=True)
    elif time != old_time:
        write_whole(folder / TIMESTAMP_FILE, f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC")
    return filed


def place_copy(classroom: Classroom, student: str, copy: Copy) -> Filed:
    """The notebook alone. Whatever the LMS has said of this submission still stands."""
    path, data = classroom.submitted(student, copy.lesson) / copy.lesson.path.name, _content(copy)
    if replacing := path.is_file():
        if path.read_bytes() == data:
            return "unchanged"
        shelve(classroom, path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return "replaced" if replacing else "new"


def _content(copy: Copy) -> bytes:
    return copy.file.read().removeprefix(codecs.BOM_UTF8)  # stock nbgrader cannot read one


def _is_older(
    new: Receipt, time: datetime | None, old: Receipt | None, old_time: datetime | None
) -> bool:
    if old and old.digest == new.digest:  # collected before, and since replaced by hand
        return True
    if old and old.attempt and new.attempt:
        return new.attempt < old.attempt
    return bool(time and old_time and time < old_time)
