"""Finds answers that are the published solution, but for comments and layout."""

import ast
import warnings
from collections.abc import Mapping
from functools import cache

from autograder.building.source import solved_notebook
from autograder.course import Lesson
from autograder.notebooks.cells import answer_id


def published_answers(lesson: Lesson, answers: Mapping[str, str]) -> list[str]:
    """Only coding exercises count: every right answer to a question looks the same."""
    return [
        exercise
        for exercise, source in answers.items()
        if exercise in lesson.coding_ids
        and lesson.has_check(exercise)
        and _shape(source) == _solutions(lesson)[exercise]
    ]


@cache
def given_code(lesson: Lesson) -> dict[str, list[str]]:
    """The stub and the solution of each answer that is code."""
    cells = [*lesson.master["cells"], *solved_notebook(lesson.unedited).cells]
    ids = {found for cell in cells if (found := answer_id(cell)) and cell["cell_type"] == "code"}
    return {e: [c["source"] for c in cells if answer_id(c) == e] for e in ids - {*lesson.questions}}


@cache
def _solutions(lesson: Lesson) -> dict[str | None, str]:
    cells = solved_notebook(lesson.unedited).cells
    return {answer_id(cell): _shape(cell.source) for cell in cells if answer_id(cell)}


def _shape(source: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(source))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return ""
