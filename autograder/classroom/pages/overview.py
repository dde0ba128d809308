"""`class report`: how a class did, on one page."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from autograder.checking.verdict import Verdict
from autograder.classroom.folder import label
from autograder.classroom.pages.copies import Copies
from autograder.classroom.pages.html import templates
from autograder.classroom.pages.published import published_answers
from autograder.classroom.term.grades import StudentGrade, require_work, student_grades
from autograder.classroom.term.opening import Term
from autograder.classroom.term.remarks import remarks_on
from autograder.course import Lesson
from autograder.manifest import QUESTIONS
from autograder.notebooks.files import write_whole
from autograder.reporting.wording import STATUS_WORDS

MISTAKES_SHOWN = 15


@dataclass
class Tally:
    """One exercise, over the students who handed in its lesson."""

    title: str
    lesson: Lesson
    graded: int = 0
    passed: int = 0
    share: float = 0  # of the points, summed over students
    published: int = 0


@dataclass(frozen=True)
class Line:
    student: str
    name: str
    score: float | None
    status: str
    late_penalty: float
    published: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Mistake:
    exercise: str
    kind: str
    summary: str = field(compare=False)
    example: str = field(compare=False)  # what the first student to make it was told


@dataclass
class Overview:
    lessons: Sequence[Lesson]
    lines: list[Line] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    passes: int = 0
    tallies: dict[str, Tally] = field(default_factory=dict)
    mistakes: Counter[Mistake] = field(default_factory=Counter)
    copies: Copies = field(default_factory=Copies)

    def add(self, grade: StudentGrade) -> None:
        report, published, notes = grade.report, list[str](), list[str]()
        for lesson in grade.lessons:
            notes += remarks_on(lesson)
            notes += [f"{lesson.lesson.number}: {repair}" for repair in lesson.graded.repairs]
            if lesson.counted and lesson.state in ("graded", "not_graded", "pending"):
                result = lesson.counted.result
                self.copies.add(grade.student, lesson)
                published += published_answers(lesson.lesson, result.answers)
                for verdict, automatic in zip(lesson.graded.verdicts, result.verdicts, strict=True):
                    self._count(verdict, lesson.lesson, verdict.id in published)
                    if verdict.status != "passed":  # what the instructor wrote is no mistake
                        self.mistakes.update(_mistakes(automatic))
        has_score = any(lesson.state == "graded" for lesson in grade.lessons)
        score = report.total if has_score else grade.score
        if score is not None and grade.status != "missing":
            self.scores.append(score)
            self.passes += report.score.passed
        about = grade.student, grade.name, score, grade.status, report.late_penalty
        self.lines.append(Line(*about, published, notes))

    def as_data(self) -> dict[str, Any]:
        return {
            "lessons": [lesson.name for lesson in self.lessons],
            "similar": [asdict(pair) for pair in self.copies.similar],
            "same_numbers": [
                {"text": text, "students": students}
                for text, students in self.copies.same_numbers.items()
            ],
        }

    def _count(self, verdict: Verdict, lesson: Lesson, is_published: bool) -> None:
        if verdict.status in ("not_graded", "pending"):
            return
        tally = self.tallies.setdefault(verdict.id, Tally(verdict.title, lesson))
        tally.graded += 1
        tally.passed += verdict.status == "passed"
        tally.share += (
            verdict.points / verdict.max_points
            if verdict.max_points
            else verdict.status == "passed"
        )
        tally.published += is_published


def _mistakes(verdict: Verdict) -> Iterator[Mistake]:
    """One a student: the first broken rule is the most basic, and often breaks the rest."""
    if verdict.status in ("passed", "not_attempted", "not_graded", "pending"):
        return
    broken = next((rule for rule in verdict.rules if not rule.held), None)
    if broken is None:
        yield Mistake(verdict.id, verdict.status, STATUS_WORDS[verdict.status], verdict.message)
    elif verdict.part == QUESTIONS:  # the same wrong answer gets the same message
        yield Mistake(verdict.id, broken.message, "a wrong answer", broken.message)
    else:
        yield Mistake(
            verdict.id, broken.id or broken.name, f"broke “{broken.name}”", broken.message
        )


def write_overview(term: Term, lessons: Sequence[Lesson]) -> tuple[Path, Overview]:
    require_work(term, lessons)
    classroom, overview = term.classroom, Overview(lessons)
    for grade in student_grades(term, lessons):
        overview.add(grade)
    page = templates.get_template("overview.html").render(
        overview=overview,
        copies=overview.copies,
        has_variants=classroom.settings.variants,
        classroom=classroom.root.name,
        bands=Counter(min(9, max(0, int(score // 10))) for score in overview.scores),
        median=statistics.median(overview.scores or [0]),
        mean=statistics.mean(overview.scores or [0]),
        statuses=Counter(line.status for line in overview.lines),
        commonest=overview.mistakes.most_common(MISTAKES_SHOWN),
    )
    path = classroom.export_path(f"report-{label(lessons)}.html")
    write_whole(path, page)
    return path, overview
