import shutil

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.course import COURSE_SETTING, current_course
from support.course import COURSE
from support.notebooks import save, solved

LESSON = COURSE.lesson("02")


def run(*arguments):
    return CliRunner().invoke(main, ["build", "02", *arguments], catch_exceptions=False)


@pytest.fixture
def reworded(tmp_path, monkeypatch):
    """A copy of lesson 02 whose solution has been edited since it was built."""
    course = shutil.copytree(COURSE.root, tmp_path / COURSE.root.name)
    shutil.copytree(COURSE.notebooks, tmp_path / COURSE.notebooks.name)
    monkeypatch.setenv(COURSE_SETTING, str(course))
    lesson = current_course().lesson("02")
    text = lesson.source.read_text("utf-8")
    lesson.source.write_text(text.replace("Watch it break", "Reworded"), "utf-8")
    return lesson.path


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
