"""What the grader found in one attempt, and what that rests on."""

import hmac
from typing import Literal

from pydantic import BaseModel

from autograder.checking.exercise import Exercise
from autograder.checking.judging import FIXED_SEED
from autograder.checking.verdict import Status, Verdict, verdict_on
from autograder.course import Lesson
from autograder.grading.job import GradedLesson


class Basis(BaseModel):
    """When any of this changes, the attempt is graded again."""

    checks: str
    seeds: tuple[int, ...]


class Result(BaseModel):
    """Marks and comments given by hand are no part of it."""

    format: Literal[2] = 2
    basis: Basis
    isolated: bool
    verdicts: list[Verdict]
    repairs: list[str]
    answers: dict[str, str]  # each exercise's cell, as it was graded
    unreadable: str = ""  # why the file could not be graded at all


def with_todays_points(verdict: Verdict, exercise: Exercise) -> Verdict:
    """A stored verdict, as a new run would give it after the instructor changed the points."""
    if verdict.max_points == exercise.points:
        return verdict
    scaled = verdict.out_of(exercise.points)
    if verdict.points and len(verdict.rules) == len(exercise.rules) > 0:  # without rounding twice
        held = [r for r, result in zip(exercise.rules, verdict.rules, strict=True) if result.held]
        scaled.points = exercise.points_for(held)
    return scaled


def not_run(lesson: Lesson, status: Status, reason: str) -> GradedLesson:
    """The untouched lesson, with the same verdict on every exercise."""
    verdicts = [verdict_on(lesson.exercise(e), status, reason) for e in lesson.exercise_ids]
    return GradedLesson(lesson, verdicts, [], lesson.master)


def seeds_for(secret: str, student: str, lesson: Lesson) -> tuple[int, int]:
    """The seed that learners see, and a hidden one.

    Feedback names the hidden seed, so each lesson has its own, and none reveals the secret.
    """
    digest = hmac.digest(secret.encode(), f"{lesson.name}/{student}".encode(), "sha256")
    return FIXED_SEED, FIXED_SEED + 1 + int.from_bytes(digest[:4]) // 2
