"""The `memorylab` command. Each subcommand imports what it needs, so that --help is instant."""

import sys
from pathlib import Path

import click

from autograder.commands import Commands, version_option
from autograder.language import N_, _, ngettext
from memorylab.launcher.help_text import TranslatedHelp
from memorylab.model.setting import LOCAL_PORT

_DIRECTORY = click.argument(
    "directory", required=False, type=click.Path(file_okay=False, path_type=Path)
)


class _Commands(TranslatedHelp, Commands):
    command_class = TranslatedHelp


@click.group(
    cls=_Commands,
    help=N_(
        "Memory Lab: a notebook course on LLM conversation memory.\n\n"
        "Your copies of the lessons are in DIRECTORY, by default ~/memory-lab-lessons."
    ),
)
@version_option
def main() -> None:
    pass


@main.command(
    help=N_("Copy the lessons, never over your work, and open JupyterLab where you left off.")
)
@_DIRECTORY
@click.option("--no-browser", is_flag=True, help=N_("Print the address instead of opening it."))
@click.option(
    "--port", type=click.IntRange(1, 65535), help=N_("Default: 8888 or the next free one.")
)
def start(directory: Path | None, no_browser: bool, port: int | None) -> None:
    from autograder.course import current_course
    from autograder.interactive.progress import lesson_to_resume
    from memorylab.launcher import folder, jupyter

    directory = folder.chosen(directory)
    added = folder.add_missing_lessons(directory)
    if copied := len(added):
        click.echo(_(t"Your lessons are in {directory} ({copied} copied)."))
    else:
        click.echo(_(t"Your lessons are in {directory}."))
    if outdated := folder.outdated_lessons(directory):
        numbers = ", ".join(lesson.number for lesson in outdated)
        click.echo(
            ngettext(
                t"A newer version of {numbers} is ready. `memorylab update` keeps your answers.",
                t"Newer versions of {numbers} are ready. `memorylab update` keeps your answers.",
                len(outdated),
            )
        )
    lesson = lesson_to_resume(directory, current_course())
    number, title = lesson.number, lesson.title
    click.echo(_(t"Opening lesson {number}: {title}. Stop with Ctrl+C, twice."))
    jupyter.open_lab(directory, lesson, browser=not no_browser, port=port)


@main.command(
    help=N_(
        "Bring your lessons up to date, keeping everything that you added.\n\n"
        "Without DIRECTORY: the current folder if it holds lessons, or else the default one."
    )
)
@_DIRECTORY
def update(directory: Path | None) -> None:
    from memorylab.launcher import folder

    directory = folder.to_update(directory)
    for lesson in folder.outdated_lessons(directory):
        name, kept = lesson.name, folder.update(directory, lesson)
        click.echo(_(t"Updated {name}. Your old copy is {kept}."))
    folder.add_missing_lessons(directory)
    click.echo(_(t"The lessons in {directory} are up to date."))


@main.command(help=N_("Start a lesson again from a fresh copy. The old one is kept."))
@click.argument("lesson")
@_DIRECTORY
def reset(lesson: str, directory: Path | None) -> None:
    from autograder.course import current_course
    from memorylab.launcher import folder

    kept = folder.reset(folder.chosen(directory), current_course().lesson(lesson))
    click.echo(_(t"The lesson is fresh. Your old copy is {kept}."))


@main.command(
    help=N_("Write the course's memory, or yours, into DIRECTORY as a small package with tests.")
)
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--from",
    "notebook",
    metavar="NOTEBOOK",
    type=click.Path(dir_okay=False, path_type=Path),
    help=N_("Your copy of lesson 13, to export the memory that you wrote."),
)
def export(directory: Path, notebook: Path | None) -> None:
    from memorylab.exporting.package import write_package

    write_package(directory, notebook)
    click.echo(
        _(t"Wrote the package chat_memory to {directory}. Its README.md says how to use it.")
    )


@main.command(help=N_("Say what is ready, what is missing, and how to get it."))
def doctor() -> None:
    from memorylab.launcher.doctor import examine

    findings = examine()
    click.echo("\n".join(map(str, findings)))
    sys.exit(1 if any(finding.problem and finding.required for finding in findings) else 0)


@main.command(
    "serve-model",
    help=N_("Serve a small real model on this machine, until Ctrl+C. It needs no key."),
)
@click.option("--port", type=click.IntRange(1, 65535), default=LOCAL_PORT, show_default=True)
def serve_model(port: int) -> None:
    from memorylab.model.local import serve

    serve(port)
