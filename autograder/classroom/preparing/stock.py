"""What a course's nbgrader_config.py adds to stock nbgrader. Courses import this by name."""

from contextlib import suppress
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, Execute, NbGraderPreprocessor
from traitlets.config import Config

from autograder.building.lessons import ClearAnswers
from autograder.classroom.grading.submissions import RESULT_FILE
from autograder.classroom.lateness import RECEIPT_FILE
from memorylab.notebooks.cells import check_id
from memorylab.notebooks.lessons import Lesson, all_lessons
from memorylab.notebooks.repair import repair

Resources = dict[str, Any]


def configure(config: Config) -> None:
    # Or nbgrader would copy our records, hidden seed and all, into the student's feedback folder.
    config.CourseDirectory.ignore = [*CourseDirectory.ignore.default(), RESULT_FILE, RECEIPT_FILE]
    generate = GenerateAssignment.preprocessors.default()
    config.GenerateAssignment.preprocessors = _swap(generate, ClearSolutions, ClearAnswers)
    config.Autograde.sanitize_preprocessors = [Repair, *Autograde.sanitize_preprocessors.default()]
    config.Autograde.autograde_preprocessors = _swap(
        Autograde.autograde_preprocessors.default(), Execute, CallOurCheck, Execute, RequirePoints
    )


def _swap(steps: list[type], old: type, *new: type) -> list[type]:
    place = steps.index(old)
    return [*steps[:place], *new, *steps[place + 1 :]]


class _OnOurLessons(NbGraderPreprocessor):
    """Leaves alone any assignment of the instructor's own in the same course."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        for lesson in all_lessons():
            if lesson.name == resources["nbgrader"]["notebook"]:
                self.change(nb, lesson)
        return nb, resources

    def change(self, notebook: NotebookNode, lesson: Lesson) -> None:
        raise NotImplementedError


class Repair(_OnOurLessons):
    def change(self, notebook: NotebookNode, lesson: Lesson) -> None:
        repaired = repair(notebook, lesson.master)
        for note in repaired.notes:
            self.log.warning("Repair: %s.", note)
        notebook.update(nbformat.from_dict(repaired.notebook))


class CallOurCheck(_OnOurLessons):
    """For the run only, call `check` by a route that a student's own names cannot shadow."""

    def change(self, notebook: NotebookNode, lesson: Lesson) -> None:
        for cell in notebook.cells:
            if exercise_id := check_id(cell):
                cell.source = (
                    '__import__("autograder").notebook.mode.mode.replaying = False\n'
                    f'__import__("autograder").check("{exercise_id}")'
                )


class RequirePoints(_OnOurLessons):
    """nbgrader gives full marks to a check that yields no number, and none to one that warns."""

    def change(self, notebook: NotebookNode, lesson: Lesson) -> None:
        sources = {cell["id"]: cell["source"] for cell in lesson.master["cells"]}
        for cell in filter(check_id, notebook.cells):
            cell.source = sources[cell.id]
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
