"""The group of commands, with those that set a course up and write its pages."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.classroom.cli.grade import grade
from autograder.classroom.cli.shared import COURSE, opened, over, say_who
from autograder.classroom.cli.students import extend, students
from autograder.classroom.cli.transfer import collect, export
from autograder.reporting.wording import figure

if TYPE_CHECKING:
    from autograder.classroom.preparing.creating import Created


@click.group("class")
def commands() -> None:
    """Run a class: from the LMS's download to a grade file that it accepts."""


for command in (collect, grade, export, extend, students):
    commands.add_command(command)


@commands.command()
@COURSE
@click.option(
    "--lessons", metavar="LIST", help="Such as 3 or 1-4,7. Default: all but the extra ones."
)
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
@click.option(
    "--attempt",
    type=click.Choice(["best", "latest"]),
    help="Which attempt counts, after any late penalty. Default: best.",
)
@click.option(
    "--variants/--no-variants",
    default=None,
    help="Give each student their own numbers in the questions. Default: the same for all.",
)
def init(folder: Path, **options: Any) -> None:
    """Make an nbgrader course with handouts, or change its settings. Nothing is lost.

    Run it again after editing source/, to rebuild the handouts. Exits with 1 if it lists conflicts
    between your edits and a new version of the course.
    """
    from autograder.classroom.preparing.choices import Choices
    from autograder.classroom.preparing.creating import create_course

    _describe(folder, create_course(folder, Choices(**options)))


@commands.command("add-lesson")
@COURSE
@click.argument("name")
def add_lesson(folder: Path, name: str) -> None:
    """Write a working example of a lesson into the course, and assign it.

    NAME is such as `dates`, or `20_dates` to choose its number.
    """
    from autograder.classroom.preparing import creating

    written, created = creating.add_lesson(folder, name)
    click.echo(f"Wrote {written}. Edit its files, then run `autograder class init` again.")
    _describe(folder, created)


def _describe(folder: Path, created: Created) -> None:
    classroom = created.classroom
    for note in created.notes:
        click.echo(note)
    for lesson in classroom.lessons:
        due = classroom.settings.due.get(lesson.name)
        when = f", due {classroom.settings.shown(due)}" if due else ""
        click.echo(f"{lesson.number} {lesson.title}{when}")
    click.echo(f"Give students what is in {folder / 'release'}, and keep the rest private.")
    if created.conflicts:
        click.echo("Conflicts, to settle in source/. The course's text is in editions/.")
        click.echo("\n".join(f"  {conflict}" for conflict in created.conflicts))
        sys.exit(1)


@commands.command()
@COURSE
@click.option(
    "--lessons",
    metavar="LIST",
    help="What the LMS's assignment covers, such as 3, 1-4 or all. Needed only when in doubt.",
)
def feedback(folder: Path, lessons: str | None) -> None:
    """Write a page for each student, and a zip of those whose work came from Canvas or Moodle."""
    from autograder.classroom.pages.feedback import write_feedback
    from autograder.classroom.scope import lessons_of_assignment

    with opened(folder, lessons) as (term, chosen):
        covered = lessons_of_assignment(term, chosen)
        done = write_feedback(term, covered)
    click.echo(f"Pages in {term.classroom.root / 'feedback'}: {done.pages}. {over(covered)}")
    if done.packed:
        click.echo(f"Upload {done.upload} to the LMS. It holds {done.packed} of them.")
    if done.for_the_exchange:
        click.echo("Send them through the exchange with `nbgrader release_feedback`.")
    say_who("Left out until `autograder class grade` has graded them", done.blank)
    say_who(
        "Their pages show no score, because some work is pending, to mark by hand", done.pending
    )
    sys.exit(1 if done.blank or done.pending else 0)


@commands.command()
@COURSE
@click.option("--lessons", metavar="LIST", help="Default: those that anyone has handed in.")
@click.option("--json", "as_json", is_flag=True, help="Also print the similar pairs, as JSON.")
def report(folder: Path, lessons: str | None, as_json: bool) -> None:
    """Write one page on the class: scores, pass rates, common mistakes and similar answers."""
    from autograder.classroom.pages.overview import write_overview

    with opened(folder, lessons) as (term, chosen):
        covered = term.classroom.assigned(chosen or term.classroom.so_far())
        page, overview = write_overview(term, covered)
        click.echo(f"Wrote {page}. {over(covered)}", err=as_json)
        if as_json:
            click.echo(json.dumps({"page": str(page)} | overview.as_data(), indent=2))


@commands.command()
@COURSE
@click.option(
    "--lessons", metavar="LIST", help="What the assignment covers. Default: all assigned."
)
def gradescope(folder: Path, lessons: str | None) -> None:
    """Make the autograder zip for one Gradescope assignment, worth 100 points."""
    from autograder.classroom.gradescope.bundle import marked_by_hand, write_bundle

    with opened(folder, lessons) as (term, chosen):
        covered = term.classroom.assigned(chosen)
        click.echo(f"Wrote {write_bundle(term.classroom, covered)}. {over(covered)}")
        if by_hand := marked_by_hand(term.classroom, covered):
            rest = figure(100 - sum(by_hand.values()))
            click.echo(
                f"Make its autograder worth {rest} points, and add questions to mark by hand:"
            )
            click.echo("\n".join(f"  {name}: {figure(n)} points" for name, n in by_hand.items()))
    click.echo("It holds the course's secret, so give it to Gradescope alone.")
