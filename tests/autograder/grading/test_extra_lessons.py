"""Extra lessons are scored beside the course, and never change its score."""

import json
import shutil

import pytest
from click.testing import CliRunner

from autograder.classroom.preparing.choices import Choices
from autograder.cli import main
from autograder.course import COURSE_SETTING, open_course
from autograder.interactive import finishing, tracking
from support.course import COURSE
from support.notebooks import save, solved

MAIN, EXTRA, UNTOUCHED = map(COURSE.lesson, ("02", "03", "04"))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Three of our own lessons, of which the last two are extra."""
    root = tmp_path_factory.mktemp("extra")
    folder = shutil.copytree(COURSE.root, root / COURSE.root.name)
    (folder / "course.toml").write_text(f"""
        id = "memorylab"
        title = "Short"
        distribution = "memory-lab"
        pass_score = 80
        lessons = ["{MAIN.name}"]
        notebooks = '{COURSE.notebooks}'
        packages = ["memorylab"]
        data = ['{COURSE.data[0]}']
        extra = {{ title = "More", lessons = ["{EXTRA.name}", "{UNTOUCHED.name}"] }}
        parts.concept = {{ name = "Questions", weight = 40 }}
        parts.practical = {{ name = "Code", weight = 60 }}
    """)
    return open_course(folder)


@pytest.fixture(autouse=True)
def in_use(course, monkeypatch):
    monkeypatch.setenv(COURSE_SETTING, str(course.root))


def grade(*paths):
    arguments = ["grade", *map(str, paths), "--json", "--no-isolation"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


def test_they_change_nothing_in_the_courses_result(tmp_path):
    first = save(solved(MAIN), tmp_path / MAIN.path.name)
    code, alone = grade(tmp_path)
    assert (code, alone["score"], "extra" in alone) == (0, 100, False)

    save(EXTRA.master, tmp_path / EXTRA.path.name)
    assert grade(tmp_path) == (0, alone)

    second = save(solved(EXTRA), tmp_path / EXTRA.path.name)
    code, both = grade(tmp_path)
    extra = both.pop("extra")
    assert (code, both) == (0, alone)
    assert (extra["title"], extra["passed"]) == ("More", False)
    assert list(extra["exercises"]) == EXTRA.exercise_ids + UNTOUCHED.exercise_ids
    assert grade(first, second)[1]["extra"]["score"] == 100

    second.write_text("{")
    code, damaged = grade(tmp_path)
    assert (code, damaged["score"]) == (0, 100)
    assert EXTRA.path.name in damaged["notes"][0]


def test_their_files_alone_are_scored_over_themselves(tmp_path):
    code, report = grade(save(solved(EXTRA), tmp_path / "mine.ipynb"))
    assert (code, report["score"], "extra" in report) == (0, 100, False)


def test_the_text_and_the_notebook_show_both_scores(tmp_path, monkeypatch):
    save(solved(EXTRA), tmp_path / EXTRA.path.name)
    result = CliRunner().invoke(main, ["grade", str(tmp_path), "--no-isolation"])
    assert (result.exit_code, "Score: 0 of 100" in result.stdout) == (1, True)
    assert "More, scored separately: " in result.stdout

    shown = []
    monkeypatch.setattr(finishing, "display", shown.append)
    monkeypatch.setattr(tracking, "FOLDER", tmp_path)
    finishing.finish(EXTRA.number, course=True)
    titles = ["as saved: 100 of 100", "The whole course: 0 of 100", "More: "]
    assert all(title in card.html for title, card in zip(titles, shown[:-1], strict=True))


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        (None, ["02"]),
        ("all", ["02"]),
        ("3", ["03"]),
        ("all,4", ["02", "04"]),
        ("2-3", ["02", "03"]),
    ],
)
def test_a_class_takes_them_only_by_number(course, typed, numbers):
    settings = Choices(lessons=typed).applied_to(course, None)
    assert [course.lesson(name).number for name in settings.lessons] == numbers
