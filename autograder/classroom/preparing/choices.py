"""Turns what the instructor typed into settings, on top of those already saved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import ValidationError
from tzlocal import get_localzone_name

from autograder.classroom.settings import Settings, first_problem
from autograder.course import Course, Lesson
from autograder.errors import BadInput


def parse_lessons(course: Course, text: str | None) -> list[Lesson]:
    """`3`, `1-4,7` or `all`, in the course's order. `all` leaves out the extra lessons."""
    every = course.lessons
    chosen: list[Lesson] = []
    for span in re.findall(r"[^,\s]+", text or ""):
        if span == "all":
            chosen += [lesson for lesson in every if not lesson.is_extra]
            continue
        first, _, last = span.partition("-")
        start, end = sorted(every.index(course.lesson(name)) for name in (first, last or first))
        chosen += every[start : end + 1]
    return [lesson for lesson in every if lesson in chosen]


@dataclass(frozen=True)
class Choices:
    """The options of `class init`. Whatever is not given keeps its saved value."""

    lessons: str | None = None
    weights: str | None = None
    due: Sequence[str] = ()
    timezone: str | None = None
    late_penalty: float | None = None
    install: str | None = None
    attempt: str | None = None
    variants: bool | None = None

    def applied_to(self, course: Course, saved: Settings | None) -> Settings:
        values: dict[str, Any] = (
            dict(saved)
            if saved
            else {
                "format": 2,
                "attempt": "best",
                "lessons": _names(parse_lessons(course, "all")),
                "timezone": get_localzone_name() or "UTC",
            }
        )
        given = {
            "lessons": None
            if self.lessons is None
            else _names(parse_lessons(course, self.lessons)),
            "weights": None if self.weights is None else _weights(course, self.weights),
            "timezone": self.timezone,
            "late_penalty": self.late_penalty,
            "install": self.install,
            "attempt": self.attempt,
            "variants": self.variants,
        }
        try:
            settings = Settings.model_validate(
                values | {k: v for k, v in given.items() if v is not None}
            )
        except ValidationError as error:
            raise BadInput(first_problem(error)) from error
        for text in self.due:
            _set_due(course, settings, text)
        _require_weight(course, settings)
        if not (settings.install or course.manifest.distribution):
            raise BadInput(
                f"{course.title} is not a package. Say how students get it with --install."
            )
        return settings


def _names(lessons: list[Lesson]) -> list[str]:
    return [lesson.name for lesson in lessons]


def _weights(course: Course, text: str) -> dict[str, str]:
    numbers = text.split(",")
    if len(numbers) != len(course.scheme.parts):
        raise BadInput(
            f"--weights takes one number for each part ({', '.join(course.scheme.parts)}), such as 40,35,25."
        )
    return dict(zip(course.scheme.parts, numbers, strict=True))


def _require_weight(course: Course, settings: Settings) -> None:
    if all(settings.weights.values()):
        return
    for lesson in map(course.lesson, settings.lessons):
        if not any(settings.weights.get(lesson.exercise(e).part) for e in lesson.exercise_ids):
            raise BadInput(f"With these weights, nothing in lesson {lesson.number} counts.")


def _set_due(course: Course, settings: Settings, text: str) -> None:
    which, _, when = text.rpartition("=")
    names = _names(parse_lessons(course, which)) if which not in ("", "all") else settings.lessons
    for name in names:
        if name not in settings.lessons:
            raise BadInput(f"{name} is not assigned, so it cannot be due. Add it with --lessons.")
        if when == "none":
            settings.due.pop(name, None)
        else:
            settings.due[name] = _moment(when.strip(), settings.timezone)


def _moment(text: str, zone: ZoneInfo) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
        if len(text) <= len("2027-03-01"):
            moment = datetime.combine(date.fromisoformat(text), time(23, 59, 59))
    except ValueError as error:
        raise BadInput(f"{text!r} is not a date like 2027-03-01 or 2027-03-01T17:00.") from error
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
