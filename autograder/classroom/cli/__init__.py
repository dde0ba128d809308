"""`autograder class`. Each subcommand imports what it needs, so that --help is instant."""

from autograder.classroom.cli.group import commands

__all__ = ["commands"]
