"""`class report`: how a class did, on one page."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.checking.verdict import Verdict
from autograder.classroom.folder import Classroom, label
from autograder.classroom.pages.copying import published_answers
from autograder.classroom.pages.html import templates
from autograder.classroom.records import StudentRecord, records
from autograder.course import Lesson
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


@dataclass
class Overview:
    lessons: Sequence[Lesson]
    lines: list[Line] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    passes: int = 0
    tallies: dict[str, Tally] = field(default_factory=dict)
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)  # exercise, and what
    examples: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, record: StudentRecord) -> None:
        report, published, notes = record.report, [], []
        for standing in record.standings:
            graded = standing.graded
            said = [*graded.repairs, standing.problem * (standing.state != "missing")]
            notes += [f"{graded.lesson.number}: {note}" for note in said if note]
            if standing.state in ("graded", "not_graded"):
                published += published_answers(graded)
                for verdict in graded.verdicts:
                    self._count(verdict, graded.lesson, verdict.id in published)
        if report.total is not None and not record.missing:
            self.scores.append(report.total)
            self.passes += report.score.passed
        about = record.student, record.name, report.total, record.status, report.late_penalty
        self.lines.append(Line(*about, published, notes))

    def _count(self, verdict: Verdict, lesson: Lesson, is_published: bool) -> None:
        if verdict.status == "not_graded":
            return
        tally = self.tallies.setdefault(verdict.id, Tally(verdict.title, lesson))
        tally.graded += 1
        tally.passed += verdict.status == "passed"
        tally.share += verdict.points / verdict.max_points
        tally.published += is_published
        for what, example in _mistakes(verdict):
            self.mistakes[verdict.id, what] += 1
            self.examples.setdefault((verdict.id, what), example)


def _mistakes(verdict: Verdict) -> Iterator[tuple[str, str]]:
    """One a student: the first broken rule is the most basic, and often breaks the rest."""
    if verdict.status in ("passed", "not_attempted"):
        return
    broken = next((rule for rule in verdict.rules if not rule.held), None)
    if broken is None:
        yield STATUS_WORDS[verdict.status], verdict.message
    elif verdict.part == "concept":
        answer, _, why = broken.message.partition(". ")
        yield answer.replace("You answered", "answered"), why
    else:
        yield f"broke “{broken.name}”", broken.message.partition(" Replay it with")[0]


def write_overview(classroom: Classroom, chosen: Sequence[Lesson]) -> Path:
    lessons = classroom.assigned(chosen or classroom.begun())
    overview = Overview(lessons)
    for record in records(classroom, lessons):
        overview.add(record)
    page = templates.get_template("overview.html").render(
        overview=overview,
        classroom=classroom.root.name,
        bands=Counter(min(9, max(0, int(score // 10))) for score in overview.scores),
        median=statistics.median(overview.scores or [0]),
        mean=statistics.mean(overview.scores or [0]),
        statuses=Counter(line.status for line in overview.lines),
        commonest=overview.mistakes.most_common(MISTAKES_SHOWN),
    )
    path = classroom.export_path(f"report-{label(lessons)}.html")
    write_whole(path, page)
    return path
