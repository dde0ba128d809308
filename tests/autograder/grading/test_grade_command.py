import json

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.notebooks.files import notebook_text
from support.course import COURSE
from support.notebooks import code_cell, save, solved

LESSON = COURSE.lesson("02")
TEXT = notebook_text(solved(LESSON))


def grade(*arguments):
    return CliRunner().invoke(main, ["grade", *map(str, arguments)], catch_exceptions=False)


def test_the_solved_course_scores_100(tmp_path):
    for lesson in COURSE.lessons:
        save(solved(lesson), tmp_path / lesson.path.name)
    result = grade(tmp_path, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["score"], report["passed"]) == (0, 100, True), report
    out_of = {part: found["out_of"] for part, found in report["parts"].items()}
    assert out_of == {"concept": 40, "practical": 35, "capstone": 25}
    if COURSE.manifest.extra.lessons:
        assert report["extra"]["score"] == 100


def test_the_untouched_course_scores_0():
    result = grade(LESSON.path.parent)
    assert result.exit_code == 1
    assert "Score: 0 of 100, not yet a pass" in result.stdout
    assert "Lesson to revisit: 01" in result.stdout


def test_a_file_is_scored_alone_and_a_folder_as_the_course(tmp_path):
    wrong = solved(LESSON, sendable="def sendable(messages): return messages[:]")
    path = save(wrong, tmp_path / "Kursus é" / "my work (1).ipynb")
    (path.parent / "Untitled.ipynb").write_text('{"cells": []}')
    save(solved(LESSON), path.parent / ".ipynb_checkpoints" / path.name)
    save(LESSON.master, path.parent / LESSON.path.name)

    alone = json.loads(grade(path, "--json").stdout)
    assert list(alone["exercises"]) == LESSON.exercise_ids
    sendable = alone["exercises"]["sendable"]
    assert (sendable["status"], sendable["points"], sendable["max_points"]) == ("failed", 0, 1)
    assert "private key `timestamp`" in sendable["feedback"]
    assert (alone["score"], alone["passed"]) == (round(100 * (40 + 35 * 5 / 6) / 75, 2), True)

    course = json.loads(grade(path.parent, "--json").stdout)
    assert course["exercises"]["buffer_memory"]["status"] == "passed"
    assert course["exercises"]["count_tokens"]["status"] == "not_attempted"
    assert 0 < course["score"] < 15
    assert "Untitled.ipynb" in course["notes"][0]


def as_colab_saves_it():
    notebook = json.loads(TEXT) | {"nbformat_minor": 0, "metadata": {"colab": {}}}
    for cell in notebook["cells"]:
        cell["metadata"] = {"id": cell.pop("id")}
    return json.dumps(notebook, indent=2).encode()


def as_vs_code_saves_it_on_windows():
    notebook = json.loads(TEXT)
    notebook["metadata"]["kernelspec"] |= {"name": "venv", "display_name": ".venv (3.12)"}
    for cell in notebook["cells"]:
        cell["source"] = [line.replace("\n", "\r\n") for line in cell["source"]]
        cell["metadata"]["vscode"] = {"languageId": "python"}
    return json.dumps(notebook, indent=1).replace("\n", "\r\n").encode("utf-8-sig")


@pytest.mark.parametrize("saved", [as_colab_saves_it, as_vs_code_saves_it_on_windows])
def test_other_editors_files_score_the_same(saved, tmp_path):
    (tmp_path / "work.ipynb").write_bytes(saved())
    result = grade(tmp_path / "work.ipynb")
    assert (result.exit_code, "Score: 100 of 100" in result.stdout) == (0, True)


BAD_FILES = {
    "No such file": None,
    "is empty": b"\n",
    "not valid JSON": TEXT[:500].encode(),
    "not a notebook": b"\x89PNG\xff\xfe",
    "no list of cells": b"[1, 2]",
    "cells are malformed": b'{"cells": [{"source": 3}]}',
    "not a Memory Lab lesson": json.dumps({"cells": [code_cell("def ask(): pass")]}).encode(),
    "more than 2,000 cells": json.dumps({"cells": [{}] * 2001}).encode(),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_an_unusable_file_gets_one_line(cause, tmp_path):
    path = tmp_path / "work.ipynb"
    if BAD_FILES[cause]:
        path.write_bytes(BAD_FILES[cause])
    result = grade(path, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert cause in line
    assert "work.ipynb" in line


def test_a_folder_that_cannot_be_scored_says_why(tmp_path):
    assert "holds no Memory Lab lesson" in grade(tmp_path).stderr
    save(solved(LESSON), tmp_path / "first.ipynb")
    (tmp_path / "03_window.ipynb").write_text("{")
    assert "03_window.ipynb is not a notebook" in grade(tmp_path).stderr
