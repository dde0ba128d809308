"""Stock nbgrader's own commands, on a course of ours with no roster."""

import subprocess
import sys
from copy import deepcopy

import pytest

from autograder.grading.job import grade_notebook
from autograder.notebooks.cells import answer_id, check_id
from autograder.notebooks.files import read_notebook
from support.classes import hand_in, nbgrader_environment, new_course
from support.lms import WINDOW, mistaken
from support.notebooks import code_cell, position, save, solutions


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=course.root, env=nbgrader_environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def damaged(notebook):
    """Copied, split, deleted, tagged, stripped of metadata, and with a `check` of its own."""
    notebook = deepcopy(notebook)
    cells = notebook["cells"]

    def place(cell_id):
        return position(notebook, cell_id)

    cells.insert(place("split_turns"), deepcopy(cells[place("split_turns")]))
    window = cells[place("window_memory")]
    window["source"], method, rest = window["source"].partition("    def context")
    cells.insert(place("window_memory") + 1, window | {"source": method + rest, "id": "half"})
    del cells[place("check_twenty_turn_test")]
    cells[place("check_q_window_length")]["metadata"]["tags"] = ["skip-execution"]
    cells[place("q_window_forgets")].update(metadata={}, id="lost")
    own = "def check(name): pass"
    cells.insert(place("q_window_length"), code_cell(own) | {"id": "own"})
    silence = "get_ipython().ast_node_interactivity = 'none'"
    cells.insert(place(WINDOW.exercise_ids[-1]), code_cell(silence) | {"id": "silence"})
    answer = cells[place("twenty_turn_test")]
    answer["source"] = (
        f"%pip install \\\n  absent\nimport absent\n{answer['source']}\n"
        "if True:\n    check('twenty_turn_test')\ndef test_twenty_turns(make_memory): pass"
    )
    cells.append(code_cell("exit()") | {"id": "exit"})
    notebook["metadata"]["kernelspec"] |= {"name": "conda-base"}
    return notebook


@pytest.fixture(scope="module")
def work():
    blank = {name: f"{name} = ..." for name in ("q_window_length", WINDOW.exercise_ids[-1])}
    return mistaken("minus zero", **blank)


@pytest.fixture(scope="module")
def course(tmp_path_factory, work):
    course = new_course(tmp_path_factory.mktemp("Kelas é"))
    answers = {answer_id(cell): cell["source"] for cell in work["cells"] if answer_id(cell)}
    handout = read_notebook(course.release(WINDOW))
    for cell in handout["cells"]:
        cell["source"] = answers.get(answer_id(cell), cell["source"])
    hand_in(course, "maya", WINDOW, damaged(handout))
    nbgrader(course, "autograde", WINDOW.name)
    return course


def test_autograde_gives_our_points_whatever_was_done_to_the_cells(course, work, launcher_for):
    verdicts = grade_notebook(work, WINDOW, launcher_for(WINDOW)).verdicts
    assert any(0 < verdict.points < verdict.max_points for verdict in verdicts)
    with course.gradebook() as gradebook:
        grades = gradebook.find_submission_notebook(WINDOW.name, WINDOW.name, "maya").grades
        points = {grade.name: grade.auto_score for grade in grades}
    assert points == {f"check_{verdict.id}": verdict.points for verdict in verdicts}
    graded = read_notebook(course.autograded("maya", WINDOW) / WINDOW.path.name)
    checks = [cell["source"] for cell in graded["cells"] if check_id(cell)]
    assert checks == [f'check("{exercise}")' for exercise in WINDOW.exercise_ids]


def test_generate_feedback_names_the_mistake(course):
    nbgrader(course, "generate_feedback", WINDOW.name)
    page = course.root / "feedback" / "maya" / WINDOW.name / f"{WINDOW.name}.html"
    assert "turns[-0:]" in page.read_text(encoding="utf-8")


def test_validate_fails_a_wrong_exercise_and_says_nothing_of_a_question(course, tmp_path):
    answers = solutions(WINDOW) | {"split_turns": "split_turns = list"}
    answers["q_window_length"] = "q_window_length = 8"
    handout = read_notebook(course.release(WINDOW))
    for cell in handout["cells"]:
        cell["source"] = answers.get(answer_id(cell), cell["source"])
    output = nbgrader(course, "validate", save(handout, tmp_path / "mine.ipynb"))
    assert "VALIDATION FAILED ON 1 CELL(S)" in output and 'check("split_turns")' in output
