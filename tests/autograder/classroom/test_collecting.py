import codecs
from datetime import UTC, datetime
from zipfile import ZIP_BZIP2

import pytest

from autograder.classroom.term.deadlines import time_in
from autograder.classroom.term.submission import Submission
from autograder.notebooks.files import MAX_BYTES, notebook_text
from support.classes import hand_in
from support.lms import (
    BUFFER,
    WINDOW,
    canvas_rows,
    mistaken,
    moodle_name,
    moodle_rows,
    run,
    write_csv,
    write_zip,
    zipped,
)
from support.notebooks import save, solved

RIGHT, WRONG = solved(WINDOW), mistaken()
MONDAY = "Monday, 1 March 2027, 9:15 AM"


@pytest.fixture
def collect(course, tmp_path):
    def collect(files, sheet=None, *options):
        named = ["--sheet", write_csv(tmp_path / "sheet.csv", sheet)] if sheet else []
        download = write_zip(tmp_path / "download.zip", files)
        return run("collect", course.root, download, *named, *options)

    return collect


def handed_in(course, lesson=WINDOW):
    paths = course.root.glob(f"submitted/*/{lesson.name}/{lesson.path.name}")
    return {path.parts[-3]: path.read_text(encoding="utf-8") for path in paths}


def is_late(course, student, lesson=WINDOW):
    return Submission(course, student, lesson).attempts[-1].flagged_late


def texts(notebooks):
    return {student: notebook_text(notebook) for student, notebook in notebooks.items()}


def test_canvas_keeps_namesakes_apart_and_shows_who_is_absent(course, collect):
    sheet = canvas_rows(
        {1: "Santoso, Budi", 2: "Santoso, Budi", 3: "Núñez, José", 4: "王, 伟", 5: "Pdf, Pat"}
    )
    files = {
        "santosobudi_1_501_03_window.ipynb": RIGHT,
        "santosobudi_LATE_2_502_Untitled_7_8.ipynb.txt": WRONG,
        "_4_503_work.zip": zipped({"lab/a.ipynb": RIGHT, "lab/.ipynb_checkpoints/a.ipynb": WRONG}),
        "droppedout_9_504_03_window.ipynb": RIGHT,
        "pdfpat_5_505_03_window.pdf": b"%PDF\xff",
    }
    output = collect(files, sheet).output
    expected = {"budi-santoso-1": RIGHT, "budi-santoso-2": WRONG, "student-4": RIGHT}
    assert handed_in(course) == texts(expected)
    assert is_late(course, "budi-santoso-2")
    assert "Nothing collected from (1): jose-nunez" in output
    assert "Handed in something unreadable (1): pat-pdf" in output
    assert "03_window.pdf is not a notebook.\n" in output
    assert "Not placed: droppedout_9_504_03_window.ipynb matches nobody" in output
    with course.gradebook() as gradebook:
        assert gradebook.find_student("jose-nunez").last_name == "Núñez"


def test_the_latest_attempt_with_work_in_it_is_taken(course, collect):
    files = {"m_1_99_a.ipynb": RIGHT, "m_1_100_a-1.ipynb": WRONG, "m_1_101_b.ipynb": WINDOW.master}
    assert "Took m_1_100_a-1.ipynb" in collect(files).output
    assert "1 older" in collect({"m_1_99_a.ipynb": RIGHT}).output
    assert handed_in(course) == texts({"m": WRONG})

    collect({"m_1_200_a.ipynb": RIGHT}, canvas_rows({1: "M"}))
    assert handed_in(course) == texts({"m": RIGHT})
    kept = {path.read_text("utf-8") for path in course.root.glob("attempts/m/*/*/work/*")}
    assert kept == {notebook_text(WRONG), notebook_text(RIGHT)}


def test_a_file_placed_by_hand_outlasts_the_same_download_and_stays_late(course, collect, tmp_path):
    download = {"m_LATE_1_10_a.ipynb": WRONG}
    collect(download)
    run("collect", course.root, save(RIGHT, tmp_path / "by-email.ipynb"), "--student", "m")
    assert is_late(course, "m")
    assert "1 unchanged" in collect(download).output
    assert handed_in(course) == texts({"m": RIGHT})
    collect({"m_LATE_1_11_a.ipynb": mistaken("minus zero")})
    assert handed_in(course) == texts({"m": mistaken("minus zero")})


def test_the_wrong_lesson_from_one_student_changes_nobodys_scope(course, collect):
    files = {"a_1_10_a.ipynb": RIGHT, "b_2_11_a.ipynb": RIGHT, "c_3_12_a.ipynb": solved(BUFFER)}
    assert "Only 1 of 3 handed in lesson 02, such as c" in collect(files).output
    assert list(handed_in(course, BUFFER)) == ["c"]
    assert "with --lessons" in run("feedback", course.root).output


def test_the_wrong_lesson_does_not_replace_an_earlier_assignment(course, collect):
    collect({"c_3_5_a.ipynb": solved(BUFFER)})
    files = {"a_1_10_a.ipynb": RIGHT, "b_2_11_a.ipynb": RIGHT, "c_3_12_a.ipynb": BUFFER.master}
    assert "c_3_12_a.ipynb is lesson 02, which came in another download" in collect(files).output
    assert handed_in(course, BUFFER) == texts({"c": solved(BUFFER)})
    collect(files, None, "--lessons=2")
    assert handed_in(course, BUFFER) == texts({"c": BUFFER.master})


def test_work_placed_by_hand_is_exported_over_its_own_lesson(course, tmp_path):
    hand_in(course, "s1", WINDOW, RIGHT)
    sheet = write_csv(tmp_path / "sheet.csv", canvas_rows({1: "Putri, Maya"}))
    assert "Lessons: 03." in run("export", course.root, "--sheet", sheet, "--column=902").output


def test_work_handed_in_again_unchanged_does_not_become_late(course, collect):
    collect({"m_1_10_a.ipynb": RIGHT})
    for _ in range(2):
        collect({"m_LATE_1_20_a.ipynb": RIGHT, "m_LATE_1_21_b.ipynb": solved(BUFFER)})
        assert not is_late(course, "m")
        assert is_late(course, "m", BUFFER)


def test_a_moodle_student_is_the_same_in_every_assignment(course, collect):
    budi, other = ("Budi S", "budi@example.org", MONDAY), ("Budi S", "b2@example.org", MONDAY)
    files = {moodle_name("Budi S", 11): RIGHT, "Budi S_12_assignsubmission_file_x.ipynb": WRONG}
    collect(files, moodle_rows({11: budi, 12: other}))
    files = {"Budi S_22_assignsubmission_file_/x.ipynb": solved(BUFFER)}
    collect(files, moodle_rows({21: other, 22: budi}))
    assert handed_in(course) == texts({"budi-s-11": RIGHT, "budi-s-12": WRONG})
    assert list(handed_in(course, BUFFER)) == ["budi-s-11"]
    moment = datetime(2027, 3, 1, 9, 15, tzinfo=course.settings.timezone)
    assert time_in(course.submitted("budi-s-11", WINDOW)) == moment.astimezone(UTC)


def test_a_second_moodle_assignment_is_not_matched_on_a_name_alone(course, collect):
    collect({moodle_name("Maya", 11): RIGHT})
    second = {moodle_name("Maya", 21): solved(BUFFER)}
    refused = collect(second)
    assert (refused.exit_code, handed_in(course, BUFFER)) == (2, {})
    assert "may be from maya" in refused.output
    collect(second, moodle_rows({21: ("Maya", "maya@example.org", MONDAY)}))
    assert list(handed_in(course, BUFFER)) == ["maya"]


@pytest.mark.parametrize(
    "names",
    [
        ("maya/a.ipynb", "budi/work/b.ipynb"),
        ("week 3/maya/03_window/03_window.ipynb", "week 3/budi/03_window/03_window.ipynb"),
        ("maya.ipynb", "03_window-budi (1).ipynb"),
        ("03_window/maya.ipynb", "03_window/budi.ipynb"),
        ("class\\maya\\a.ipynb", "class\\budi\\a.ipynb"),
    ],
)
def test_plain_layouts(course, collect, names):
    collect(dict(zip(names, (RIGHT, WRONG), strict=True)) | {"__MACOSX/._a.ipynb": b"\0"})
    assert handed_in(course) == texts({"maya": RIGHT, "budi": WRONG})
    assert time_in(course.submitted("maya", WINDOW)) is None


def test_a_folder_is_matched_to_the_sheet_and_follows_no_link(course, tmp_path):
    sheet = canvas_rows({1: "Putri, Maya", 2: "S, Budi", 3: "S, Budi", 4: "Link, Tom"})
    for name in ("Maya_Putri", "s2", "Budi S"):
        saved = save(RIGHT, tmp_path / "in" / name / "a.ipynb")
    (tmp_path / "in" / "s4.ipynb").symlink_to(saved)
    sheet_file = write_csv(tmp_path / "s.csv", sheet)
    output = run("collect", course.root, tmp_path / "in", "--sheet", sheet_file).output
    assert set(handed_in(course)) == {"maya-putri", "budi-s-2"}
    assert "Budi S/a.ipynb may be from budi-s-3" in output
    assert "s4.ipynb is a link" in output
    run("collect", course.root, saved, "--student", "s3")
    assert "budi-s-3" in handed_in(course)


def test_each_bad_file_is_refused_alone(course, collect, tmp_path):
    text = notebook_text(RIGHT)
    bad = {
        "../../escaped.ipynb": (RIGHT, "has a path that leads out"),
        f"{tmp_path}/escaped.ipynb": (RIGHT, "has a path that leads out"),
        "a_1_11_cut.ipynb": (text[:500], "is not a notebook"),
        "b_2_12_empty.ipynb": ("", "is empty"),
        "c_3_13_huge.ipynb": (bytes(MAX_BYTES + 1), "is over 50 MB"),
        "d_4_14_other.ipynb": ('{"cells": []}', "is a notebook, but not a Memory Lab lesson"),
        "e_5_15_lesson.ipynb": (solved(BUFFER), "is lesson 02, not 03"),
        "f_6_16_cut.zip": (zipped({"a.ipynb": RIGHT})[:900], "is not a whole zip"),
        "g_7_17_many.zip": (zipped({str(n): "" for n in range(501)}), "holds more than 500"),
    }
    files = {name: content for name, (content, _) in bad.items()} | {
        "h_8_18_bz.zip": zipped({"a.ipynb": RIGHT}, ZIP_BZIP2),
        "i_9_19_\x1b[2J.pdf": b"%PDF\xff",
        "good_10_20_a.ipynb": codecs.BOM_UTF8 + text.encode(),
    }
    result = collect(files, None, "--lessons", "3")
    assert (result.exit_code, handed_in(course)) == (1, {"good": text})
    for name, (_, cause) in bad.items():
        assert f"{name} {cause}" in result.output
    assert "a.ipynb is compressed in an unusual way" in result.output
    assert "i_9_19_?[2J.pdf" in result.output
    assert not list(tmp_path.rglob("escaped*"))


def test_an_unusable_download_gets_one_line(course, collect, tmp_path):
    (tmp_path / "cut.zip").write_bytes(zipped({"a.ipynb": RIGHT})[:100])
    another_assignment = moodle_rows({99: ("Maya", "maya@example.org", MONDAY)})
    for result, cause in [
        (run("collect", course.root, tmp_path / "cut.zip"), "not a whole zip"),
        (run("collect", course.root, tmp_path / "absent.zip"), "does not exist"),
        (run("collect", tmp_path, tmp_path / "cut.zip"), "is not a course"),
        (collect({}), "holds no student's files"),
        (
            collect(
                {moodle_name("Ana", 10): "{", moodle_name("Maya", 11): RIGHT}, another_assignment
            ),
            "matches no student or group",
        ),
    ]:
        assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
        assert cause in result.output
    assert not (course.root / "roster.json").exists()
