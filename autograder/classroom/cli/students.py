"""`class student` and `class extend`: the commands that keep the roster through a term."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.classroom.cli.shared import COURSE, opened, over, say

if TYPE_CHECKING:
    from autograder.classroom.term.opening import Term

_UNDO = click.option("--undo", is_flag=True, help="Take it back.")


@click.command()
@COURSE
@click.argument("student")
@click.option("--days", type=click.FloatRange(0, 1000), required=True, help="0 takes it back.")
@click.option("--lessons", metavar="LIST", help="Default: all assigned.")
def extend(folder: Path, student: str, days: float, lessons: str | None) -> None:
    """Give a student more time, by their id, login, email or name."""
    with opened(folder, lessons, to_change=True) as (term, chosen):
        found, covered = term.roster.one_called(student), term.classroom.assigned(chosen)
        granted = term.classroom.settings.extensions.setdefault(found, {})
        granted |= {lesson.name: days for lesson in covered}
        term.save()
    say(f"Extra days for {found}: {days:g}. {over(covered)}")


@click.group("student")
@COURSE
@click.pass_context
def students(context: click.Context, folder: Path) -> None:
    """List, merge, drop and excuse students. Name each by id, login, email or name."""
    context.obj = folder


@students.command("list")
@click.argument("student", required=False)
@click.pass_obj
def list_students(folder: Path, student: str | None) -> None:
    """Show everyone with their identities, or one student with each attempt."""
    with opened(folder) as (term, _):
        if student:
            found = term.roster.one_called(student)
            say(_about(term, found), *_attempts(term, found))
        else:
            say(*(_about(term, each) for each in sorted(term.roster.students)))
            say(*(f"Waiting for an owner: {each.file}" for each in term.roster.unplaced.values()))


@students.command()
@click.argument("student")
@click.argument("duplicate")
@click.pass_obj
def merge(folder: Path, student: str, duplicate: str) -> None:
    """Give STUDENT all the identities, attempts and marks of DUPLICATE, who is the same person."""
    from autograder.classroom.term import merging

    with opened(folder, to_change=True) as (term, _):
        kept, gone = term.roster.one_called(student), term.roster.one_called(duplicate)
        merging.merge(term, kept, gone)
    say(f"{gone} is now part of {kept}.")


@students.command()
@click.argument("student")
@_UNDO
@click.pass_obj
def drop(folder: Path, student: str, undo: bool) -> None:
    """Leave a student out of grading, exports and reports. Their work is kept."""
    with opened(folder, to_change=True) as (term, _):
        found = term.roster.one_called(student)
        term.roster.students[found].dropped = not undo
        term.save()
    say(f"{found} is {'back in the class' if undo else 'dropped'}.")


@students.command()
@click.argument("student")
@click.option("--lessons", metavar="LIST", help="Default: all assigned.")
@_UNDO
@click.pass_obj
def excuse(folder: Path, student: str, lessons: str | None, undo: bool) -> None:
    """Leave lessons out of a student's score, so that they never count as zero."""
    with opened(folder, lessons, to_change=True) as (term, chosen):
        found, covered = term.roster.one_called(student), term.classroom.assigned(chosen)
        entry, names = term.roster.students[found], {lesson.name for lesson in covered}
        entry.excused = sorted({*entry.excused} - names if undo else {*entry.excused, *names})
        term.save()
    say(f"{found} is {'no longer ' * undo}excused. {over(covered)}")


def _about(term: Term, id_: str) -> str:
    student = term.roster.students[id_]
    facts = [student.name or ("anonymous" if student.is_anonymous else id_)]
    facts += [f"{kind} {value}" for kind, value in student.identities]
    facts += ["dropped"] * student.dropped + [f"excused from {name}" for name in student.excused]
    return f"{id_}: {', '.join(facts)}"


def _attempts(term: Term, student: str) -> list[str]:
    from autograder.classroom.term.deadlines import Deadline
    from autograder.classroom.term.grades import lesson_grade
    from autograder.classroom.term.remarks import STATE_WORDS, outcome

    lines, settings = [], term.classroom.settings
    for lesson in term.classroom.lessons:
        submission = term.submission(student, lesson)
        entries = term.gradebook.entries(lesson, student).get(student, {})
        grade = lesson_grade(term, submission, entries)
        due = Deadline.of(settings, term.roster, student, lesson).time
        lines.append(
            f"  {lesson.number} {STATE_WORDS[grade.state]}"
            + (f", due {settings.shown(due)}" if due else "")
        )
        for attempt in submission.history.attempts:
            graded = next((each for each in grade.attempts if each.attempt is attempt), None)
            result = "draft" if attempt.draft else outcome(graded) if graded else "not graded"
            when = settings.shown(attempt.time) if attempt.time else "no time"
            counts = " (counts)" if graded and graded is grade.counted else ""
            place = submission.work(attempt).relative_to(term.classroom.root)
            lines.append(
                f"    {result}{counts}: {attempt.file}, {attempt.source}, {when}, in {place}"
            )
    return lines
