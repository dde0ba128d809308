"""What a course's nbgrader_config.py adds to stock nbgrader. Courses import this by name."""

from contextlib import suppress
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, Execute, NbGraderPreprocessor
from traitlets.config import Config

from autograder.building.lessons import ClearAnswers
from autograder.classroom.term.migration import RECEIPT_FILE, RESULT_FILE
from autograder.course import Lesson, current_course
from autograder.notebooks.cells import check_id
from autograder.notebooks.repair import repair
from autograder.running.steps import Judge, steps

Resources = dict[str, Any]

# By no name that a notebook could shadow.
_KERNEL = '__import__("importlib").import_module("autograder.interactive.stock_kernel")'
_CELLS = "cells_before_the_run"


def configure(config: Config) -> None:
    # Or nbgrader would copy our records, hidden seed and all, into the student's feedback folder.
    config.CourseDirectory.ignore = [*CourseDirectory.ignore.default(), RESULT_FILE, RECEIPT_FILE]
    generate = GenerateAssignment.preprocessors.default()
    config.GenerateAssignment.preprocessors = _swap(generate, ClearSolutions, ClearAnswers)
    config.Autograde.sanitize_preprocessors = [Repair, *Autograde.sanitize_preprocessors.default()]
    config.Autograde.autograde_preprocessors = _swap(
        Autograde.autograde_preprocessors.default(), Execute, IntoSteps, Execute, OutOfSteps
    )


def _swap(steps: list[type], old: type, *new: type) -> list[type]:
    place = steps.index(old)
    return [*steps[:place], *new, *steps[place + 1 :]]


class _OnOurLessons(NbGraderPreprocessor):
    """Leaves alone any assignment of the instructor's own in the same course."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        for lesson in current_course().lessons:
            if lesson.name == resources["nbgrader"]["notebook"]:
                self.change(nb, lesson, resources)
        return nb, resources

    def change(self, notebook: NotebookNode, lesson: Lesson, resources: Resources) -> None:
        raise NotImplementedError


class Repair(_OnOurLessons):
    def change(self, notebook: NotebookNode, lesson: Lesson, resources: Resources) -> None:
        repaired = repair(notebook, lesson.master)
        for note in repaired.notes:
            self.log.warning("Repair: %s.", note)
        notebook.update(nbformat.from_dict(repaired.notebook))


class IntoSteps(_OnOurLessons):
    """For the run only, one cell a step, and then one for each exercise's points."""

    def change(self, notebook: NotebookNode, lesson: Lesson, resources: Resources) -> None:
        run: list[tuple[str | None, str]] = [(None, f"{_KERNEL}.begin({lesson.name!r})")]
        for step in steps(notebook.cells):
            if isinstance(step, Judge):
                run.append((None, f"{_KERNEL}.judge({step.exercise_id!r}, {step.asked})"))
            else:
                run.append((step.cell["id"], step.source))
        run.append((None, f"{_KERNEL}.end()"))
        for cell in notebook.cells:
            if (exercise_id := check_id(cell)) in lesson.exercise_ids:
                run.append((cell.id, f"{_KERNEL}.report({exercise_id!r})"))
        resources[_CELLS] = notebook.cells
        notebook.cells = [new_code_cell(source, metadata={"of": owner}) for owner, source in run]


class OutOfSteps(_OnOurLessons):
    """Puts the cells back, each with the outputs of its steps."""

    def change(self, notebook: NotebookNode, lesson: Lesson, resources: Resources) -> None:
        run, notebook.cells = notebook.cells, resources.pop(_CELLS)
        cells = {cell.id: cell for cell in notebook.cells}
        for step in run:
            if cell := cells.get(step.metadata.of):
                cell.outputs += step.outputs
                cell.execution_count = step.execution_count
        # nbgrader gives full marks to a check that yields no number, and none to one that warns.
        for cell in (cell for cell in notebook.cells if check_id(cell) in lesson.exercise_ids):
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            if not _yields_points(cell):
                words = "This check gave no points."
                error = {"ename": "NoPoints", "evalue": words, "traceback": [words]}
                cell.outputs.insert(0, nbformat.v4.new_output("error", **error))


def _yields_points(cell: NotebookNode) -> bool:
    with suppress(StopIteration, KeyError, ValueError):
        result = next(output for output in cell.outputs if output.output_type == "execute_result")
        return bool(0 <= float(result.data["text/plain"]) <= cell.metadata.nbgrader.points)
    return False
