"""A command's help, which is written at import, in the language that is current when it is shown."""

from copy import copy
from typing import Any

import click

from autograder.language import _


def _translated(described: Any) -> Any:
    twin = copy(described)
    if getattr(twin, "help", None):
        twin.help = _(twin.help)
    return twin


class TranslatedHelp(click.Command):
    def get_help(self, ctx: click.Context) -> str:
        twin = _translated(self)
        twin.params = [*map(_translated, self.params)]
        if isinstance(twin, click.Group):
            twin.commands = {name: _translated(each) for name, each in twin.commands.items()}
        return click.Command.get_help(twin, ctx)
