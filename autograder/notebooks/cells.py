"""The kinds of cell in a lesson, and how to tell them apart."""

import re
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]

DEMONSTRATION_TAG = "skip-execution"
COURSE_ID_PREFIX = "course-"  # of every cell that is neither an answer nor a check
CHECK_ID_PREFIX = "check_"
HANDOUT_CALL = "autograder.handout()"  # in a cell that a handout has and the master lacks


def grade_id(cell: Cell) -> str | None:
    nbgrader = cell["metadata"].get("nbgrader")
    found = nbgrader.get("grade_id") if isinstance(nbgrader, dict) else None
    return found if isinstance(found, str) else None


def answer_id(cell: Cell) -> str | None:
    """The exercise that a master or repaired cell answers."""
    return grade_id(cell) if cell["metadata"].get("nbgrader", {}).get("solution") else None


def check_id(cell: Cell) -> str | None:
    """The exercise that a master or repaired cell checks."""
    is_check = cell["metadata"].get("nbgrader", {}).get("grade")
    return str(grade_id(cell)).removeprefix(CHECK_ID_PREFIX) if is_check else None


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
