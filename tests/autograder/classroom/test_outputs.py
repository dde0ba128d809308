"""What comes out of a graded class: exports, feedback and the report."""

import html
import json
import re
import shutil
from zipfile import ZipFile

import nbformat
import pytest

from autograder.classroom.folder import Classroom
from support.classes import grade, hand_in
from support.lms import (
    BUFFER,
    WINDOW,
    canvas_rows,
    mistaken,
    moodle_name,
    moodle_rows,
    read_csv,
    run,
    write_csv,
    write_zip,
    zipped,
)
from support.notebooks import solutions, solved

HOSTILE = "=cmd|<script>alert(1)</script>"
CANVAS = {1: "Núñez, José", 2: HOSTILE, 3: "Absent, Ana", 4: "Excused, Eko", 5: "Zip, Zara"}
HOSTILE_ID = "cmd-script-alert-1-script"


@pytest.fixture(scope="module")
def graded_once(untouched_course, tmp_path_factory, in_process):
    folder = tmp_path_factory.mktemp("graded")
    course = Classroom.open(shutil.copytree(untouched_course.root, folder / "course"))
    files = {
        "nunezjose_1_11_a.ipynb": solved(WINDOW),
        "cmd_2_12_a.ipynb": mistaken(q_window_length=f"q_window_length = {HOSTILE!r}"),
        "excusedeko_4_14_a.ipynb": WINDOW.master,
        "zipzara_LATE_5_15_a.zip": zipped({"a.ipynb": mistaken()}),
    }
    sheet = write_csv(folder / "sheet.csv", canvas_rows(CANVAS))
    run("collect", course.root, write_zip(folder / "submissions.zip", files), "--sheet", sheet)
    with in_process():
        students = grade(course, "--lessons=3").students
    return course, {student: data["score"] for student, data in students.items()}


@pytest.fixture
def course(graded_once, tmp_path):
    return Classroom.open(shutil.copytree(graded_once[0].root, tmp_path / "course"))


@pytest.fixture
def scores(graded_once):
    assert 0 < graded_once[1][HOSTILE_ID] < graded_once[1]["zara-zip"] < 100
    return graded_once[1]


def test_a_canvas_sheet_comes_back_as_it_was_but_for_the_grades(course, scores, tmp_path):
    rows = canvas_rows(CANVAS, "20,00")
    rows[6][6] = "EX"
    sheet = write_csv(tmp_path / "sheet.csv", rows, ";", "utf-8-sig")
    assert "need --sheet" in run("export", course.root, "--column", "window").output
    assert "Choose the assignment" in run("export", course.root, "--sheet", sheet).output
    result = run("export", course.root, "--sheet", sheet, "--column", "window")
    assert (result.exit_code, "Nothing collected from (1): ana-absent" in result.output) == (
        0,
        True,
    )

    rows[3][6], rows[4][0] = "20,00", f"'{HOSTILE}"
    for row, student in ((4, HOSTILE_ID), (7, "zara-zip")):
        rows[row][6] = f"{scores[student] / 5:.2f}".replace(".", ",")
    exported = course.root / "exports" / "canvas-03.csv"
    assert read_csv(exported, ";") == rows
    assert exported.read_bytes().startswith(b"\xef\xbb\xbfStudent;")
    run("export", course.root, "--sheet", sheet, "--column", "902", "--zero-missing")
    assert read_csv(exported, ";")[5][6] == "0,00"


def test_marks_and_penalties_reach_the_plain_export(course, scores):
    run("init", course.root, "--late-penalty", "50")
    with course.gradebook() as gradebook:
        for exercise, points in (("window_memory", 99), ("q_window_length", 1)):
            mark = gradebook.find_grade(f"check_{exercise}", WINDOW.name, WINDOW.name, HOSTILE_ID)
            mark.manual_score = min(points, mark.max_score)
        gradebook.db.commit()
    run("export", course.root, "--lessons", "3")
    header, *rows = read_csv(course.root / "exports" / "scores-03.csv")
    table = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    assert [table[HOSTILE_ID][key] for key in ("name", "score")] == [f"'{HOSTILE}", "100"]
    assert float(table["zara-zip"]["score"]) == pytest.approx(scores["zara-zip"] / 2, abs=0.011)
    assert [table["ana-absent"][key] for key in ("score", "status")] == ["0", "missing"]


def test_ungraded_work_is_left_blank(course, tmp_path):
    hand_in(course, "jose-nunez", WINDOW, mistaken())
    sheet = write_csv(tmp_path / "sheet.csv", canvas_rows(CANVAS))
    for command in (["export", "--sheet", sheet, "--column=902", "--zero-missing"], ["feedback"]):
        result = run(*command, course.root)
        assert (result.exit_code, "(1): jose-nunez" in result.output) == (1, True)
    assert read_csv(course.root / "exports" / "canvas-03.csv")[3][6] == ""
    assert not (course.root / "feedback" / "jose-nunez").exists()


def test_a_second_lesson_makes_canvas_ask_but_not_moodle(course, tmp_path, in_process):
    rows = moodle_rows({71: ("José Núñez", "j@example.org", "-"), 72: ("Ana Absent", "", "-")})
    rows[1][-1] = "- See me."  # the instructor's comment, which is no formula
    worksheet = write_csv(tmp_path / "worksheet.csv", rows)
    download = write_zip(tmp_path / "m.zip", {moodle_name("José Núñez", 71): solved(BUFFER)})
    run("collect", course.root, download, "--sheet", worksheet)
    with in_process():
        grade(course)
    with course.gradebook() as gradebook:
        cell = f"check_{BUFFER.exercise_ids[0]}"
        gradebook.find_grade(cell, BUFFER.name, BUFFER.name, "jose-nunez").extra_credit = 1
        gradebook.db.commit()

    run("export", course.root, "--sheet", worksheet)
    rows[1][4] = "50.00"  # Moodle would skip anything higher
    assert read_csv(course.root / "exports" / "moodle-02.csv") == rows
    run("feedback", course.root, "--lessons", "2")
    packed = ZipFile(course.root / "exports" / "feedback-02.zip").namelist()
    assert packed == ["José Núñez_71_assignsubmission_file_feedback.html"]
    gradebook_file = write_csv(tmp_path / "sheet.csv", canvas_rows(CANVAS))
    refused = run("export", course.root, "--sheet", gradebook_file, "--column=902")
    assert (refused.exit_code, "with --lessons" in refused.output) == (2, True)


def test_feedback_names_and_draws_mistakes_and_gives_nothing_away(course):
    assert run("feedback", course.root).exit_code == 0
    page = (course.root / "feedback" / HOSTILE_ID / "feedback-03.html").read_text(encoding="utf-8")
    assert "It keeps growing" in page and "data:image/svg+xml;base64," in page
    assert "<script" not in page and page.count("&lt;script&gt;") >= 3
    solution = max(solutions(WINDOW)["window_memory"].splitlines(), key=len).strip()
    for secret in (course.secret, solution, "2 + 5 + 2", "José"):
        assert secret not in html.unescape(page)

    upload = ZipFile(course.root / "exports" / "feedback-03.zip")
    assert len(upload.namelist()) == 4
    notebook = json.loads(upload.read("cmd_2_12_a.ipynb"))
    nbformat.validate(notebook)
    assert notebook["cells"][0]["outputs"][0]["data"]["text/html"].strip() in page
    assert ZipFile(upload.open("zipzara_LATE_5_15_a.zip")).namelist() == ["feedback.html"]


def test_one_unreadable_lesson_does_not_hide_a_total_in_the_report(course, in_process):
    hand_in(course, "jose-nunez", BUFFER, BUFFER.master).write_text("{")
    with in_process():
        total = grade(course).students["jose-nunez"]["score"]
    run("report", course.root)
    page = (course.root / "exports" / "report-02-03.html").read_text(encoding="utf-8")
    assert f">{total:g}</td>" in page and "02_buffer.ipynb is not a notebook" in page


def test_the_report_counts_passes_mistakes_and_published_answers(course):
    run("report", course.root)
    page = (course.root / "exports" / "report-03.html").read_text(encoding="utf-8")
    rows = [" ".join(re.sub("<[^>]+>", " ", row).split()) for row in page.split("<tr>")]
    assert "<script" not in page
    assert "4 graded, 1 missing" in page
    assert any("window_memory 1 of 4 25%" in row for row in rows)
    assert any(row.startswith("2 window_memory broke") for row in rows)
    assert "José Núñez jose-nunez 100 split_turns, window_memory, twenty_turn_test" in rows
    assert any(re.fullmatch(r"Zara Zip \S+ \S+ split_turns, twenty_turn_test.*", r) for r in rows)


def test_a_lesson_that_was_never_collected_gives_nobody_a_zero(course, tmp_path):
    sheet = write_csv(tmp_path / "sheet.csv", canvas_rows(CANVAS))
    zeros = ["export", "--sheet", sheet, "--column", "window", "--zero-missing"]
    for command, *options in (zeros, ["export"], ["feedback"], ["report"]):
        result = run(command, course.root, "--lessons", "2", *options)
        assert result.exit_code == 2
        assert "for lessons 02. Run `autograder class collect` first." in result.output
    assert not list(course.root.glob("exports/*"))
