"""A course that release 1.0.0 graded. tests/test_stored_formats.py checks its points too."""

import shutil

import pytest

from autograder.classroom.folder import Classroom
from memorylab.paths import ROOT
from support.classes import gradebook_rows, hand_in
from support.lms import WINDOW, Teacher, read_csv

STORED = ROOT / "tests" / "fixtures" / "format_1"


@pytest.fixture
def teacher(tmp_path, in_process):
    shutil.unpack_archive(STORED / "course.zip", tmp_path / "course")
    with in_process() as graded:
        yield Teacher(tmp_path / "course", graded)


def test_its_grades_marks_and_comments_stand_and_nothing_is_run_again(teacher):
    before = gradebook_rows(Classroom.open(teacher.root))
    assert teacher.export(STORED / "worksheet.csv").rows == read_csv(STORED / "exported.csv")
    teacher.grade()
    classroom = Classroom.open(teacher.root)
    assert (gradebook_rows(classroom), teacher.graded) == (before, [])
    assert (classroom.settings.format, classroom.settings.attempt) == (2, "latest")
    assert "attempts/" in (teacher.root / ".gitignore").read_text()


def test_its_students_are_known_to_the_next_download(teacher):
    students = list(teacher.grade())
    number, name = read_csv(STORED / "worksheet.csv")[1][:2]
    files = {f"{name}_{number.split()[1]}_assignsubmission_file/a.ipynb": WINDOW.master}
    assert "1 resubmitted" in teacher.collect(files, STORED / "worksheet.csv").output
    assert list(teacher.grade()) == students


def test_work_that_changed_after_its_marking_does_not_get_the_mark(teacher):
    hand_in(Classroom.open(teacher.root), "budi-santoso", WINDOW, WINDOW.master)
    assert (teacher.scores()["budi-santoso"], teacher.graded) == (0, ["budi-santoso"])
    assert "set aside the manual mark on window_memory" in teacher.result.stderr
