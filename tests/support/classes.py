"""Makes a class, hands work in, and runs `class grade` on it."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest
from click.testing import CliRunner

from autograder.cli import main
from support.notebooks import save

needs_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")


def new_course(folder, lessons="3"):
    # Late, because importing nbgrader takes seconds and the sandbox's tests do without it.
    from autograder.classroom.preparing.choices import Choices
    from autograder.classroom.preparing.creating import create_course

    return create_course(folder, Choices(lessons=lessons, install="pip install ./course"))[0]


def hand_in(course, student, lesson, notebook, name=None):
    return save(notebook, course.submitted(student, lesson) / (name or lesson.path.name))


def grade(course, *options):
    """The finished command, with its parsed output as `.students`."""
    arguments = ["class", "grade", str(course.root), "--json", "--jobs=1", *options]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    result.students = json.loads(result.stdout)["students"] if result.stdout else None
    return result


def states(course):
    """Each student's state in the first lesson, without grading anything."""
    from autograder.classroom.term.grades import student_grades
    from autograder.classroom.term.opening import open_term

    with open_term(course.root) as term:
        return {
            each.student: each.lessons[0].state for each in student_grades(term, course.lessons)
        }


def start_grading(course, *options):
    command = [sys.executable, "-m", "autograder", "class", "grade", course.root, *options]
    # A shell's background job ignores Ctrl+C, and would pass that on.
    hear_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=hear_interrupts)


def nbgrader_environment():
    """Stock nbgrader and its kernel come from this Python, and read no user's settings."""
    programs = os.path.dirname(sys.executable)  # noqa: PTH120
    return os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}


def gradebook_rows(course):
    """Everything that grading writes, without the random row ids."""
    query = """
        SELECT student_id, timestamp, flagged, base_cell.name, cells.*
        FROM submitted_assignment JOIN submitted_notebook
          ON submitted_notebook.assignment_id = submitted_assignment.id
        JOIN (
          SELECT notebook_id, cell_id, auto_score, manual_score, needs_manual_grade FROM grade
          UNION ALL SELECT notebook_id, cell_id, auto_comment, manual_comment, NULL FROM comment
        ) AS cells ON cells.notebook_id = submitted_notebook.id
        JOIN base_cell ON base_cell.id = cell_id ORDER BY 1, 4
    """
    with closing(sqlite3.connect(course.gradebook_path)) as db:
        return [row[:4] + row[6:] for row in db.execute(query)]
