"""Who is running this notebook, which decides how much a check may say."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

DRAWING_STILLS = "AUTOGRADER_DRAWING_STILLS"


@dataclass
class Mode:
    replaying: bool = False  # our grader drives the answers itself, so checks only tell it
    on_check: Callable[[str], None] | None = None  # given the exercise's id
    handout: bool = False  # a class's copy: no verdicts on questions, and no early solutions
    variant: str | None = None  # what picks the questions' numbers; with None, the lesson's own
    points: Mapping[str, float] = field(default_factory=dict)  # where a class has other points
    classroom: Path | None = None  # the class's folder, when the instructor runs a notebook in it

    @property
    def nbgrader(self) -> str | None:
        """Stock nbgrader sets this to "autograde" or "validate"."""
        return os.environ.get("NBGRADER_EXECUTION")

    @property
    def drawing_stills(self) -> bool:
        """A still is drawn from the solved lesson, so it must not say that it shows the reader's code."""
        return DRAWING_STILLS in os.environ

    @property
    def withholds_verdicts(self) -> bool:
        return self.handout and self.nbgrader != "autograde"


mode = Mode()


def handout(points: Mapping[str, float] | None = None) -> None:
    """Mark this notebook as a class's handout.

    points: of each exercise that the instructor has changed. One that was dropped has 0.
    """
    mode.handout, mode.points = True, points or {}
    above = Path.cwd().parents[:2]  # of source/<lesson>/ or release/<lesson>/
    mode.classroom = next((path for path in above if (path / "course.json").is_file()), None)


def own_numbers(student: object, *, salt: str) -> None:
    """Give this notebook's questions the numbers that go with your id, exactly as you type it."""
    mode.variant = f"{salt}:{student}"
