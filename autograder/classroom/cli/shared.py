"""What the `class` commands share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.classroom.term.opening import Term
    from autograder.course import Lesson

COURSE = click.argument("folder", metavar="COURSE", type=Path)


@contextmanager
def opened(
    folder: Path, lessons: str | None = None, *, to_change: bool = False
) -> Iterator[tuple[Term, list[Lesson]]]:
    """The term, and the lessons that were asked for by name."""
    from autograder.classroom.preparing.choices import parse_lessons
    from autograder.classroom.term.opening import open_term

    with open_term(folder, to_change=to_change) as term:
        classroom = term.classroom
        yield (
            term,
            classroom.lessons if lessons == "all" else parse_lessons(classroom.course, lessons),
        )


def say(*lines: str, err: bool = False) -> None:
    """What a student chose or wrote may hold terminal codes."""
    for line in lines:
        click.echo("".join(c if c.isprintable() else "?" for c in line.replace("\n", " ")), err=err)


def say_who(heading: str, students: Sequence[str]) -> None:
    if each := list(dict.fromkeys(students)):
        say(f"{heading} ({len(each)}): {', '.join(each)}")


def over(lessons: Sequence[Lesson]) -> str:
    return f"Lessons: {', '.join(lesson.number for lesson in lessons)}."
