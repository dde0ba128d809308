"""A small real model on this machine, served by `transformers serve`."""

import socket
import subprocess
from contextlib import suppress

import click

from autograder.environment import find_program
from autograder.language import _
from memorylab.errors import BadInput, Unavailable
from memorylab.installing import how_to_add
from memorylab.model.setting import LOCAL_HOST, LOCAL_MODEL, LOCAL_PORT, SETTING


def server_command(port: int) -> list[str]:
    """The command that serves the model, from this environment or else from the PATH."""
    program = find_program("transformers")
    if program is None:
        advice = how_to_add("local")
        raise Unavailable(_(t"The local model needs the `local` extra. {advice}"))
    return [program, "serve", LOCAL_MODEL, "--host", LOCAL_HOST, "--port", str(port)]


def serve(port: int) -> None:
    """Serve a small real model on this machine, until Ctrl+C."""
    try:
        socket.create_server((LOCAL_HOST, port)).close()
    except OSError as error:
        raise BadInput(
            _(
                t"Port {port} cannot be used: is the model already running? "
                t"If not, choose another with --port."
            )
        ) from error
    command = server_command(port)
    value = "local" if port == LOCAL_PORT else f"{LOCAL_MODEL}@http://{LOCAL_HOST}:{port}/v1"
    click.echo(_(t"Starting {LOCAL_MODEL}. The first start downloads 270 MB."))
    click.echo(_("To use it, run this in a lesson before `connect()`:"))
    click.echo(f"\n  %env {SETTING}={value}\n")
    with suppress(KeyboardInterrupt):
        if subprocess.run(command, check=False).returncode > 0:
            raise Unavailable(_("The model server stopped. Its last lines, above, give the cause."))
