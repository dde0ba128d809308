import shutil

import pytest
from click.testing import CliRunner

from autograder.building import build, source
from autograder.cli import main
from memorylab.notebooks.lessons import find_lesson
from support.notebooks import save, solved

LESSON = find_lesson("02")


def run(*arguments):
    return CliRunner().invoke(main, ["build", "02", *arguments], catch_exceptions=False)


@pytest.fixture
def reworded(tmp_path, monkeypatch):
    """A copy of lesson 02 whose solution has been edited since it was built."""
    text = source.solution_path(LESSON.name).read_text("utf-8")
    (tmp_path / f"{LESSON.name}.py").write_text(text.replace("Watch it break", "Reworded"), "utf-8")
    monkeypatch.setattr(source, "SOLUTIONS", tmp_path)
    monkeypatch.setattr(build, "LESSONS", tmp_path)
    shutil.copy(LESSON.path, tmp_path)
    return tmp_path / LESSON.path.name


def test_check_finds_drift_and_build_mends_it(reworded):
    assert run("--check").exit_code == 1
    assert "Reworded" not in reworded.read_text("utf-8")
    assert run().exit_code == 0
    assert "Reworded" in reworded.read_text("utf-8")
    assert run("--check").exit_code == 0


def test_an_answered_notebook_is_never_overwritten(reworded):
    work = save(solved(LESSON), reworded).read_bytes()
    result = run()
    assert (result.exit_code, reworded.read_bytes()) == (2, work)
    assert "has been answered or edited" in result.stderr
