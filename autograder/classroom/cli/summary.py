"""What `class grade` prints, one student at a time so that a large class needs no more memory."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from autograder.classroom.archives import is_clutter
from autograder.classroom.cli.shared import say
from autograder.classroom.folder import COLLECT_FIRST, Classroom
from autograder.classroom.term.grades import LessonGrade, State, StudentGrade, student_grades
from autograder.classroom.term.opening import Term
from autograder.classroom.term.remarks import STATE_WORDS, remarks_on
from autograder.course import Lesson
from autograder.language import _
from autograder.reporting.wording import figure


def summarise(term: Term, lessons: Sequence[Lesson], as_json: bool) -> bool:
    """Print every student's score, and say whether all the grades are complete.

    Beside JSON, the lines for a person go to standard error, without the scores and repairs.
    """
    states: Counter[State] = Counter()
    complete, separator = True, ""
    if as_json:
        click.echo('{"students": {', nl=False)
    for grade in student_grades(term, lessons):
        states.update(lesson.state for lesson in grade.lessons)
        complete &= not any(lesson.is_blank for lesson in grade.lessons)
        if as_json:
            data = json.dumps(_as_data(grade))
            click.echo(f"{separator}\n{json.dumps(grade.student)}: {data}", nl=False)
            separator = ","
            lines = [f"{grade.student} {line}" for x in grade.lessons for line in remarks_on(x)]
        else:
            lines = [f"{grade.student}: {_scores(grade)}"]
            lines += [f"  {line}" for x in grade.lessons for line in (*remarks_on(x), *_repairs(x))]
        say(*lines, err=as_json)
    if as_json:
        click.echo("\n}}")
    for path in _misplaced(term.classroom):
        advice = "belongs in submitted/<student>/<lesson>/, with <lesson> named as in source/"
        say(f"Not graded: {path} {advice}.", err=as_json)
    if lessons[1:] and not as_json:
        click.echo(f"Totals are over lessons {', '.join(x.number for x in lessons)}.")
    counts = [f"{states[state]} {words}" for state, words in STATE_WORDS.items() if states[state]]
    tally = f"{', '.join(counts)}." if counts else f"none yet. {COLLECT_FIRST}"
    click.echo(f"Notebooks: {tally}", err=as_json)
    return complete


def _as_data(grade: StudentGrade) -> dict[str, Any]:
    data = grade.report.as_data()
    if grade.status in ("excused", "draft"):
        data |= {"score": None, "passed": None}
    for lesson in grade.lessons:
        for exercise, mark in lesson.marks.items():
            if (comment := mark.comment) and (entry := data["exercises"].get(exercise)):
                written = _(t"Your instructor writes: {comment}")
                entry["feedback"] = f"{written}\n{entry['feedback']}".strip()
    return data | {"submissions": {x.lesson.name: _submission_data(x) for x in grade.lessons}}


def _submission_data(grade: LessonGrade) -> dict[str, Any]:
    attempts = [
        each.attempt.model_dump(mode="json", include={"time", "source", "file"})
        | {"number": each.number, "days_late": each.days_late, "score": each.report.total}
        for each in grade.attempts
    ]
    return {
        "state": grade.state,
        "problem": grade.problem,
        "attempt": grade.counted.number if grade.counted else None,
        "attempts": attempts,
        "set_aside": {exercise: mark.model_dump() for exercise, mark in grade.set_aside.items()},
    }


def _scores(grade: StudentGrade) -> str:
    """In mid-term the total is low for everyone, so each lesson's own score stands beside it."""
    if grade.status == "missing":
        return "nothing to grade"
    handed_in = [lesson for lesson in grade.lessons if lesson.state != "missing"]
    if all(lesson.state == "excused" or lesson.is_held_back for lesson in handed_in):
        return grade.status
    alone = [
        f"{lesson.lesson.number}: {figure(total)}"
        for lesson in grade.lessons
        if grade.lessons[1:] and lesson.state == "graded"
        if (total := grade.over([lesson]).total) is not None
    ]
    return grade.report.headline + (f" (lesson {', '.join(alone)})" if alone else "")


def _misplaced(classroom: Classroom) -> Iterator[Path]:
    """What lies in submitted/ under no assignment, be it one of ours or the instructor's own."""
    submitted = classroom.root / "submitted"
    for path in sorted([*filter(Path.is_file, submitted.glob("*")), *submitted.glob("*/*")]):
        place = path.relative_to(classroom.root)
        if not (is_clutter(place.parts) or (classroom.root / "source" / path.name).is_dir()):
            yield place


def _repairs(grade: LessonGrade) -> list[str]:
    repairs = [repair.removesuffix(".") for repair in grade.graded.repairs]
    return [f"{grade.lesson.number} repaired: {'; '.join(repairs)}."] if repairs else []
