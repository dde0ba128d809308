"""Times what a learner waits for: commands, checks and widgets.

    python benchmarks/responsiveness.py [commands] [lessons] [long]

Each time is followed by its ratio to its target.
"""

import json
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import ipywidgets
import nbformat

import memorylab
from autograder.building.source import solved_notebook
from autograder.building.stills import execute
from autograder.notebooks.cells import check_id
from memorylab import widgets
from memorylab.trace import TrimmedMemory
from memorylab.widgets.controls import Live
from support.course import COURSE


def report(what: str, seconds: float, target: float) -> None:
    print(
        f"{what:<58}{seconds * 1000:>9,.0f} ms {seconds / target:>6.2f} of {target:g} s", flush=True
    )


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def commands() -> None:
    def run(program: str, *arguments: object) -> float:
        command = [Path(sysconfig.get_path("scripts"), program), *map(str, arguments)]
        once = partial(subprocess.run, command, check=True, capture_output=True)
        return median(timed(once) for _ in range(3))

    report("memorylab --help", run("memorylab", "--help"), 0.3)
    report("autograder --help", run("autograder", "--help"), 0.3)
    report("autograder class --help", run("autograder", "class", "--help"), 0.3)
    report("memorylab doctor", run("memorylab", "doctor"), 2)
    with tempfile.TemporaryDirectory() as folder:
        for lesson in COURSE.lessons:
            if not lesson.is_extra:
                nbformat.write(solved_notebook(lesson), Path(folder, lesson.path.name))
        report("memorylab update", run("memorylab", "update", folder), 1)
        report(
            "autograder grade, lesson 03",
            run("autograder", "grade", f"{folder}/03_window.ipynb"),
            3,
        )
        report("autograder grade, the whole course", run("autograder", "grade", folder), 15)


def other_values(control: ipywidgets.Widget) -> list[object]:
    if isinstance(control, ipywidgets.IntSlider | ipywidgets.FloatSlider):
        steps = round((control.max - control.min) / control.step)
        return [control.min + control.step * (steps * n // 4) for n in range(5)]
    if isinstance(control, ipywidgets.Dropdown):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    if isinstance(control, ipywidgets.Textarea):
        return [f"{control.value} and more", control.value * 5]
    return [not control.value] if isinstance(control, ipywidgets.Checkbox) else []


def redraws(widget: Live) -> Iterator[float]:
    for control in widget.children[0].children:
        for value in other_values(control):
            if value != control.value:
                yield timed(partial(setattr, control, "value", value))


def slowest_redraws(results: dict[int, object]) -> None:
    """Runs inside a lesson's kernel, on the widgets that its cells returned."""
    live = [found for found in results.values() if isinstance(found, Live)]
    print(json.dumps([(w._draw.__module__, max(redraws(w), default=0)) for w in live]))


def lessons() -> None:
    """Each solved lesson, from the top, in a new kernel: so first calls pay for their imports."""
    probe = f"import runpy; runpy.run_path({__file__!r})['slowest_redraws'](Out)"
    for name in COURSE.manifest.lessons:
        notebook = solved_notebook(COURSE.lesson(name))
        notebook.cells[-1] = nbformat.v4.new_code_cell(probe)
        with tempfile.TemporaryDirectory() as folder:
            cells = [c for c in execute(notebook, Path(folder)).cells if c.cell_type == "code"]
        report(f"{name}: first cell", seconds_of(cells[0]), 2)
        slowest = max(filter(check_id, cells), key=seconds_of)
        report(f"{name}: slowest check, {check_id(slowest)}", seconds_of(slowest), 1)
        for module, seconds in json.loads(cells[-1].outputs[-1].text):
            report(f"{name}: slowest redraw, {module.rpartition('.')[2]}", seconds, 0.1)


def seconds_of(cell: nbformat.NotebookNode) -> float:
    marks = cell.metadata.execution
    start, end = (datetime.fromisoformat(marks[f"iopub.status.{s}"]) for s in ("busy", "idle"))
    return (end - start).total_seconds()


def long() -> None:
    chat, slider = memorylab.conversation(200), widgets.slider
    budget = slider("budget", 2000, 500, 10_000, 100)
    for name, widget in {
        "cost curves": widgets.cost_curves(memorylab.BufferMemory, chat),
        "X-ray of a buffer": widgets.x_ray(memorylab.BufferMemory, chat, limit=4000),
        "X-ray of a window": widgets.x_ray(
            memorylab.WindowMemory, chat, limit=4000, max_turns=slider("", 4, 0, 200)
        ),
        "X-ray of truncation": widgets.x_ray(
            memorylab.truncate_to_budget, chat, using=TrimmedMemory, budget=budget, limit=budget
        ),
        "prompt cache": widgets.cache_view(
            memorylab.BatchedMemory, chat, max_tokens=2000, trim_to=slider("", 2000, 500, 2000, 100)
        ),
        "token inspector": widgets.token_inspector(
            # `other_values` then types five times as much.
            english=" ".join(map(memorylab.text_of, memorylab.conversation(40).messages))
        ),
    }.items():
        report(f"200 turns: slowest redraw, {name}", max(redraws(widget)), 0.1)


if __name__ == "__main__":
    for part in (commands, lessons, long):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
