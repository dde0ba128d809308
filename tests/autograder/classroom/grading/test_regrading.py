"""What is graded again, what is kept, and what a fault of the grader does."""

import errno
import shutil
from dataclasses import replace

import pytest
from filelock import FileLock

from autograder.classroom.folder import Classroom
from autograder.classroom.grading import run
from autograder.classroom.term import fingerprints, showing
from autograder.classroom.term.attempts import History
from autograder.classroom.term.gradebook import Gradebook
from autograder.classroom.term.results import seeds_for
from autograder.course import Lesson
from autograder.running import replay
from support import lms
from support.classes import grade, gradebook_rows, hand_in, new_course, states
from support.course import COURSE
from support.notebooks import code_cell, position, save, solutions, solved

LESSON = COURSE.lesson("03")
BUFFER = solutions(LESSON)["window_memory"].replace("maxlen=max_turns", "")


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("course"))
    hand_in(course, "maya", LESSON, solved(LESSON))
    hand_in(course, "budi", LESSON, solved(LESSON, window_memory=BUFFER))
    (course.submitted("budi", LESSON) / "timestamp.txt").write_text("2027-03-01 17:00:00+07:00")
    with course.gradebook() as gradebook:
        gradebook.add_student("absent")
    return course


@pytest.fixture
def course(template, tmp_path):
    return Classroom.open(shutil.copytree(template.root, tmp_path / "course"))


@pytest.fixture(autouse=True)
def graded(in_process):
    with in_process() as students:
        yield students


def enter(course, student, exercise, comment=None, **columns):
    """As formgrader does."""
    with course.gradebook() as gradebook:
        where = LESSON.name, LESSON.name, student
        for column, value in columns.items():
            setattr(gradebook.find_grade(f"check_{exercise}", *where), column, value)
        gradebook.find_comment(exercise, *where).manual_comment = comment
        gradebook.db.commit()


def test_states_before_and_after_grading(course):
    assert [*states(course).values()] == ["missing", "ungraded", "ungraded"]
    students = grade(course).students
    assert [*states(course).values()] == ["missing", "graded", "graded"]
    assert students["absent"]["score"] == 0 < students["budi"]["score"] < students["maya"]["score"]
    with course.gradebook() as gradebook:
        assert (
            str(gradebook.find_submission(LESSON.name, "budi").timestamp) == "2027-03-01 10:00:00"
        )


def test_a_notebook_placed_by_hand_is_graded_under_any_name(course):
    names = {
        "text": "03_window.ipynb.txt",
        "bare": "work",
        "deep": "lab/a.ipynb",
        "two": "v1.ipynb",
    }
    for student, name in names.items():
        hand_in(course, student, LESSON, solved(LESSON), name)
    hand_in(course, "two", LESSON, LESSON.master)
    hand_in(course, "zip", LESSON, LESSON.master, "a.zip").write_bytes(
        lms.zipped({"a.ipynb": solved(LESSON)})
    )
    save(solved(LESSON), course.root / "submitted" / "lost" / "a.ipynb")
    result = grade(course)
    assert {result.students[student]["score"] for student in [*names, "zip"]} == {100}
    [note] = result.students["two"]["repairs"][LESSON.name]
    assert note == "The file called v1.ipynb was graded, and not 03_window.ipynb."
    assert "Not graded: submitted/lost/a.ipynb belongs in" in result.stderr
    hand_in(course, "deep", LESSON, LESSON.master, names["deep"])
    assert states(course)["deep"] == "ungraded"


def test_in_mid_term_each_lessons_own_score_is_printed(course):
    lms.run("init", course.root, "--lessons=2-3")
    absent, _, maya, over, *_ = lms.run("grade", course.root).stdout.splitlines()
    assert (absent, over) == ("absent: nothing to grade", "Totals are over lessons 02, 03.")
    assert maya.endswith("not yet a pass (lesson 03: 100)")


def test_only_changed_work_is_graded_again(course, graded):
    first = grade(course).students
    assert (grade(course).students, graded) == (first, [])
    assert (grade(course, "--force").students, graded) == (first, ["budi", "maya"])
    hand_in(course, "budi", LESSON, solved(LESSON))
    assert states(course)["budi"] == "ungraded"
    assert (grade(course).students["budi"]["score"], graded) == (100, ["budi"])


def test_a_changed_check_or_secret_regrades(course, graded, monkeypatch):
    changes = [
        lambda: monkeypatch.setattr(fingerprints, "of_checks", lambda lesson: "another"),
        lambda: (course.root / "secret.key").write_text("another"),
    ]
    grade(course)
    for change in changes:
        change()
        grade(course)
        assert graded == ["budi", "maya"]


def test_a_lost_gradebook_is_filled_again_without_running_anything(course, template, graded):
    grade(course)
    expected = gradebook_rows(course)
    shutil.copy(template.gradebook_path, course.gradebook_path)
    grade(course)
    assert (gradebook_rows(course), graded) == (expected, [])


def test_work_graded_without_isolation_is_graded_again_with_it(course, graded):
    grade(course, "--no-isolation")
    grade(course)
    assert graded == ["budi", "maya"]


def test_marks_and_comments_survive_a_regrade(course):
    grade(course)
    enter(course, "budi", "window_memory", "Nearly.", manual_score=3)
    enter(course, "maya", "window_memory", manual_score=0, extra_credit=0.5)
    changed = solved(LESSON, window_memory=BUFFER)
    changed["cells"].insert(position(changed, "window_memory"), code_cell("deque = None"))
    hand_in(course, "budi", LESSON, changed)
    students = grade(course, "--force").students
    assert students["budi"]["score"] == 100
    assert "Nearly." in students["budi"]["exercises"]["window_memory"]["feedback"]
    assert students["maya"]["exercises"]["window_memory"]["points"] == 0.5
    with course.gradebook() as gradebook:
        to_review = [
            s.student_id
            for s in gradebook.assignment_submissions(LESSON.name)
            if s.needs_manual_grade
        ]
    assert to_review == ["budi"]  # only his automatic score moved


def test_work_that_has_vanished_is_no_zero_until_it_is_withdrawn(course):
    grade(course)
    shutil.rmtree(course.submitted("maya", LESSON))
    assert grade(course).students["maya"]["score"] is None
    shutil.rmtree(course.autograded("maya", LESSON))
    assert states(course)["maya"] == "missing"


def test_a_missing_server_leaves_a_blank_until_it_is_there(course, monkeypatch):
    def needing_a_server(lesson, exercise_id, find=Lesson.exercise):
        return replace(
            find(lesson, exercise_id), needs=("redis",) * (exercise_id == "window_memory")
        )

    with monkeypatch.context() as lacking:
        lacking.setattr(Lesson, "exercise", needing_a_server)
        lacking.setattr("memorylab.servers.programs._search_path", list)
        lacking.setattr("memorylab.servers.workspaces._idle", {})
        result = grade(course)
    assert (result.exit_code, result.students["maya"]["score"]) == (1, None)
    assert "Redis is not installed" in result.stderr
    with course.gradebook() as gradebook:
        blank = gradebook.find_grade("check_window_memory", LESSON.name, LESSON.name, "maya")
        assert (blank.auto_score, blank.needs_manual_grade) == (None, True)
    result = grade(course)
    assert (result.exit_code, result.students["maya"]["score"]) == (0, 100)


def test_a_bug_in_a_check_is_no_zero(course, monkeypatch):
    monkeypatch.setattr(replay, "examine", lambda *_: 1 / 0)
    result = grade(course)
    assert (result.exit_code, result.students["maya"]["score"]) == (1, None)
    assert "ZeroDivisionError" in result.stderr


@pytest.mark.parametrize("failing_step", range(8))
def test_a_save_that_stops_at_any_step_is_redone_and_moves_no_mark(
    course, monkeypatch, failing_step
):
    lms.run("init", course.root, "--attempt=latest")
    grade(course)
    enter(course, "budi", "window_memory", "Nearly.", manual_score=1)
    steps = iter(range(99))

    def failing(step):
        def attempt(*arguments, **options):
            if next(steps) == failing_step:
                raise OSError(errno.ENOSPC, "No space left on device")
            step(*arguments, **options)

        return attempt

    hand_in(course, "budi", LESSON, solved(LESSON))
    with monkeypatch.context() as full:
        writers = [(run, "write_whole"), (showing, "write_whole"), (History, "save")]
        for owner, name in [*writers, (Gradebook, "record"), (Gradebook, "commit")]:
            full.setattr(owner, name, failing(getattr(owner, name)))
        result = grade(course)
    assert (result.exit_code, "No space left" in result.stderr) == (2, True)
    assert grade(course).students["budi"]["score"] == 100
    assert "Nearly." not in str(gradebook_rows(course))
    hand_in(course, "budi", LESSON, solved(LESSON, window_memory=BUFFER))
    assert grade(course).students["budi"]["exercises"]["window_memory"]["points"] == 1
    assert "Nearly." in str(gradebook_rows(course))


def test_two_commands_cannot_grade_one_course_at_once(course):
    with FileLock(course.root / ".grading.lock"):
        assert "already being graded" in grade(course).stderr


def test_hidden_seeds_differ_by_course_student_and_lesson_and_never_change():
    three, four = COURSE.lesson("03"), COURSE.lesson("04")
    others = [("t", "maya", three), ("s", "budi", three), ("s", "maya", four)]
    assert seeds_for("s", "maya", three) == (0, 177732000)
    assert len({177732000, *(seeds_for(*other)[1] for other in others)}) == 4
