"""`autograder class`. Each subcommand imports what it needs, so that --help is instant."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.classroom.grading.command import grade

if TYPE_CHECKING:
    from autograder.classroom.folder import Classroom
    from autograder.course import Lesson

_COURSE = click.argument("folder", metavar="COURSE", type=Path)
_COVERED = click.option(
    "--lessons",
    metavar="LIST",
    help="What the LMS's assignment covers, such as 3, 1-4 or all. Needed only when in doubt.",
)
_SHEET = click.option(
    "--sheet", type=Path, help="Canvas's gradebook export, or Moodle's grading worksheet."
)


@click.group("class")
def commands() -> None:
    """Run a class: from the LMS's download to a grade file that it accepts."""


commands.add_command(grade)


@commands.command()
@_COURSE
@click.option("--lessons", metavar="LIST", help="Such as 3 or 1-4,7. Default: all.")
@click.option("--weights", metavar="LIST", help="One for each part of the score, such as 40,35,25.")
@click.option(
    "--due",
    multiple=True,
    metavar="[LIST=]DATE",
    help="Such as 3=2027-03-01, 1-4=2027-03-01T17:00 or 3=none. May be repeated.",
)
@click.option("--timezone", help="In which your LMS shows times. Default: this machine's.")
@click.option(
    "--late-penalty", type=float, metavar="PERCENT", help="For each day begun. Default: none."
)
@click.option("--install", metavar="COMMAND", help="How students install the course.")
def init(folder: Path, **options: Any) -> None:
    """Make an nbgrader course with handouts, or change its settings. Nothing is lost."""
    from autograder.classroom.preparing.choices import Choices
    from autograder.classroom.preparing.creating import create_course

    classroom, notes = create_course(folder, Choices(**options))
    for note in notes:
        click.echo(note)
    for lesson in classroom.lessons:
        due = classroom.settings.due.get(lesson.name)
        when = (
            f", due {due.astimezone(classroom.settings.timezone):%Y-%m-%d %H:%M %Z}" if due else ""
        )
        click.echo(f"{lesson.number} {lesson.title}{when}")
    click.echo(f"Give students what is in {folder / 'release'}, and keep the rest private.")


@commands.command()
@_COURSE
@click.argument("download", metavar="FILE", type=Path)
@_SHEET
@click.option("--lessons", metavar="LIST", help="Take only these lessons. Default: all assigned.")
@click.option("--student", help="Everything in FILE is this student's, whatever its names say.")
def collect(
    folder: Path, download: Path, sheet: Path | None, lessons: str | None, student: str | None
) -> None:
    """Read a Canvas or Moodle zip, or a plain folder, into submitted/."""
    from autograder.classroom.lms import collecting
    from autograder.classroom.lms.sheets import read_sheet

    classroom, chosen = _open(folder, lessons)
    roster = read_sheet(sheet) if sheet else None
    done = collecting.collect(classroom, download, roster, chosen, student)
    for note in done.notes:
        click.echo(note)
    for problem in done.unplaced:
        click.echo(f"Not placed: {problem}")
    _list("Sent only files that cannot be used", done.unusable)
    _list("Nothing collected from", done.absent)
    filed = ", ".join(f"{count} {state}" for state, count in done.filed.items())
    click.echo(f"Notebooks: {filed}. Students: {len(done.students)}. {_over(done.lessons)}")


@commands.command()
@_COURSE
@click.argument("student")
@click.option("--days", type=click.FloatRange(0, 1000), required=True, help="0 takes it back.")
@click.option("--lessons", metavar="LIST", help="Default: all assigned.")
def extend(folder: Path, student: str, days: float, lessons: str | None) -> None:
    """Give a student more time, by their id, login, email or name."""
    from autograder.classroom.lateness import grant_extension
    from autograder.classroom.lms.roster import Roster

    classroom, chosen = _open(folder, lessons)
    found, covered = Roster.of(classroom).one_called(student), classroom.assigned(chosen)
    grant_extension(classroom, found, covered, days)
    click.echo(f"Extra days for {found}: {days:g}. {_over(covered)}")


@commands.command()
@_COURSE
@_SHEET
@_COVERED
@click.option("--column", metavar="TITLE", help="Canvas's assignment, if the sheet has several.")
@click.option("--out-of", type=click.FloatRange(0.01, 10**6), help="If the sheet has no maximum.")
@click.option("--zero-missing", is_flag=True, help="Fill in 0 where nothing was handed in.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Default: a file in the course's exports/.",
)
def export(
    folder: Path, sheet: Path | None, lessons: str | None, output: Path | None, **options: Any
) -> None:
    """Write the scores as plain CSV or, with --sheet, into a copy of the LMS's own file.

    Exits with 1 if any grade had to be left blank.
    """
    from autograder.classroom.lms import exporting

    if not sheet and any(options.values()):
        raise click.UsageError("--column, --out-of and --zero-missing need --sheet.")
    classroom, chosen = _open(folder, lessons)
    done = (
        exporting.filled_sheet(classroom, chosen, sheet, **options)
        if sheet
        else exporting.plain_table(classroom, chosen)
    )
    path = output or classroom.export_path(done.file_name)
    if sheet and path.resolve() == sheet.resolve():
        raise click.UsageError("That would overwrite the sheet. Choose another --output.")
    done.table.save(path)
    _list("Nothing collected from", done.missing)
    _list("Handed in, but not on the sheet", done.unlisted)
    click.echo(f"Wrote {path}. Grades: {done.filled}{done.column}. {_over(done.lessons)}")
    _exit_if_blank(done.blank)


@commands.command()
@_COURSE
@_COVERED
def feedback(folder: Path, lessons: str | None) -> None:
    """Write a page for each student, and a zip of those whose work came from Canvas or Moodle."""
    from autograder.classroom.lms.scope import lessons_of_assignment
    from autograder.classroom.pages.feedback import write_feedback

    classroom, chosen = _open(folder, lessons)
    covered = lessons_of_assignment(classroom, chosen)
    done = write_feedback(classroom, covered)
    click.echo(f"Pages in {classroom.root / 'feedback'}: {done.pages}. {_over(covered)}")
    if done.packed:
        click.echo(f"Upload {done.upload} to the LMS. It holds {done.packed} of them.")
    _exit_if_blank(done.blank)


@commands.command()
@_COURSE
@click.option("--lessons", metavar="LIST", help="Default: those that anyone has handed in.")
def report(folder: Path, lessons: str | None) -> None:
    """Write one page on the class: scores, pass rates and the commonest mistakes."""
    from autograder.classroom.pages.overview import write_overview

    click.echo(f"Wrote {write_overview(*_open(folder, lessons))}.")


@commands.command()
@_COURSE
@click.option(
    "--lessons", metavar="LIST", help="What the assignment covers. Default: all assigned."
)
def gradescope(folder: Path, lessons: str | None) -> None:
    """Make the autograder zip for one Gradescope assignment, worth 100 points."""
    from autograder.classroom.gradescope.bundle import write_bundle

    classroom, chosen = _open(folder, lessons)
    covered = classroom.assigned(chosen)
    click.echo(f"Wrote {write_bundle(classroom, covered)}. {_over(covered)}")
    click.echo("It holds the course's secret, so give it to Gradescope alone.")


def _open(folder: Path, lessons: str | None) -> tuple[Classroom, list[Lesson]]:
    """The course, and the lessons that were asked for by name."""
    from autograder.classroom.folder import Classroom
    from autograder.classroom.preparing.choices import parse_lessons

    classroom = Classroom.open(folder)
    return classroom, classroom.lessons if lessons == "all" else parse_lessons(
        classroom.course, lessons
    )


def _over(lessons: list[Lesson]) -> str:
    return f"Lessons: {', '.join(lesson.number for lesson in lessons)}."


def _list(heading: str, students: list[str]) -> None:
    if students:
        click.echo(f"{heading} ({len(students)}): {', '.join(students)}")


def _exit_if_blank(students: list[str]) -> None:
    _list("Left out until `autograder class grade` has graded them", students)
    sys.exit(1 if students else 0)
