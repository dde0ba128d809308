"""`autograder class`. Each subcommand imports what it needs, so that --help is instant."""

from pathlib import Path
from typing import Any

import click

_COURSE = click.argument("folder", metavar="COURSE", type=Path)


@click.group("class")
def classroom() -> None:
    """Run a class: from the LMS's download to a grade file that it accepts."""


@classroom.command()
@_COURSE
@click.option("--lessons", metavar="LIST", help="Such as 3 or 1-4,7. Default: all.")
@click.option("--weights", metavar="Q,P,C", help="Questions, practical, capstone: 40,35,25.")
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
@click.option("--install", metavar="COMMAND", help="How students install Memory Lab.")
def init(folder: Path, **options: Any) -> None:
    """Make an nbgrader course with handouts, or change its settings. Nothing is lost."""
    from autograder.classroom.preparing.choices import Choices
    from autograder.classroom.preparing.creating import create_course

    course, notes = create_course(folder, Choices(**options))
    for note in notes:
        click.echo(note)
    for lesson in course.lessons:
        due = course.settings.due.get(lesson.name)
        when = f", due {due.astimezone(course.settings.timezone):%Y-%m-%d %H:%M %Z}" if due else ""
        click.echo(f"{lesson.number} {lesson.title}{when}")
    click.echo(f"Give students what is in {folder / 'release'}, and keep the rest private.")
