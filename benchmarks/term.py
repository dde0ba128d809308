"""`class collect`, `export` and `report` for one Moodle assignment, at two sizes of class.

    python benchmarks/term.py               300 and then 3,000 students
    python benchmarks/term.py 100 1000

Every student has a notebook and a time of their own, and 15% of the answers are wrong. Each command
is timed whole, start-up included. Grading is not timed here, and to save minutes it runs each
combination of answers once.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from autograder.classroom.grading import pool, run
from autograder.classroom.grading.jobs import Done, Job, run_job
from autograder.grading.responses import answers_in
from autograder.notebooks.files import read_notebook
from autograder.running.launchers import fastest_launcher
from support import lms
from support.classes import new_course
from support.notebooks import code_cell, solved

SHARE_WRONG = 0.15


def write_download(folder: Path, size: int) -> None:
    random, rows, files = Random(0), {}, {}
    for number in range(1, size + 1):
        name = f"Student {number} Putri"
        when = datetime(2027, 2, 27) + timedelta(minutes=random.randrange(5 * 24 * 60))
        rows[number] = name, f"s{number}@example.org", f"{when:%A, %d %B %Y, %I:%M %p}"
        notebook = lms.mistaken() if random.random() < SHARE_WRONG else solved(lms.WINDOW)
        notebook["cells"].append(code_cell(f"my_name = {name!r}") | {"id": "mine"})
        files[lms.moodle_name(name, number)] = notebook
    lms.write_csv(folder / "sheet.csv", lms.moodle_rows(rows))
    lms.write_zip(folder / "download.zip", files)


def each_answer_once(jobs: Sequence[Job], conditions: pool.Conditions, _: int) -> Iterator[Done]:
    known: dict[str, Done] = {}
    with fastest_launcher([lms.WINDOW]) as launcher:
        for job in jobs:
            answers = json.dumps(answers_in(read_notebook(job.work / lms.WINDOW.path.name)))
            if answers not in known:
                known[answers] = run_job(job, launcher, conditions.limits, True)
            result = known[answers].result.model_copy(update={"basis": job.basis})
            yield replace(known[answers], job=job, result=result)


def timed(folder: Path, command: str, *arguments: str) -> tuple[float, float]:
    """Processor seconds, and wall seconds."""
    before, started = os.times(), time.perf_counter()
    whole = [sys.executable, "-m", "autograder", "class", command, "course", *arguments]
    subprocess.run(whole, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    used = after.children_user + after.children_system
    return used - before.children_user - before.children_system, time.perf_counter() - started


def measure(size: int) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        root = new_course(folder / "course").root
        lms.run("init", root, "--due=2027-03-01", "--timezone=UTC", "--late-penalty=10")
        write_download(folder, size)
        seconds = {"collect": timed(folder, "collect", "download.zip", "--sheet=sheet.csv")}
        with patch.object(run, "run_jobs", each_answer_once):
            assert lms.run("grade", root).exit_code == 0
        seconds["export"] = timed(folder, "export", "--sheet=sheet.csv")
        return seconds | {"report": timed(folder, "report")}


def main() -> None:
    sizes = [int(size) for size in sys.argv[1:]] or [300, 3000]
    measured = []
    for size in sizes:
        measured.append(measure(size))
        for command, (processor, wall) in measured[-1].items():
            growth = processor / measured[0][command][0]
            print(
                f"{command:8}{size:6} students: {processor:5.1f} s of processor, {wall:5.1f} s of "
                f"wall time; {growth:.1f} times the processor time at {sizes[0]}",
                flush=True,
            )
    print(f"Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
