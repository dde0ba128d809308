"""Imports the libraries once, then forks a worker for each socket that it is handed (Linux).

A submission travels over its worker's own socket, so this process never holds one.
"""

import gc
import json
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable

from autograder.running import worker


def serve_forks(fork: Callable[[], int] = os.fork) -> None:
    control = socket.socket(fileno=sys.stdin.fileno())
    gc.disable()  # imports leave little to collect
    worker.warm_up(**json.loads(sys.argv[1]))
    gc.freeze()  # or a worker's first collection copies every page
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps the workers
    while channels := socket.recv_fds(control, 1, 1)[1]:
        if fork() == 0:
            try:
                control.detach()  # it is standard input, which the worker replaces
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                os.setsid()
                os.write(channels[0], b".")  # the kernel attaches our process id
                worker.serve(os.fdopen(channels[0], "rb"), os.fdopen(os.dup(channels[0]), "wb"))
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(1)
        os.close(channels[0])


if __name__ == "__main__":
    serve_forks()
