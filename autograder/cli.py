"""The `autograder` command. Each subcommand imports what it needs, so that --help is instant."""

import json
import sys
from functools import partial
from pathlib import Path

import click

from autograder.classroom.cli import classroom
from memorylab.commands import Commands


@click.group(cls=Commands)
@click.version_option(package_name="memory-lab")
def main() -> None:
    """Grade Memory Lab notebooks, for one learner or a class."""


main.add_command(classroom)


@main.command()
@click.argument("paths", nargs=-1, required=True, type=Path)
@click.option("--json", "as_json", is_flag=True, help="Write only JSON to standard output.")
@click.option("--no-isolation", is_flag=True, help="Run the code with all your own permissions.")
def grade(paths: tuple[Path, ...], as_json: bool, no_isolation: bool) -> None:
    """Grade one learner's notebooks, or their folder as the whole course.

    Exits with 0 for a pass, 1 for not yet, and 2 for unusable input. The notebooks' code runs
    in a sandbox. Where there is none it runs with your permissions, and standard error says so.
    """
    from autograder.grading.learner import grade_paths

    report = grade_paths(paths, isolate=not no_isolation, warn=partial(click.echo, err=True))
    click.echo(json.dumps(report.as_data(), indent=2) if as_json else report.as_text())
    sys.exit(0 if report.score.passed else 1)


@main.command()
@click.argument("lessons", nargs=-1)
@click.option("--check", is_flag=True, help="Change nothing; exit with 1 if a file is out of date.")
@click.option(
    "--pictures", is_flag=True, help="Also run the lessons, to redraw the widgets' stills."
)
def build(lessons: tuple[str, ...], check: bool, pictures: bool) -> None:
    """Regenerate lessons/ from solutions/: every lesson, or those whose numbers are given."""
    from autograder.building import build as building
    from memorylab.errors import Unavailable
    from memorylab.installing import PYTHON
    from memorylab.paths import IN_A_CHECKOUT

    if not IN_A_CHECKOUT:
        raise Unavailable(
            "This is an installed copy of the course, which does not see your edits. "
            f"In the checkout, run: {PYTHON} -m pip install -c constraints.txt -e ."
        )
    names = building.lesson_names(lessons)
    if check:
        stale = [path for name in names for path in building.stale(building.generated_files(name))]
        click.echo("\n".join(f"Out of date: {path}" for path in stale) or "Everything is current.")
        sys.exit(1 if stale else 0)
    written = [path for name in names for path in building.build(name, pictures=pictures)]
    click.echo("\n".join(f"Wrote {path}" for path in written) or "Everything is current.")
