"""What a course's nbgrader_config.py adds to stock nbgrader. Courses import this by name."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, IncludeHeaderFooter, NbGraderPreprocessor
from traitlets.config import Config

from autograder.classroom.edited import course_of
from autograder.classroom.preparing.publishing import planned, publish, require_unique_ids
from autograder.classroom.term.migration import RECEIPT_FILE, RESULT_FILE
from autograder.classroom.term.opening import open_classroom
from autograder.course import Lesson
from autograder.errors import BadInput, Unavailable
from autograder.notebooks.cells import check_id, graded_id, kind_of
from autograder.notebooks.repair import repair
from autograder.running.steps import Judge, Test, steps

Resources = dict[str, Any]

# By no name that a notebook could shadow.
_KERNEL = '__import__("importlib").import_module("autograder.interactive.stock_kernel")'
_CELLS, _PUBLISHED = "cells_before_the_run", "is_published"


def configure(config: Config) -> None:
    # Or nbgrader would copy our records, hidden seed and all, into the student's feedback folder.
    config.CourseDirectory.ignore = [*CourseDirectory.ignore.default(), RESULT_FILE, RECEIPT_FILE]
    generate = GenerateAssignment.preprocessors.default()
    config.GenerateAssignment.preprocessors = [Publish, *map(_for_other_assignments, generate)]
    config.Autograde.sanitize_preprocessors = [Repair, *Autograde.sanitize_preprocessors.default()]
    config.Autograde.autograde_preprocessors = _swap(
        Autograde.autograde_preprocessors.default(), Execute, IntoSteps, Execute, OutOfSteps
    )


def _swap(steps: list[type], old: type, *new: type) -> list[type]:
    place = steps.index(old)
    return [*steps[:place], *new, *steps[place + 1 :]]


def _for_other_assignments(step: Any) -> type:
    """`Publish` has already done this step for a lesson."""

    def preprocess(self: Any, nb: NotebookNode, resources: Resources) -> object:
        return (nb, resources) if _PUBLISHED in resources else step.preprocess(self, nb, resources)

    is_ours = step is not IncludeHeaderFooter
    return type(step.__name__, (step,), {"preprocess": preprocess}) if is_ours else step


class Publish(NbGraderPreprocessor):
    """`generate_assignment` deletes a release before it converts, and again if that fails.

    Making its preprocessors comes before both, so all that could fail is done here.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        converter = self.parent.parent
        self._handouts: dict[str, NotebookNode] = {}
        try:
            self._publish(converter)
        except (BadInput, Unavailable) as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from error

    def _publish(self, converter: GenerateAssignment) -> None:
        names = {Path(folder).name for folder in converter.assignments}
        root = Path(converter.coursedir.root).resolve()
        if names.isdisjoint(lesson.name for lesson in course_of(root).lessons):
            return
        with open_classroom(root, to_change=True) as classroom:
            publications = [
                planned(classroom, lesson, converter.config, renew=False)
                for lesson in classroom.course.lessons
                if lesson.name in names
                if converter.force or not classroom.release(lesson).exists()
            ]
            require_unique_ids(classroom, publications)
            for each in publications:
                for note in publish(classroom, each, is_recorded=False, writes_release=False):
                    converter.log.warning("%s", note)
                self._handouts[each.lesson.name] = each.derived.handout

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        if handout := self._handouts.get(resources["nbgrader"]["assignment"]):
            nb, resources[_PUBLISHED] = handout, True
        return nb, resources


class _OnOurLessons(NbGraderPreprocessor):
    """Leaves alone any assignment of the instructor's own in the same course."""

    @cached_property
    def root(self) -> Path:
        return Path(self.parent.parent.coursedir.root).resolve()

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        for lesson in course_of(self.root).lessons:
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
        points = {e: lesson.exercise(e).points for e in lesson.exercise_ids if lesson.has_check(e)}
        begin = f"{_KERNEL}.begin({lesson.name!r}, {str(self.root)!r}, {points})"
        run: list[tuple[str | None, str]] = [(None, begin)]
        for step in steps(notebook.cells):
            if isinstance(step, Judge):
                run.append((None, f"{_KERNEL}.judge({step.exercise_id!r}, {step.asked})"))
            elif isinstance(step, Test):
                name, hidden = step.exercise_id, lesson.hidden_tests.get(step.exercise_id)
                test = name, lesson.exercise(name).points, hidden or step.visible, bool(hidden)
                run.append((None, f"{_KERNEL}.test{test}"))
            else:
                run.append((step.cell["id"], step.source))
        run.append((None, f"{_KERNEL}.end()"))
        for cell in filter(_is_autograded, notebook.cells):
            run.append((cell.id, f"{_KERNEL}.report({graded_id(cell)!r})"))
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
        for cell in filter(_is_autograded, notebook.cells):
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            if not _yields_points(cell):
                words = "This check gave no points."
                error = {"ename": "NoPoints", "evalue": words, "traceback": [words]}
                cell.outputs.insert(0, nbformat.v4.new_output("error", **error))


def _is_autograded(cell: NotebookNode) -> bool:
    return bool(check_id(cell)) or kind_of(cell) == "test"


def _yields_points(cell: NotebookNode) -> bool:
    with suppress(StopIteration, KeyError, ValueError):
        result = next(output for output in cell.outputs if output.output_type == "execute_result")
        return bool(0 <= float(result.data["text/plain"]) <= cell.metadata.nbgrader.points)
    return False
