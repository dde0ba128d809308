"""`class collect` and `class export`: the commands that read the LMS's files."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from autograder.classroom.cli.shared import COURSE, opened, over, say, say_who

_SHEET = click.option("--sheet", type=Path, help="The LMS's grade sheet, or a roster.")
_TITLES = click.option(
    "--title",
    "titles",
    multiple=True,
    metavar="ROLE=TITLE",
    help="Which column of the sheet is which, if asked. May be repeated, and is remembered.",
)
_DATES = click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first", "year-first"]),
    help="How to read dates like 04/03/27.",
)


@click.command()
@COURSE
@click.argument("download", metavar="FILE", type=Path)
@_SHEET
@click.option("--lessons", metavar="LIST", help="Take only these lessons. Default: all assigned.")
@click.option("--only", metavar="NAME", help="Take only this file or folder of FILE.")
@click.option(
    "--student",
    "students",
    multiple=True,
    help="What is taken is this student's, whatever its names say. Repeat it for a group.",
)
@click.option("--new", is_flag=True, help="Add that student to the roster.")
@click.option("--time", metavar="TIME", help="When it was handed in, such as 2027-03-01T17:00.")
@click.option("--drafts", is_flag=True, help="Also take work that was never submitted.")
@_TITLES
@_DATES
def collect(folder: Path, lessons: str | None, titles: Sequence[str], **options: Any) -> None:
    """Keep each attempt in an LMS's download, or in a plain folder.

    Exits with 1 if something is left for you to settle.
    """
    from autograder.classroom.collecting import collect as collecting
    from autograder.classroom.collecting.request import Request

    if options["new"] and not options["students"]:
        raise click.UsageError("--new needs --student.")
    with opened(folder, lessons, to_change=True) as (term, chosen):
        term.classroom.settings.titles |= _parsed(titles)
        done = collecting.collect(term, Request(folder, lessons=chosen, **options))
    say(*done.notes, *(f"Not placed: {problem}" for problem in done.unplaced), *done.to_do)
    say_who("New students, who are on no sheet", done.newcomers)
    say_who("Handed in something unreadable", done.unreadable)
    say_who("Held back as drafts, unless you add --drafts", done.drafts)
    say_who("Nothing collected from", done.absent)
    counts = ", ".join(f"{count} {state}" for state, count in done.counts.items())
    say(f"Notebooks: {counts}. Students: {len(done.students)}. {over(done.lessons)}")
    sys.exit(1 if done.unplaced or done.to_do else 0)


@click.command()
@COURSE
@_SHEET
@click.option(
    "--lessons",
    metavar="LIST",
    help="Such as 3, 1-4 or all. Default: the LMS assignment's, or those that anyone has handed in.",
)
@click.option("--column", metavar="TITLE", help="The assignment, if the sheet has several.")
@click.option("--out-of", type=click.FloatRange(0.01, 10**6), help="If the sheet has no maximum.")
@click.option("--zero-missing", is_flag=True, help="Fill in 0 where nothing was handed in.")
@click.option("--zero-unusable", is_flag=True, help="Count unreadable work and drafts as 0.")
@click.option("--overwrite", is_flag=True, help="Also replace grades set or locked in the LMS.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Default: a file in the course's exports/.",
)
@_TITLES
@_DATES
def export(
    folder: Path,
    sheet: Path | None,
    lessons: str | None,
    output: Path | None,
    titles: Sequence[str],
    **choices: Any,
) -> None:
    """Write the scores as plain CSV or, with --sheet, into a copy of the LMS's own file.

    Exits with 1 if anyone who handed in work did not get their grade.
    """
    from autograder.classroom.exporting.filling import Options, filled_sheet
    from autograder.classroom.exporting.plain import plain_table
    from autograder.classroom.lms.systems import PLAIN, read_sheet

    options = Options(**choices)
    if not sheet and (options.column or options.out_of or options.zero_missing):
        raise click.UsageError("--column, --out-of and --zero-missing need --sheet.")
    with opened(folder, lessons, to_change=bool(sheet)) as (term, chosen):
        term.classroom.settings.titles |= _parsed(titles)
        read = read_sheet(sheet, term.classroom.settings.titles) if sheet else None
        if read and read.lms is not PLAIN:
            done = filled_sheet(term, chosen, read, options)
        elif options.column or options.out_of:
            raise click.UsageError(f"{sheet} is a plain roster, with no assignment to fill in.")
        else:
            done = plain_table(term, chosen, read, zero_unusable=options.zero_unusable)
        path = output or term.classroom.export_path(done.file_name)
        if sheet and path.resolve() == sheet.resolve():
            raise click.UsageError("That would overwrite the sheet. Choose another --output.")
        if sheet:
            with term.saving():
                done.table.save(path)
        else:
            done.table.save(path)
    say_who("Nothing collected from", done.missing)
    say_who("Files that `collect` could not place", [each.file for each in done.waiting])
    say_who("Excused", done.excused)
    say_who("Handed in, but not on the sheet", done.unlisted)
    say_who("Unreadable, and left out unless you add --zero-unusable", done.unreadable)
    say_who("Drafts, held back unless you add --zero-unusable", done.drafts)
    say_who("Left out until `autograder class grade` has graded them", done.ungraded)
    say(*done.withheld, f"Wrote {path}. Grades: {done.filled}{done.column}. {over(done.lessons)}")
    sys.exit(0 if done.is_complete else 1)


def _parsed(titles: Sequence[str]) -> dict[str, str]:
    from autograder.classroom.lms.moodle_columns import TITLES

    pairs = [text.partition("=") for text in titles]
    if not all(role in TITLES and equals for role, equals, _ in pairs):
        raise click.UsageError(f"--title takes ROLE=TITLE, with a role from {', '.join(TITLES)}.")
    return {role: title for role, _, title in pairs}
