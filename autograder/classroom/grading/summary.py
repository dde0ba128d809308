"""What `class grade` prints, one student at a time so that a large class needs no more memory."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from autograder.classroom.folder import COLLECT_FIRST, Classroom
from autograder.classroom.grading.results import Standing, State, standings
from autograder.classroom.lms.archives import is_clutter, printable
from autograder.classroom.scoring import StudentReport, student_report
from autograder.course import Lesson
from autograder.reporting.wording import figure

_STATE_WORDS: dict[State, str] = {
    "graded": "graded",
    "missing": "not handed in",
    "unreadable": "unreadable (scored zero, and flagged)",
    "ungraded": "out of date (left blank)",
    "not_graded": "not graded (left blank)",
}


def summarise(classroom: Classroom, lessons: Sequence[Lesson], as_json: bool) -> bool:
    """Print every student's score, and say whether all the grades are complete.

    Beside JSON, the lines for a person go to standard error, and only those that need action.
    """
    states: Counter[State] = Counter()
    complete, separator = True, ""
    if as_json:
        click.echo('{"students": {', nl=False)
    for student, own in standings(classroom, lessons):
        report = student_report(classroom, student, [standing.graded for standing in own])
        states.update(standing.state for standing in own)
        complete &= not any(standing.blank for standing in own)
        if as_json:
            submissions = {
                s.graded.lesson.name: {"state": s.state, "problem": s.problem} for s in own
            }
            data = json.dumps(report.as_data() | {"submissions": submissions})
            click.echo(f"{separator}\n{json.dumps(student)}: {data}", nl=False)
            separator = ","
            lines = [f"{student} {line}" for s in own for line in _problem(s)]
        else:
            lines = [f"{student}: {_scores(classroom, student, own, report)}"]
            lines += [f"  {line}" for s in own for line in (*_problem(s), *_repairs(s))]
        for line in lines:
            click.echo(printable(line.replace("\n", " ")), err=as_json)
    if as_json:
        click.echo("\n}}")
    for path in _misplaced(classroom):
        advice = "belongs in submitted/<student>/<lesson>/, with <lesson> named as in source/"
        click.echo(printable(f"Not graded: {path} {advice}."), err=as_json)
    if lessons[1:] and not as_json:
        click.echo(f"Totals are over lessons {', '.join(x.number for x in lessons)}.")
    counts = [f"{states[state]} {words}" for state, words in _STATE_WORDS.items() if states[state]]
    tally = f"{', '.join(counts)}." if counts else f"none yet. {COLLECT_FIRST}"
    click.echo(f"Notebooks: {tally}", err=as_json)
    return complete


def _scores(classroom: Classroom, student: str, own: list[Standing], report: StudentReport) -> str:
    """In mid-term the total is low for everyone, so each lesson's own score stands beside it."""
    if all(standing.state == "missing" for standing in own):
        return "nothing to grade"
    alone = [
        f"{standing.graded.lesson.number}: {figure(total)}"
        for standing in own
        if own[1:] and standing.state != "missing"
        if (total := student_report(classroom, student, [standing.graded]).total) is not None
    ]
    return report.headline + (f" (lesson {', '.join(alone)})" if alone else "")


def _misplaced(classroom: Classroom) -> Iterator[Path]:
    """What lies in submitted/ under no assignment, be it one of ours or the instructor's own."""
    submitted = classroom.root / "submitted"
    for path in sorted([*filter(Path.is_file, submitted.glob("*")), *submitted.glob("*/*")]):
        place = path.relative_to(classroom.root)
        if not (is_clutter(place.parts) or (classroom.root / "source" / path.name).is_dir()):
            yield place


def _problem(standing: Standing) -> list[str]:
    line = f"{standing.graded.lesson.number} {_STATE_WORDS[standing.state]}: {standing.problem}"
    return [] if standing.state in ("graded", "missing") else [line]


def _repairs(standing: Standing) -> list[str]:
    repairs = standing.graded.repairs
    return [f"{standing.graded.lesson.number} repaired: {'; '.join(repairs)}."] if repairs else []
