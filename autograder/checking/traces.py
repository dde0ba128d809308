"""Holds what a driver saw to the shape that it declares, so that rules can rely on it."""

from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from autograder.checking.driving import Outcome, brief
from autograder.checking.exercise import Exercise, Given
from autograder.checking.result_limits import OverLimit, check_result
from autograder.language import _


def declared_shape(exercise: Exercise) -> Any:
    """The return annotation of its driver."""
    return get_type_hints(exercise.drive, include_extras=True).get("return", Any)


def of_declared_shape(exercise: Exercise, given: Given, outcome: Outcome) -> Outcome:
    """The outcome, or a wrong result in its place. It comes from the learner's process."""
    if outcome.kind != "returned":
        return outcome
    try:
        check_result(outcome.seen, given)
        _validator(exercise).validate_python(outcome.seen, strict=True)
    except OverLimit as error:
        return Outcome(kind="wrong_result", detail=str(error), printed=outcome.printed)
    except ValidationError as error:
        value = brief(error.errors()[0]["input"])
        detail = _(t"The result is not of the shape asked for: {value}.")
        return Outcome(kind="wrong_result", detail=detail, printed=outcome.printed)
    return outcome


@cache
def _validator(exercise: Exercise) -> TypeAdapter[Any]:
    return TypeAdapter(declared_shape(exercise))
