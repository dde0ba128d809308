"""The kinds of cell in a lesson, and how to tell them apart."""

import re
from typing import Any, Literal

Cell = dict[str, Any]
Notebook = dict[str, Any]
# nbgrader's own kinds of cell, which an instructor may add. A person marks the last two.
Kind = Literal["answer", "test", "manual", "task"]

DEMONSTRATION_TAG = "skip-execution"
COURSE_ID_PREFIX = "course-"  # of every cell that is neither an answer nor a check
CHECK_ID_PREFIX = "check_"
HANDOUT_CALL = "autograder.handout("  # in a cell that a handout has and the master lacks


def grade_id(cell: Cell) -> str | None:
    nbgrader = cell["metadata"].get("nbgrader")
    found = nbgrader.get("grade_id") if isinstance(nbgrader, dict) else None
    return found if isinstance(found, str) else None


def kind_of(cell: Cell) -> Kind | None:
    """Of a master or repaired cell that an instructor added. None for the course's own."""
    kind: Kind | None = cell["metadata"].get("autograder", {}).get("kind")
    return kind


def answer_id(cell: Cell) -> str | None:
    """The course's exercise that a master or repaired cell answers."""
    is_answer = cell["metadata"].get("nbgrader", {}).get("solution") and not kind_of(cell)
    return grade_id(cell) if is_answer else None


def check_id(cell: Cell) -> str | None:
    """The course's exercise that a master or repaired cell checks."""
    is_check = cell["metadata"].get("nbgrader", {}).get("grade") and not kind_of(cell)
    return str(grade_id(cell)).removeprefix(CHECK_ID_PREFIX) if is_check else None


def graded_id(cell: Cell) -> str | None:
    """The exercise whose points a master or repaired cell holds, be it the course's or not."""
    return grade_id(cell) if kind_of(cell) in ("test", "manual", "task") else check_id(cell)


def is_demonstration(cell: Cell) -> bool:
    tags = cell["metadata"].get("tags")
    return isinstance(tags, list) and DEMONSTRATION_TAG in tags


def is_course_cell(cell: Cell) -> bool:
    return str(cell.get("id")).startswith(COURSE_ID_PREFIX)


def defined_name(answer: Cell) -> str:
    return str(answer["metadata"]["autograder"]["defines"])


def definition_pattern(answer: Cell) -> re.Pattern[str]:
    """Matches code that defines what a master's answer cell asks for, even if it will not parse."""
    name = defined_name(answer)
    is_value = re.search(rf"^{name} =", answer["source"], re.MULTILINE)
    pattern = rf"^{name}[ \t]*(:[^=\n]+)?=(?!=)" if is_value else rf"^(def|class)[ \t]+{name}\b"
    return re.compile(pattern, re.MULTILINE)
