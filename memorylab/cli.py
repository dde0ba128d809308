"""The `memorylab` command. Each subcommand imports what it needs, so that --help is instant."""

import sys
from pathlib import Path

import click

from autograder.commands import Commands, version_option
from memorylab.model.local import serve

_DIRECTORY = click.argument(
    "directory", required=False, type=click.Path(file_okay=False, path_type=Path)
)


@click.group(cls=Commands)
@version_option
def main() -> None:
    """Memory Lab: a notebook course on LLM conversation memory.

    Your copies of the lessons are in DIRECTORY, by default ~/memory-lab-lessons.
    """


@main.command()
@_DIRECTORY
@click.option("--no-browser", is_flag=True, help="Print the address instead of opening it.")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8888 or the next free one.")
def start(directory: Path | None, no_browser: bool, port: int | None) -> None:
    """Copy the lessons, never over your work, and open JupyterLab where you left off."""
    from autograder.course import current_course
    from autograder.interactive.progress import lesson_to_resume
    from memorylab.launcher import folder, jupyter

    directory = folder.chosen(directory)
    added = folder.add_missing_lessons(directory)
    click.echo(f"Your lessons are in {directory}" + (f" ({len(added)} copied)." if added else "."))
    if outdated := folder.outdated_lessons(directory):
        numbers = ", ".join(lesson.number for lesson in outdated)
        click.echo(f"Newer versions of {numbers} are ready. `memorylab update` keeps your answers.")
    lesson = lesson_to_resume(directory, current_course())
    click.echo(f"Opening lesson {lesson.number}: {lesson.title}. Stop with Ctrl+C, twice.")
    jupyter.open_lab(directory, lesson, browser=not no_browser, port=port)


@main.command()
@_DIRECTORY
def update(directory: Path | None) -> None:
    """Bring your lessons up to date, keeping everything that you added.

    Without DIRECTORY: the current folder if it holds lessons, or else the default one.
    """
    from memorylab.launcher import folder

    directory = folder.to_update(directory)
    for lesson in folder.outdated_lessons(directory):
        click.echo(f"Updated {lesson.name}. Your old copy is {folder.update(directory, lesson)}.")
    folder.add_missing_lessons(directory)
    click.echo(f"The lessons in {directory} are up to date.")


@main.command()
@click.argument("lesson")
@_DIRECTORY
def reset(lesson: str, directory: Path | None) -> None:
    """Start a lesson again from a fresh copy. The old one is kept."""
    from autograder.course import current_course
    from memorylab.launcher import folder

    kept = folder.reset(folder.chosen(directory), current_course().lesson(lesson))
    click.echo(f"The lesson is fresh. Your old copy is {kept}.")


@main.command()
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--from",
    "notebook",
    metavar="NOTEBOOK",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Your copy of lesson 13, to export the memory that you wrote.",
)
def export(directory: Path, notebook: Path | None) -> None:
    """Write the course's memory, or yours, into DIRECTORY as a small package with tests."""
    from memorylab.exporting.package import write_package

    write_package(directory, notebook)
    click.echo(f"Wrote the package chat_memory to {directory}. Its README.md says how to use it.")


@main.command()
def doctor() -> None:
    """Say what is ready, what is missing, and how to get it."""
    from memorylab.launcher.doctor import examine

    findings = examine()
    click.echo("\n".join(map(str, findings)))
    sys.exit(1 if any(finding.problem and finding.required for finding in findings) else 0)


main.add_command(serve, "serve-model")
