"""`class feedback`: a page for each student, and a zip of them that the LMS takes back."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import mistune
from markupsafe import Markup

from autograder.checking.verdict import Verdict
from autograder.classroom.folder import EXCHANGE_SECRET_FILE, TIMESTAMP_FILE, label
from autograder.classroom.pages.html import templates
from autograder.classroom.preparing.wheel import zip_bytes
from autograder.classroom.term.grades import LessonGrade, StudentGrade, require_work, student_grades
from autograder.classroom.term.opening import Term
from autograder.classroom.term.showing import exchange_secret
from autograder.course import Lesson
from autograder.language import _, current_language, ngettext
from autograder.notebooks.files import notebook_text, tidy_cell, write_whole
from autograder.reporting.wording import figure


@dataclass
class Feedback:
    upload: Path
    pages: int = 0
    packed: int = 0
    for_the_exchange: int = 0
    blank: list[str] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)


def write_feedback(term: Term, lessons: Sequence[Lesson]) -> Feedback:
    require_work(term, lessons)
    classroom, name = term.classroom, f"feedback-{label(lessons)}"
    done = Feedback(classroom.export_path(f"{name}.zip"))
    with ZipFile(done.upload, "w", ZIP_DEFLATED) as upload:
        for grade in student_grades(term, lessons):
            path = classroom.root / "feedback" / grade.student / f"{name}.html"
            if grade.status in ("not graded", "missing", "excused"):
                done.blank += [grade.student] * (grade.status == "not graded")
                path.unlink(missing_ok=True)  # it describes work or checks that have since changed
                continue
            write_whole(path, _page("feedback.html", grade))
            done.pages += 1
            done.pending += [grade.student] * (grade.status == "pending")
            for lesson in grade.lessons:
                done.for_the_exchange += _write_for_the_exchange(grade, lesson, path.parent)
            if file_name := _upload_name(grade):
                upload.writestr(file_name, _as_named(file_name, grade))
                done.packed += 1
    if not done.packed:
        done.upload.unlink()
    return done


def _page(template: str, grade: StudentGrade) -> str:
    name = grade.name
    return templates.get_template(template).render(
        language=current_language(),
        heading=_(t"Feedback for {name}"),
        has_score=grade.score is not None,
        report=grade.report,
        sections=[(lesson, [*_sentences(grade, lesson)]) for lesson in grade.lessons],
        comment_heading=_("Your instructor wrote this comment."),
        repairs_heading=_("The grader made these changes to be able to grade your notebook."),
    )


def _sentences(grade: StudentGrade, lesson: LessonGrade) -> Iterator[str]:
    """What a student must know before the verdicts."""
    match lesson.state:
        case "missing":
            yield _("Nothing was handed in.")
        case "excused":
            yield _("You are excused from this lesson, so it does not count towards your score.")
        case "pending":
            yield _("The score is pending: some of this work is waiting to be marked.")
        case "draft":
            yield _("Your work is still a draft. Submit it, so that it can be graded.")
        case "unreadable":
            yield _("What you handed in is unreadable: it could not be read as this lesson.")
            yield _("Hand in the lesson's notebook file, or talk to your instructor.")
    if lesson.counted and lesson.attempts[1:]:
        number, count = lesson.counted.number, lesson.attempts[-1].number
        if grade.settings.attempt == "best":
            yield _(t"This is attempt {number} of {count}. Your best attempt counts.")
        else:
            yield _(t"This is attempt {number} of {count}. Your latest attempt counts.")
        if lesson.state != "unreadable" and lesson.attempts[-1].result.unreadable:
            yield _("Your latest attempt is unreadable: it could not be read as this lesson.")
    if lesson.counted and (penalty := grade.report.penalties.get(lesson.lesson.name)):
        days, percent = lesson.counted.days_late or 0, figure(penalty)
        yield ngettext(
            t"It was handed in {days} day late, so it loses {percent}% of what it earned.",
            t"It was handed in {days} days late, so it loses {percent}% of what it earned.",
            days,
        )


def _write_for_the_exchange(grade: StudentGrade, lesson: LessonGrade, folder: Path) -> bool:
    """Where `nbgrader release_feedback` looks, with the two files that it needs."""
    submission = lesson.submission
    if not (secret := exchange_secret(submission)):
        return False
    name, stamp = lesson.lesson.name, submission.submitted / TIMESTAMP_FILE
    alone = StudentGrade(grade.student, grade.name, [lesson], grade.settings)
    write_whole(folder / name / f"{name}.html", _page("feedback.html", alone))
    write_whole(folder / name / EXCHANGE_SECRET_FILE, secret)
    write_whole(folder / name / TIMESTAMP_FILE, stamp.read_text("utf-8") if stamp.is_file() else "")
    return True


def _upload_name(grade: StudentGrade) -> str:
    attempts = [attempt for x in grade.lessons for attempt in x.submission.attempts[-1:]]
    # A group has one file, and a member's page may hold marks and words for that member alone.
    named = [attempt for attempt in attempts if attempt.feedback_name and not attempt.group]
    # Canvas accepts only a file of the latest attempt.
    return max(named, key=lambda attempt: attempt.order).feedback_name if named else ""


def _as_named(name: str, grade: StudentGrade) -> str | bytes:
    """Canvas returns a file under the name of the student's own, so it must be of that kind."""
    suffix = Path(name).suffix.lower()
    if suffix == ".html":
        return _page("feedback.html", grade)
    if suffix == ".zip":
        return zip_bytes({"feedback.html": _page("feedback.html", grade).encode()})
    source = "# " + _("Your feedback is below. Do not run this cell.")
    cell, body = tidy_cell({"id": "feedback", "source": source}), _page("feedback_body.html", grade)
    cell["outputs"] = [{"output_type": "display_data", "data": {"text/html": body}, "metadata": {}}]
    return notebook_text({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def _with_image(verdict: Verdict) -> Verdict:
    """Jupyter strips inline SVG from a notebook that it does not trust, but keeps an image."""
    if not verdict.picture:
        return verdict
    data = base64.b64encode(verdict.picture.encode()).decode()
    image = Markup('<div class="picture"><img alt="{}" style="max-width:100%" src="{}"></div>')
    picture = image.format(
        _("This picture shows the case that failed."), f"data:image/svg+xml;base64,{data}"
    )
    return verdict.model_copy(update={"picture": picture})


_markdown = mistune.create_markdown(escape=True, plugins=["table"])
templates.filters.update(with_image=_with_image, markdown=lambda text: Markup(_markdown(text)))
