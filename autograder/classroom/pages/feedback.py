"""`class feedback`: a page for each student, and a zip of them that the LMS takes back."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from markupsafe import Markup

from autograder.checking.verdict import Verdict
from autograder.classroom.folder import Classroom, label
from autograder.classroom.lateness import receipt_in
from autograder.classroom.pages.html import templates
from autograder.classroom.preparing.wheel import zip_bytes
from autograder.classroom.records import StudentRecord, records
from autograder.course import Lesson
from autograder.notebooks.files import notebook_text, tidy_cell, write_whole


@dataclass
class Feedback:
    upload: Path
    pages: int = 0
    packed: int = 0
    blank: list[str] = field(default_factory=list)


def write_feedback(classroom: Classroom, lessons: Sequence[Lesson]) -> Feedback:
    students = records(classroom, lessons)
    done = Feedback(classroom.export_path(f"feedback-{label(lessons)}.zip"))
    with ZipFile(done.upload, "w", ZIP_DEFLATED) as upload:
        for record in students:
            path = classroom.root / "feedback" / record.student / f"feedback-{label(lessons)}.html"
            if record.report.total is None:
                done.blank.append(record.student)
                path.unlink(missing_ok=True)  # it describes work or checks that have since changed
            elif not record.missing:
                page = templates.get_template("feedback.html").render(record=record)
                write_whole(path, page)
                done.pages += 1
                if name := _upload_name(classroom, record.student, lessons):
                    upload.writestr(name, _as_named(name, page, record))
                    done.packed += 1
    if not done.packed:
        done.upload.unlink()
    return done


def _upload_name(classroom: Classroom, student: str, lessons: Sequence[Lesson]) -> str:
    receipts = filter(None, (receipt_in(classroom.submitted(student, each)) for each in lessons))
    named = [receipt for receipt in receipts if receipt.feedback_name]
    # Canvas accepts only a file of the latest attempt.
    return max(named, key=lambda receipt: receipt.attempt or 0).feedback_name if named else ""


def _as_named(name: str, page: str, record: StudentRecord) -> str | bytes:
    """Canvas returns a file under the name of the student's own, so it must be of that kind."""
    suffix = Path(name).suffix.lower()
    if suffix == ".html":
        return page
    if suffix == ".zip":
        return zip_bytes({"feedback.html": page.encode()})
    body = templates.get_template("feedback_body.html").render(record=record)
    cell = tidy_cell(
        {"id": "feedback", "source": "# Your feedback is below. Do not run this cell."}
    )
    cell["outputs"] = [{"output_type": "display_data", "data": {"text/html": body}, "metadata": {}}]
    return notebook_text({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def _with_image(verdict: Verdict) -> Verdict:
    """Jupyter strips inline SVG from a notebook that it does not trust, but keeps an image."""
    if not verdict.picture:
        return verdict
    data = base64.b64encode(verdict.picture.encode()).decode()
    image = Markup('<img alt="The failing case" style="max-width:100%" src="{}">')
    return verdict.model_copy(update={"picture": image.format(f"data:image/svg+xml;base64,{data}")})


templates.filters["with_image"] = _with_image
