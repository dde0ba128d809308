"""What users stored with release 1.0.0 opens whole. The fixtures' README says how it was made."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbgrader.api import Gradebook

from autograder.cli import main as autograder
from autograder.notebooks.cells import is_course_cell
from autograder.notebooks.files import read_notebook
from autograder.notebooks.merging import merge
from autograder.notebooks.repair import repair
from memorylab import SYSTEM_PROMPT, ThreeLayerMemory, assistant, text_of, user
from memorylab.cli import main as memorylab
from memorylab.layers.journal import Journal
from support.classes import needs_sandbox
from support.course import COURSE

STORED = Path(__file__).parent / "fixtures" / "format_1"
EXPECTED = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))
COMMENT = "Hampir benar: drop the oldest turn."


def run(program, *arguments):
    return CliRunner().invoke(program, list(map(str, arguments)), catch_exceptions=False)


def scores(report):
    totals = {key: report[key] for key in ("score", "passed", "late_penalty") if key in report}
    return totals | {"points": {name: e["points"] for name, e in report["exercises"].items()}}


def grade(path):
    return scores(json.loads(run(autograder, "grade", path, "--json").stdout))


@pytest.mark.parametrize("name", ["lesson", "handout"])
def test_an_answered_notebook_keeps_its_points(name):
    assert grade(STORED / f"{name}.ipynb") == EXPECTED[name]


@pytest.fixture
def folder(tmp_path):
    shutil.copy(STORED / "lesson.ipynb", tmp_path / "03_window.ipynb")
    shutil.copytree(STORED / "progress", tmp_path / ".memorylab")
    return tmp_path


def test_updating_keeps_the_answers_and_the_added_cells(folder):
    assert run(memorylab, "update", folder).exit_code == 0
    cells = nbformat.read(folder / "03_window.ipynb", as_version=4).cells
    added = {'hint("window_memory")', "Catatan saya: jendela harus membuang giliran tertua ☕"}
    assert added <= {cell.source for cell in cells}
    assert grade(folder / "03_window.ipynb") == EXPECTED["lesson"]


def test_the_old_text_of_a_lesson_is_not_taken_for_the_learners():
    master, old = COURSE.lesson("3").master, read_notebook(STORED / "lesson.ipynb")
    course_text = [cell["source"] for cell in master["cells"] if is_course_cell(cell)]
    merged = merge(old, master)["cells"]
    assert [cell["source"] for cell in merged if is_course_cell(cell)] == course_text
    assert repair(old, master).notes == []


def test_the_course_resumes_after_the_lesson_that_was_finished(folder, monkeypatch):
    opened = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", opened.extend)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.chdir(folder)
    os.utime(folder / ".memorylab" / "03_window.json", (0, 0))  # lesson 02 was worked on last
    run(memorylab, "start", folder)
    assert f"--LabApp.default_url=/lab/tree/{COURSE.lesson('3').path.name}" in opened


def test_progress_keeps_its_verdicts_and_counts_on_from_its_hints(folder):
    code = "from autograder import hint; hint('window_memory')"
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, capture_output=True)
    before, after = (
        json.loads((place / "03_window.json").read_text(encoding="utf-8"))["exercises"]
        for place in (STORED / "progress", folder / ".memorylab")
    )
    before["window_memory"]["hints_seen"] += 1
    assert all(before[name].items() <= after[name].items() for name in before)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The stored course after `class grade`, which regrades what an upgrade has outdated."""
    root = tmp_path_factory.mktemp("course")
    shutil.unpack_archive(STORED / "course.zip", root)
    result = run(autograder, "class", "grade", root, "--json", "--jobs=1")
    assert result.exit_code == 0, result.output
    return root, json.loads(result.stdout)["students"]


@needs_sandbox
def test_a_course_keeps_its_scores_lateness_extension_and_manual_mark(course):
    root, students = course
    assert {name: scores(report) for name, report in students.items()} == EXPECTED["class"]
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        where = "03_window", "03_window", "budi-santoso"
        assert gradebook.find_grade("check_window_memory", *where).manual_score == 2
        assert gradebook.find_comment("window_memory", *where).manual_comment == COMMENT


@needs_sandbox
def test_a_course_exports_the_same_grades_and_its_comment(course, tmp_path):
    root, _ = course
    sheet, output = STORED / "worksheet.csv", tmp_path / "exported.csv"
    run(autograder, "class", "export", root, "--sheet", sheet, "--output", output)
    now, then = (
        [
            (row["Identifier"], row["Grade"])
            for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
        ]
        for path in (output, STORED / "exported.csv")
    )
    assert now == then
    run(autograder, "class", "feedback", root)
    [page] = (root / "feedback" / "budi-santoso").rglob("*.html")
    assert COMMENT in page.read_text(encoding="utf-8")


@needs_sandbox
def test_a_course_that_is_set_up_again_keeps_its_marks(tmp_path):
    shutil.unpack_archive(STORED / "course.zip", tmp_path)
    assert run(autograder, "class", "init", tmp_path).exit_code == 0
    result = run(autograder, "class", "grade", tmp_path, "--json", "--jobs=1")
    students = json.loads(result.stdout)["students"]
    assert {name: scores(report) for name, report in students.items()} == EXPECTED["class"]
    assert COMMENT in students["budi-santoso"]["exercises"]["window_memory"]["feedback"]


def test_a_journal_keeps_every_turn_and_summary_and_takes_more(tmp_path):
    shutil.copytree(STORED / "journal", tmp_path, dirs_exist_ok=True)
    [file] = tmp_path.iterdir()
    memory = ThreeLayerMemory(SYSTEM_PROMPT, lambda summary, turns: "", 1000, "maya", tmp_path)
    new_turn = [user("I moved to Bogor."), assistant("Noted.")]
    memory.add(new_turn)

    *old, new = Journal(file).unread()
    found = [{"number": e.number, "covers": e.covers, "messages": e.messages} for e in old]
    assert found == EXPECTED["journal"]
    assert new.messages == new_turn
    request = memory.context("Which grinder do I have?")
    assert "Comandante C40" in " ".join(map(text_of, request))
