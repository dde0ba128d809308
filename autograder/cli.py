"""The `autograder` command. Each subcommand imports what it needs, so that --help is instant."""

import json
import sys
from functools import partial
from pathlib import Path

import click

from autograder.classroom.cli import commands as class_commands
from autograder.commands import Commands, version_option


@click.group(cls=Commands)
@version_option
def main() -> None:
    """Grade a course's notebooks, for one learner or a class."""


main.add_command(class_commands)


@main.command()
@click.argument("paths", nargs=-1, required=True, type=Path)
@click.option("--json", "as_json", is_flag=True, help="Write only JSON to standard output.")
@click.option("--no-isolation", is_flag=True, help="Run the code with all your own permissions.")
def grade(paths: tuple[Path, ...], as_json: bool, no_isolation: bool) -> None:
    """Grade one learner's notebooks, or their folder as the whole course.

    Exits with 0 for a pass, 1 for not yet, and 2 for unusable input. The notebooks' code runs
    in a sandbox. Where there is none it runs with your permissions, and standard error says so.
    """
    from autograder.course import current_course
    from autograder.grading.learner import grade_paths

    report = grade_paths(
        current_course(), paths, isolate=not no_isolation, warn=partial(click.echo, err=True)
    )
    click.echo(json.dumps(report.as_data(), indent=2) if as_json else report.as_text())
    sys.exit(0 if report.score.passed else 1)


@main.command()
@click.argument("lessons", nargs=-1)
@click.option("--check", is_flag=True, help="Change nothing; exit with 1 if a file is out of date.")
@click.option(
    "--pictures", is_flag=True, help="Also run the lessons, to redraw the widgets' stills."
)
def build(lessons: tuple[str, ...], check: bool, pictures: bool) -> None:
    """Regenerate the notebooks from their source: all, or those whose numbers are given."""
    from autograder.building import build as building
    from autograder.course import current_course
    from autograder.errors import Unavailable

    course = current_course()
    if course.is_installed_copy:
        raise Unavailable(
            "This is an installed copy of the course, which does not see your edits. "
            "Install the checkout as an editable package, as docs/contributing.md describes."
        )
    chosen = [course.lesson(number) for number in lessons] or course.lessons
    if check:
        files, faults = building.catalogue_files(chosen)
        for lesson in chosen:
            files |= building.generated_files(lesson)
        faults += [f"Out of date: {path}" for path in building.stale(files)]
        click.echo("\n".join(faults) or "Everything is current.")
        sys.exit(1 if faults else 0)
    written = building.build(chosen, pictures=pictures)
    click.echo("\n".join(f"Wrote {path}" for path in written) or "Everything is current.")
