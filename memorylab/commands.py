"""What the two commands share."""

import io
import sys
from typing import Any

import click

from memorylab.errors import BadInput, Unavailable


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
