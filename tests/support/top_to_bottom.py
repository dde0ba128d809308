"""Runs notebooks as a learner does: every code cell, in order, in plain IPython.

Reads a list of cell sources a line, and prints the statuses that `check` gave each exercise.
It shares no code with repair or replay.
"""

import json
import os
import sys
from collections import defaultdict
from contextlib import contextmanager
from types import SimpleNamespace

from IPython.core.interactiveshell import InteractiveShell

import autograder
from autograder.interactive import checks

statuses = defaultdict(list)


@contextmanager
def tracked(lesson, exercise_id):
    attempt = SimpleNamespace()
    yield attempt
    statuses[exercise_id].append(attempt.status)


def run(sources):
    for source in sources:
        shell.run_cell(source, silent=True)


replies = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
checks.tracked, checks.next_step = tracked, lambda *_: ""
autograder.finish = lambda *_, **__: None  # it would start the grader
shell = InteractiveShell.instance()
shell.showtraceback = shell.showsyntaxerror = lambda *_, **__: None
for line in sys.stdin:
    run(json.loads(line))
    print(json.dumps(statuses), file=replies)
    statuses.clear()
    shell.reset()
