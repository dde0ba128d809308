"""The processor time that no grader could avoid: that inside the answers and their servers.

The notebooks run in this process, with no sandbox and no second process. A sample counts as the
answers' when code from a cell is running, or a library that such code called.
"""

import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Sequence
from contextlib import chdir, suppress
from functools import partial

import psutil
from IPython.core.getipython import get_ipython

from autograder.checking.driving import drive_cases
from autograder.checking.judging import FIXED_SEED, examine
from autograder.course import Lesson
from autograder.notebooks.cells import Notebook
from autograder.running import worker
from autograder.running.launchers import warm_up_for
from autograder.running.steps import Run, steps

SAMPLE_SECONDS = 0.002


def floor_seconds(notebooks: Sequence[tuple[Lesson, Notebook]]) -> float:
    """Call it in a process of its own, since the notebooks may change anything."""
    lessons = list(dict.fromkeys(lesson for lesson, _notebook in notebooks))
    worker.warm_up(**warm_up_for(lessons))
    for name in {n for each in lessons for e in each.coding_ids for n in each.exercise(e).needs}:
        with lessons[0].course.hooks.open_server(name):
            pass  # starting a server is the grader's cost
    inside, last, servers_before = 0.0, time.process_time(), servers_seconds()

    def sample(*_arguments: object) -> None:
        nonlocal inside, last
        stacks = map(traceback.walk_stack, [sys._getframe(1), *sys._current_frames().values()])
        files = (frame.f_code.co_filename for stack in stacks for frame, _line in stack)
        now = time.process_time()
        if any(file.startswith("<ipython-input") for file in files):
            inside += now - last
        last = time.process_time()

    signal.signal(signal.SIGVTALRM, sample)
    signal.setitimer(signal.ITIMER_VIRTUAL, SAMPLE_SECONDS, SAMPLE_SECONDS)
    for seed, (lesson, notebook) in enumerate(notebooks, 1):
        replay(lesson, notebook, seed)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return inside + servers_seconds() - servers_before


def replay(lesson: Lesson, notebook: Notebook, hidden_seed: int) -> None:
    shell, hooks = get_ipython(), lesson.course.hooks
    assert shell
    # In memory, as in the sandbox.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder, chdir(folder):
        worker.begin(str(lesson.course.root), [], lesson.name, "en", folder, lesson.files, None)
        for step in steps(notebook["cells"]):
            if isinstance(step, Run):
                worker.run_cell(step.source, step.is_python)
            elif step.exercise_id in lesson.coding_ids:
                exercise = lesson.exercise(step.exercise_id)
                drive = partial(drive_cases, exercise.drive, shell.user_ns, exercise.name)
                with hooks.stand_ins():
                    examine(exercise, drive, [FIXED_SEED, hidden_seed], hooks)


def servers_seconds() -> float:
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])  # with its sessions that have ended
    return total
