"""What Gradescope tells an autograder, and what it expects back."""

from typing import Any

from pydantic import AwareDatetime, BaseModel

from autograder.checking.verdict import Verdict
from autograder.classroom.scoring import StudentReport
from autograder.classroom.term.deadlines import days_begun
from autograder.reporting.wording import STATUS_WORDS, figure


class _Dates(BaseModel):
    due_date: AwareDatetime | None = None


class _User(BaseModel):
    assignment: _Dates | None = None  # with this student's extension


class Submission(BaseModel):
    """submission_metadata.json."""

    id: int | str = 0
    created_at: AwareDatetime | None = None
    assignment: _Dates | None = None
    users: list[_User] = []

    @property
    def days_late(self) -> int:
        dates = [user.assignment or self.assignment for user in self.users] or [self.assignment]
        due = [each.due_date for each in dates if each and each.due_date]
        return days_begun(self.created_at - max(due)) if due and self.created_at else 0


def results(report: StudentReport, notes: list[str]) -> dict[str, Any]:
    """results.json. Until grades are published, nothing in it tells whether a question is right."""
    lines = [*notes]
    for graded in report.lessons:
        lines += [f"Lesson {graded.lesson.number}: {repair}." for repair in graded.repairs]
    if report.penalties:
        lines.append(f"Late: {figure(max(report.penalties.values()))}% is taken off the score.")
    asked = [verdict for verdict in report.verdicts if verdict.part == "concept"]
    answered = sum(verdict.status != "not_attempted" for verdict in asked)
    lines.append(f"{answered} of {len(asked)} questions are answered. Their verdicts come later.")
    if report.pending:
        lines.append(f"Waiting to be marked, and not in this score: {', '.join(report.pending)}.")
    return {
        "score": report.supposing(0).total,
        "output": "\n".join(lines),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [
            _test(v, graded.lesson.number)
            for graded in report.lessons
            for v in graded.verdicts
            if v.status != "pending"
        ],
    }


def _test(verdict: Verdict, lesson_number: str) -> dict[str, Any]:
    return {
        "name": f"{lesson_number} {verdict.title} ({verdict.id})",
        "score": verdict.points,
        "max_score": verdict.max_points,
        "status": "passed" if verdict.status == "passed" else "failed",
        "output": f"{STATUS_WORDS[verdict.status]}. {verdict.feedback}".strip(),
        "visibility": "after_published" if verdict.part == "concept" else "visible",
    }
