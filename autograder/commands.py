"""What this command and a course's own share."""

import io
import sys
from typing import Any

import click

from autograder.errors import BadInput, Unavailable


def _show_version(ctx: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        from autograder.course import current_course

        click.echo(f"{ctx.info_name}, version {current_course().version}")
        ctx.exit()


version_option = click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)


class Commands(click.Group):
    """Reports unusable input and missing parts in one line, with exit code 2."""

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot carry every name
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (BadInput, Unavailable, OSError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)
