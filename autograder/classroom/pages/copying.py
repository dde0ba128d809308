"""Finds answers that are the published solution, but for comments and layout."""

import ast
import warnings
from functools import cache

from autograder.building.source import solved_notebook
from autograder.course import Lesson
from autograder.grading.job import GradedLesson
from autograder.notebooks.cells import answer_id


def published_answers(graded: GradedLesson) -> list[str]:
    """Only coding exercises count: every right answer to a question looks the same."""
    coding = {verdict.id for verdict in graded.verdicts if verdict.part != "concept"}
    return [
        exercise_id
        for cell in graded.notebook["cells"]
        if (exercise_id := answer_id(cell))
        and exercise_id in coding
        and _shape(cell["source"]) == _solutions(graded.lesson)[exercise_id]
    ]


@cache
def _solutions(lesson: Lesson) -> dict[str | None, str]:
    cells = solved_notebook(lesson).cells
    return {answer_id(cell): _shape(cell.source) for cell in cells if answer_id(cell)}


def _shape(source: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(source))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return ""
