"""What students install holds no answers, and their handouts still run on it."""

import json
import os
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest

from autograder.building.stills import execute
from autograder.classroom.preparing.wheel import package_files, wheel_name
from autograder.classroom.preparing.withholding import without_answers
from autograder.notebooks.cells import check_id
from support.course import COURSE
from support.lms import WINDOW, run
from support.notebooks import save, solutions


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The folder that students get, with its wheel unpacked as `site`."""
    root = tmp_path_factory.mktemp("class") / "course"
    run("init", root, "--lessons=3")
    ZipFile(root / "release" / wheel_name(COURSE)).extractall(root / "release" / "site")
    return root / "release"


def test_it_holds_no_solution_key_or_known_answer(release):
    files = [path for path in (release / "site").rglob("*") if path.is_file()]
    assert not [
        p for p in files if p.name in ("lesson.py", "keys.py") or "known_answers" in p.parts
    ]
    text = "".join(p.read_text("utf-8") for p in files if p.suffix in (".py", ".ipynb"))
    shipped = [
        exercise
        for lesson in COURSE.lessons
        for exercise, source in solutions(lesson).items()
        if exercise in lesson.coding_ids and source[-200:] in text
    ]
    assert shipped == ["buffer_memory"]  # a demonstration of lesson 03 shows it


def test_a_piece_ships_if_graded_code_uses_it_and_init_lists_it(tmp_path):
    files, listed = without_answers(package_files(COURSE), COURSE, COURSE.lessons[2:4])
    assert listed == ["split_turns", "truncate_to_budget"]
    assert b"deque(maxlen" not in files["memorylab/worked/window.py"]
    assert "transcript, with_summary" in run("init", tmp_path / "course", "--lessons=5").stdout


@pytest.mark.parametrize("is_answered", [False, True])
def test_a_handout_runs_on_it_and_gives_no_verdict_on_a_question(
    release, is_answered, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(release / "site"))
    handout = nbformat.read(release / WINDOW.name / WINDOW.path.name, as_version=4)
    answers = (
        solutions(WINDOW) | {"q_window_forgets": "q_window_forgets = 1"} if is_answered else {}
    )
    for cell in handout.cells:
        cell.source = answers.get(cell.id, cell.source)
    path = save(handout, tmp_path / WINDOW.path.name)
    said = {
        check_id(cell): cell.outputs[-1].data["text/plain"].partition(" ")[0]
        for cell in execute(handout, tmp_path).cells
        if check_id(cell)
    }
    assert [*said.values()] == (["Passed:"] * 3 + ["Answered."] * 3 if is_answered else ["Not"] * 6)
    if is_answered:
        command = [sys.executable, "-P", "-m", "autograder", "grade", path, "--json"]
        graded = subprocess.run(command, capture_output=True, env=os.environ)
        found = json.loads(graded.stdout)["exercises"]
        right, wrong = found["q_window_length"], found["q_window_forgets"]
        assert right == wrong
        assert right["feedback"].startswith("Answered")
        assert found["window_memory"]["status"] == "passed"
