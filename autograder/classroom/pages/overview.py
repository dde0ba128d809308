"""`class report`: how a class did, on one page."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.checking.verdict import Verdict
from autograder.classroom.course import Course, label
from autograder.classroom.pages.copying import published_answers
from autograder.classroom.pages.html import templates
from autograder.classroom.records import StudentRecord, records
from autograder.grading.score import PASS_SCORE
from autograder.reporting.wording import STATUS_WORDS, figure
from memorylab.notebooks.files import write_whole
from memorylab.notebooks.lessons import Lesson
from memorylab.widgets.canvas import FAINT, GRID, PARTS, Canvas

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


def write_overview(course: Course, chosen: Sequence[Lesson]) -> Path:
    lessons = course.assigned(chosen or course.begun())
    overview = Overview(lessons)
    for record in records(course, lessons):
        overview.add(record)
    page = templates.get_template("overview.html").render(
        overview=overview,
        course=course.root.name,
        histogram=_histogram(overview.scores, overview.passes) if overview.scores else "",
        statuses=Counter(line.status for line in overview.lines),
        commonest=overview.mistakes.most_common(MISTAKES_SHOWN),
    )
    path = course.export_path(f"report-{label(lessons)}.html")
    write_whole(path, page)
    return path


def _histogram(scores: list[float], passes: int) -> str:
    middle, mean = figure(statistics.median(scores)), figure(statistics.mean(scores))
    canvas = Canvas(
        f"{passes} of {len(scores)} passed. The median is {middle}, and the mean {mean}.",
        f"Students by score. Striped bars are below the pass mark of {PASS_SCORE}.",
    )
    counts = Counter(min(9, max(0, int(score // 10))) for score in scores)
    left, step, floor, tallest = 20, 68, 210, 135
    canvas.line([(left, floor), (left + 10 * step, floor)], colour=GRID)
    for band in range(10):
        x, height = left + band * step, tallest * counts[band] / max(counts.values())
        fill = PARTS["history" if 10 * band >= PASS_SCORE else "tool use"]
        canvas.boxes([(x + 4, floor - height, step - 8, height)], fill)
        if counts[band]:
            canvas.text(x + step / 2, floor - height - 5, str(counts[band]), anchor="middle")
    for edge in range(11):
        canvas.text(left + edge * step, floor + 16, str(10 * edge), colour=FAINT, anchor="middle")
    return canvas.svg(floor + 26)
