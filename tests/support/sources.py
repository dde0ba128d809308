"""An instructor who edits source/ with nbgrader's toolbar, and students who answer the handout."""

import re
import subprocess
import sys
from contextlib import contextmanager

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.classroom.folder import Classroom
from autograder.notebooks.files import read_notebook
from support.classes import nbgrader_environment
from support.lms import WINDOW

DOUBLE = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
TESTS = (
    "assert double(2) == 4\n### BEGIN HIDDEN TESTS\n"
    "assert double(4321) == 8642, 'a secret'\n### END HIDDEN TESTS"
)
TASK = "Draw the window.\n\n=== BEGIN MARK SCHEME ===\nOne point an arrow.\n=== END MARK SCHEME ==="
ESSAY = "It forgets the oldest turn."


def graded(cell, grade_id, *flags, points=None):
    names = ("grade", "solution", "locked", "task")
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": grade_id}
    cell.metadata.nbgrader.update({name: name in flags for name in names})
    cell.metadata.nbgrader.update({} if points is None else {"points": points})
    return cell


def named(cells, name):
    return next(
        c for c in cells if name in (c["id"], c["metadata"].get("nbgrader", {}).get("grade_id"))
    )


@contextmanager
def editing(root, lesson=WINDOW):
    path = Classroom.open(root).source(lesson)
    notebook = nbformat.read(path, 4)
    yield notebook.cells
    nbformat.write(notebook, path)


def more_points(cells):
    named(cells, "check_split_turns").metadata.nbgrader.points = 20


def a_test(cells, tests=TESTS):
    cells[-1:-1] = [
        graded(new_code_cell(DOUBLE), "double", "solution"),
        graded(new_code_cell(tests), "check_double", "grade", "locked", points=4),
    ]


def free_text(cells):
    cell = new_markdown_cell("The model answer.")
    cells.insert(-1, graded(cell, "reflect", "grade", "solution", points=5))


def a_task(cells):
    cells.insert(-1, graded(new_markdown_cell(TASK), "draw", "task", "locked", points=2))


def dropped(cells):
    for name in ("twenty_turn_test", "check_twenty_turn_test"):
        cells.remove(named(cells, name))


def prose(cells):
    cells[0].source += "\n\nWelcome to week three."


EVERY_EDIT = (more_points, a_test, free_text, a_task, dropped, prose)


def edit(root, *edits):
    with editing(root) as cells:
        for each in edits:
            each(cells)


def answered(root, lesson=WINDOW, **answers):
    """The handout, with the source's solutions but for these."""
    classroom = Classroom.open(root)
    handout, source = (
        read_notebook(classroom.release(lesson)),
        read_notebook(classroom.source(lesson)),
    )
    for cell in handout["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = named(source["cells"], cell["id"])["source"]
        cell["source"] = answers.get(cell["id"], cell["source"])
    return handout


def nbgrader(root, *arguments):
    command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
    return subprocess.run(
        command, cwd=root, env=nbgrader_environment(), capture_output=True, text=True
    )


def salt_in(handout):
    return re.search(r'salt="(\w+)"', named(handout["cells"], "own_numbers")["source"])[1]


def with_own_numbers(root, typed, lesson=WINDOW, answers_of=None, **answers):
    """Solved by a student who typed this id, or who took the answers of another's."""
    handout = answered(root, lesson, **answers)
    variant = f"{salt_in(handout)}:{answers_of or typed}"
    cell = named(handout["cells"], "own_numbers")
    cell["source"] = cell["source"].replace('""', repr(typed))
    for asked in lesson.questions.values():
        key = lesson.keys[asked.id](**asked.numbers(variant))
        named(handout["cells"], asked.id)["source"] = f"{asked.id} = {key.answer!r}"
    return handout
