import os

import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.lateness import Receipt
from autograder.classroom.scoring import student_report
from autograder.grading.job import missing_lesson
from support.classes import hand_in
from support.lms import BUFFER, WINDOW, run


def full_marks(lesson):
    graded = missing_lesson(lesson)
    for verdict in graded.verdicts:
        verdict.status, verdict.points = "passed", verdict.max_points
    return graded


def total(course, *lessons):
    graded = map(full_marks, lessons or [WINDOW])
    return student_report(Classroom.open(course.root), "maya", graded).total


@pytest.fixture
def folder(course):
    run("init", course.root, "--due=3=2027-03-01", "--timezone=Asia/Jakarta", "--late-penalty=10")
    return hand_in(course, "maya", WINDOW, WINDOW.master).parent


def test_each_day_begun_costs_the_rate_unless_extended(course, folder):
    for utc, expected in [("01 16:59:59", 100), ("01 17:00:00", 90), ("30 00:00:00", 0)]:
        (folder / "timestamp.txt").write_text(f"2027-03-{utc} UTC")
        assert total(course) == expected
    (folder / "timestamp.txt").write_text("2027-03-03 17:00:00 UTC")
    assert total(course) == 70
    run("extend", course.root, "maya", "--days", "2")
    assert total(course) == 90
    run("init", course.root, "--late-penalty=0")
    assert total(course) == 100


def test_a_flag_is_one_day_and_a_files_date_is_nothing(course, folder):
    os.utime(folder / WINDOW.path.name, (2e9, 2e9))
    assert total(course) == 100
    Receipt(file="a.ipynb", flagged_late=True).save(folder / "receipt.json")
    assert total(course) == 90
    run("extend", course.root, "maya", "--days", "0.5", "--lessons", "3")
    assert total(course) == 100


def test_a_late_lesson_loses_only_its_own_share_after_weights(course, folder):
    Receipt(file="a.ipynb", flagged_late=True).save(folder / "receipt.json")
    run("init", course.root, "--weights=1,0,0")
    ours, theirs = (sum(e.startswith("q_") for e in x.exercise_ids) for x in (WINDOW, BUFFER))
    assert total(course, BUFFER, WINDOW) == round(100 - 10 * ours / (ours + theirs), 2)


def test_an_unknown_student_gets_no_extension(course):
    result = run("extend", course.root, "nobody", "--days", "1")
    assert (result.exit_code, Classroom.open(course.root).settings.extensions) == (2, {})
