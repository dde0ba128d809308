"""Finds an exercise by its id, importing only what is asked for."""

from functools import cache
from importlib import import_module
from pathlib import Path

from autograder.checking.exercise import Exercise
from autograder.checking.questions import questions
from memorylab.errors import BadInput


@cache
def coding_modules() -> dict[str, str]:
    """Each coding exercise's module, by id. Modules that start with `_` are shared parts."""
    paths = sorted((Path(__file__).parent.parent / "exercises").glob("*/[!_]*.py"))
    return {path.stem: f"autograder.exercises.{path.parent.name}.{path.stem}" for path in paths}


def find_exercise(exercise_id: str) -> Exercise:
    if exercise_id in coding_modules():
        exercise: Exercise = import_module(coding_modules()[exercise_id]).EXERCISE
        return exercise
    if exercise_id in questions():
        return questions()[exercise_id]
    raise BadInput(f"There is no exercise called {exercise_id!r}.")
