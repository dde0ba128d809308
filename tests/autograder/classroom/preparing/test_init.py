import json
import shutil
import subprocess
from importlib.metadata import version
from zipfile import ZipFile

import nbformat
import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.preparing.choices import Choices
from autograder.classroom.preparing.wheel import wheel_name
from autograder.notebooks.files import read_notebook
from autograder.notebooks.repair import Repaired, repair
from support.classes import hand_in, new_course
from support.course import COURSE
from support.lms import BUFFER, WINDOW, run
from support.notebooks import solved


def test_a_new_course_has_handouts_and_the_wheel_that_they_name(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")  # as when the environment is not activated
    assert run("init", tmp_path / "c", "--lessons", "3").exit_code == 0
    course = Classroom.open(tmp_path / "c")
    nbformat.validate(nbformat.read(course.release(WINDOW), 4))
    handout = read_notebook(course.release(WINDOW))
    notice, switch = handout["cells"][1:3]
    assert f"Memory Lab {version('memory-lab')}" in notice["source"]
    assert f"pip install {wheel_name(COURSE)}" in notice["source"]
    assert "autograder.handout()" in switch["source"] and switch["metadata"]["editable"] is False
    assert COURSE.recognise(handout, "it") == WINDOW
    assert repair(handout, WINDOW.master) == Repaired(WINDOW.master, [])
    wheel = ZipFile(course.root / "release" / wheel_name(COURSE))
    assert wheel.read("memorylab/_course/lessons/03_window.ipynb") == WINDOW.path.read_bytes()
    assert (course.root / "secret.key").stat().st_mode & 0o077 == 0


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_sees_nothing_about_students(tmp_path):
    course = new_course(tmp_path)
    hand_in(course, "maya", WINDOW, solved(WINDOW))
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    seen = subprocess.check_output(["git", "add", "--dry-run", "."], cwd=tmp_path, text=True)
    assert "source/" in seen
    assert not [name for name in ("maya", "gradebook", "secret") if name in seen]


def test_the_main_lessons_are_assigned_and_nothing_is_late_by_default():
    settings = Choices().applied_to(COURSE, None)
    assert settings.lessons == [lesson.name for lesson in COURSE.lessons[:13]]
    assert (settings.late_penalty, settings.due) == (0, {})


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own
def test_running_it_again_loses_nothing(tmp_path):
    course = new_course(tmp_path)
    secret, work = course.secret, hand_in(course, "maya", WINDOW, solved(WINDOW))
    with course.gradebook() as gradebook:
        gradebook.add_student("maya")
        gradebook.add_submission(WINDOW.name, "maya").notebooks[0].grades[0].manual_score = 0.5
        gradebook.db.commit()
    handout, config = course.release(WINDOW), tmp_path / "nbgrader_config.py"
    edited = handout.read_text(encoding="utf-8").replace("Class handout", "Selamat datang")
    handout.write_text(edited, encoding="utf-8")
    config.write_text(own_config := config.read_text() + "c.Execute.timeout = 99\n")

    run("init", tmp_path, "--weights", "1,2,3", "--due", "2027-03-01T17:00+07:00")
    run("init", tmp_path, "--lessons", "2-3")
    assert handout.read_text(encoding="utf-8") == edited
    assert "Renewed" in run("init", tmp_path, "--install", "pip install ./lab").output

    course = Classroom.open(tmp_path)
    [kept] = tmp_path.glob("replaced/release/03_window/*")
    assert kept.read_text(encoding="utf-8") == edited
    assert "pip install ./lab" in handout.read_text(encoding="utf-8")
    assert (course.secret, config.read_text(), work.exists()) == (secret, own_config, True)
    assert (course.lessons, course.settings.weights["capstone"]) == ([BUFFER, WINDOW], 3)
    with course.gradebook() as gradebook:
        assert gradebook.find_submission(WINDOW.name, "maya").score == 0.5
        assert str(gradebook.find_assignment(WINDOW.name).duedate) == "2027-03-01 10:00:00"


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--lessons=99", "no lesson '99'"),
        ("--lessons=,", "lessons"),
        ("--weights=1,2", "one number for each part"),
        ("--weights=1,-2,3", "greater than or equal to 0"),
        ("--weights=0,0,1", "nothing in lesson 03 counts"),
        ("--due=3=01/03/2027", "not a date like"),
        ("--due=2=2027-03-01", "not assigned"),
        ("--timezone=Mars/Olympus", "timezone"),
        ("--late-penalty=nan", "late_penalty"),
    ],
)
def test_a_bad_choice_gets_one_line_and_makes_nothing(tmp_path, option, cause):
    result = run("init", tmp_path / "c", "--lessons=3", option)
    assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
    assert cause in result.output
    assert not (tmp_path / "c").exists()


def test_the_first_format_opens_and_a_later_one_is_refused(tmp_path):
    first = {"format": 1, "lessons": ["03_window"], "timezone": "Asia/Jakarta"}
    (tmp_path / "course.json").write_text(json.dumps(first))
    assert Classroom.open(tmp_path).lessons == [WINDOW]
    (tmp_path / "course.json").write_text(json.dumps(first | {"format": 99}))
    assert "cannot be used: format" in run("init", tmp_path).output
