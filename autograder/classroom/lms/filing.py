"""Puts a student's notebook into submitted/, with what the LMS said about it."""

import codecs
from datetime import UTC, datetime
from typing import Literal

from autograder.classroom.course import TIMESTAMP_FILE, Course
from autograder.classroom.lateness import RECEIPT_FILE, Receipt, receipt_in, time_handed_in
from autograder.classroom.lms.sorting import Copy
from autograder.classroom.shelf import shelve
from memorylab.notebooks.files import write_whole

Filed = Literal["new", "replaced", "unchanged", "older"]


def file_copy(course: Course, student: str, copy: Copy, time: datetime | None) -> Filed:
    folder = course.submitted(student, copy.lesson)
    path, sender = folder / copy.lesson.path.name, copy.sender
    data = copy.file.read().removeprefix(codecs.BOM_UTF8)  # stock nbgrader cannot read one
    old, old_time = receipt_in(folder), time_handed_in(folder)
    receipt = Receipt(
        file=copy.file.name,
        sender=sender.person.key,
        flagged_late=sender.flagged_late,
        attempt=sender.attempt,
        feedback_name=sender.feedback_name or (old.feedback_name if old else ""),
    )
    filed: Filed = "replaced" if path.is_file() else "new"
    if path.is_file() and path.read_bytes() == data:
        filed, time = "unchanged", time or old_time
        if (
            old
            and old.feedback_name
            and (old.sender, old.attempt) != (receipt.sender, receipt.attempt)
        ):
            # The same work, handed in again, is no later than it was.
            receipt, time = (
                old.model_copy(update={"feedback_name": receipt.feedback_name}),
                old_time,
            )
    elif _is_older(receipt, time, old, old_time):
        return "older"
    else:
        if path.is_file():
            shelve(course, path)
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    receipt.save(folder / RECEIPT_FILE)
    if time is None:
        (folder / TIMESTAMP_FILE).unlink(missing_ok=True)
    elif time != old_time:
        write_whole(folder / TIMESTAMP_FILE, f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC")
    return filed


def _is_older(
    new: Receipt, time: datetime | None, old: Receipt | None, old_time: datetime | None
) -> bool:
    if old and old.attempt and new.attempt:
        return new.attempt < old.attempt
    return bool(time and old_time and time < old_time)
