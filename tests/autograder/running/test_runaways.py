"""An answer that crashes, loops or kills its process costs that exercise alone."""

import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from autograder.grading.job import grade_notebook
from autograder.running.child import Limits
from autograder.running.launchers import Launcher
from support.course import COURSE
from support.notebooks import code_cell, position, solved
from support.waiting import all_gone, eventually

LESSON = COURSE.lesson("03")
LIMITS = Limits(cpu_seconds=1.5, memory_mb=400)


def body(code):
    return f"import os, sys\ndef split_turns(messages):\n    {code}"


RUNAWAYS = {
    "syntax error": ("def split_turns(messages:\n    pass", "error", "SyntaxError"),
    "crash": (body("return 1 / 0"), "error", "ZeroDivisionError: division by zero, on line 3"),
    "recursion": (body("return split_turns(messages)"), "error", "RecursionError"),
    "input": (body("return input()"), "error", "EOFError"),
    "sys.exit": (body("sys.exit(0)"), "error", "SystemExit"),
    "os._exit": (body("os._exit(0)"), "error", "ended the Python process"),
    "loop": (body("while True: pass"), "timeout", "still running"),
    "loop in the cell": (
        "while True: print('again')",
        "timeout",
        "Your answer cell did not run to its end. The code was still",
    ),
    "memory": (body("hoard = b'x' * 600_000_000\n    while True: pass"), "error", "400 MB"),
    "unprintable error": (body("raise ValueError('\\ud800\\0')"), "error", "ValueError"),
    "a generator": (body("yield messages"), "failed", "not a list"),
    "an unknown name": (body("return slised"), "error", "Is it spelt right"),
}


def lost(notebook, launcher, limits=LIMITS):
    graded = grade_notebook(notebook, LESSON, launcher, limits=limits)
    return [verdict for verdict in graded.verdicts if verdict.status != "passed"], graded.repairs


@pytest.mark.parametrize("runaway", RUNAWAYS)
def test_it_costs_that_exercise_alone(runaway, launcher_for):
    source, status, cause = RUNAWAYS[runaway]
    [verdict], _ = lost(solved(LESSON, split_turns=source), launcher_for(LESSON))
    assert (verdict.id, verdict.status, verdict.points) == ("split_turns", status, 0)
    assert cause in verdict.feedback
    assert verdict.model_dump_json()


def test_an_added_cell_that_hangs_costs_nothing_and_leaves_nothing(launcher_for, tmp_path):
    notebook, pid_file = solved(LESSON), tmp_path / "pid"
    source = (
        "import pathlib, subprocess, sys\n"
        "idler = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
        f"pathlib.Path({str(pid_file)!r}).write_text(str(idler.pid))\n"
        "while True: pass"
    )
    notebook["cells"].insert(position(notebook, "window_memory"), code_cell(source))
    verdicts, [note] = lost(notebook, launcher_for(LESSON))
    assert verdicts == []
    assert note.startswith("left out the statement `while True")
    pid = int(pid_file.read_text())
    with suppress(psutil.NoSuchProcess):
        idler = psutil.Process(pid)
        eventually(lambda: all_gone([idler]))


def test_a_new_interpreter_gives_the_same_verdicts(launcher_for):
    notebook = solved(
        LESSON, split_turns=body("os._exit(0)"), q_window_length="q_window_length = 8"
    )
    spawned = lost(notebook, Launcher(), Limits())
    assert [verdict.id for verdict in spawned[0]] == ["split_turns", "q_window_length"]
    assert spawned == lost(notebook, launcher_for(LESSON), Limits())


@pytest.mark.parametrize(
    "cell",
    ["time.sleep(0.02)", "end = time.process_time() + 0.02\nwhile time.process_time() < end: 0"],
)
def test_short_cells_add_up_to_the_notebooks_limit(cell, launcher_for):
    notebook = solved(LESSON)
    notebook["cells"][2:2] = [code_cell(f"import time\n{cell}") for _ in range(900)]
    verdicts, _ = lost(notebook, launcher_for(LESSON), Limits(notebook_seconds=0.5))
    assert [verdict.status for verdict in verdicts] == ["timeout"] * len(LESSON.exercise_ids)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
def test_a_suspended_grader_costs_nobody():
    # The worker suspends its grader, for longer than any limit, before it replies.
    worker = (
        "import os, signal, time; input(); os.kill(os.getppid(), signal.SIGSTOP); time.sleep(2);"
        "print(1, flush=True); os.kill(os.getppid(), signal.SIGCONT); input()"
    )
    grader = f"""
import subprocess, sys
from autograder.running.child import Child, Limits
worker = subprocess.Popen([sys.executable, "-c", {worker!r}], stdin=-1, stdout=-1)
child = Child(worker.pid, worker.stdin, worker.stdout)
child.ask(Limits(), "anything")
print(child.seconds_used)
child.kill()
"""
    assert float(subprocess.check_output([sys.executable, "-c", grader])) < 1.9
