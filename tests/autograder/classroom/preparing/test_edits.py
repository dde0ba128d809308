"""An instructor's edits in source/ reach the handout and the grades, or are refused by name."""

import json
import shutil
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.classroom.folder import Classroom
from autograder.classroom.preparing import publishing
from autograder.notebooks.files import read_notebook
from autograder.notebooks.repair import repair
from memorylab.paths import ROOT
from support import sources
from support.classes import hand_in
from support.lms import WINDOW, Teacher, mistaken
from support.notebooks import code_cell, position, solved
from support.sources import ESSAY, answered, edit, editing, graded, named, nbgrader

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own


def publish(teacher, *edits):
    edit(teacher.root, *edits)
    result = teacher("init")
    assert result.exit_code == 0, result.output
    return result


def grade(teacher, **notebooks):
    for student, notebook in notebooks.items():
        hand_in(Classroom.open(teacher.root), student, WINDOW, notebook)
    return teacher.grade()


def handout_text(teacher):
    return Classroom.open(teacher.root).release(WINDOW).read_text(encoding="utf-8")


def mark(teacher, student, cell, points):
    with Classroom.open(teacher.root).gradebook() as gradebook:
        gradebook.find_grade(cell, WINDOW.name, WINDOW.name, student).manual_score = points
        gradebook.db.commit()


def test_the_handout_has_every_edit_and_nothing_private(teacher):
    publish(teacher, *sources.EVERY_EDIT)
    text = handout_text(teacher)
    nbformat.validate(nbformat.reads(text, 4))
    assert "week three" in text and "double(2) == 4" in text and "YOUR ANSWER HERE" in text
    assert not [
        x for x in ("4321", "2 * x", "model answer", "an arrow", "def test_twenty") if x in text
    ]
    [lesson] = Classroom.open(teacher.root).lessons
    assert lesson.exercise("split_turns").points == 20
    assert lesson.exercise_ids[-3:] == ["check_double", "reflect", "draw"]
    assert repair(json.loads(text), lesson.master).notes == []
    assert "Renewed" not in teacher("init").output


def test_new_points_and_prose_need_no_new_run(teacher):
    before = grade(teacher, maya=mistaken("minus zero"))["maya"]

    def seven_times(cells):
        for cell in cells:
            if cell.id.startswith("check_") and not cell.id.startswith("check_q"):
                cell.metadata.nbgrader.points *= 7

    publish(teacher, seven_times, sources.prose)
    after = teacher.grade()["maya"]
    assert teacher.graded == []
    assert after["exercises"]["split_turns"]["max_points"] == 14
    assert after["score"] == pytest.approx(before["score"], abs=0.05)
    shown = read_notebook(teacher.root / "autograded/maya/03_window/03_window.ipynb")
    assert named(shown["cells"], "check_split_turns")["metadata"]["nbgrader"]["points"] == 14
    assert teacher.grade("--force")["maya"]["exercises"] == after["exercises"]


def test_a_test_earns_its_points_only_by_running_to_its_end(teacher):
    publish(teacher, sources.a_test)
    answers = {
        "right": ("def double(x): return x + x", "passed"),
        "visibly-wrong": ("def double(x): return x", "failed"),
        "hard-coded": ("def double(x): return 4", "failed"),
        "unwritten": ("def double(x): raise NotImplementedError()", "not_attempted"),
        "exits": ("import sys\ndef double(x): sys.exit(0)", "error"),
        "dies-when-hidden": (
            "import os\ndef double(x): return 4 if x == 2 else os._exit(0)",
            "error",
        ),
        "tells": ("def double(x):\n    if x != 2: raise ValueError(str(x))\n    return 4", "error"),
    }
    found = grade(teacher, **{s: answered(teacher.root, double=a) for s, (a, _) in answers.items()})
    for student, (_, status) in answers.items():
        entry = found[student]["exercises"]["check_double"]
        assert (entry["status"], entry["points"]) == (status, 4 * (status == "passed")), student
        assert found[student]["repairs"] == {}
    assert found["right"]["score"] == 100
    assert (
        "assert double(2) == 4" in found["visibly-wrong"]["exercises"]["check_double"]["feedback"]
    )
    teacher("feedback")
    for path in (*teacher.root.glob("feedback/*/*"), *teacher.root.glob("autograded/*/*/*")):
        assert not [x for x in ("4321", "a secret") if x in path.read_text(encoding="utf-8")], path


def test_a_test_is_restored_and_finds_the_answer_wherever_it_is(teacher):
    publish(teacher, sources.a_test)
    emptied = answered(teacher.root, double="def double(x): return 0", check_double="pass")
    deleted = answered(teacher.root, double="def double(x): return 0")
    deleted["cells"].remove(named(deleted["cells"], "check_double"))
    bare, moved = answered(teacher.root), answered(teacher.root)
    for cell in bare["cells"]:
        cell.update(id="", metadata={})
    moved["cells"].append(moved["cells"].pop(position(moved, "double")))
    ordinary = solved(WINDOW)
    ordinary["cells"].append(code_cell("double = lambda x: 2 * x"))
    found = grade(teacher, a=emptied, b=deleted, c=bare, d=moved, e=ordinary, f=solved(WINDOW))
    assert [found[s]["exercises"]["check_double"]["points"] for s in "abcdef"] == [0, 0, 4, 4, 4, 0]
    assert found["f"]["exercises"]["window_memory"]["status"] == "passed"


def test_a_test_may_read_a_file_use_a_magic_and_give_part_of_its_points(teacher):
    (teacher.root / "source/03_window/data").mkdir()
    (teacher.root / "source/03_window/data/n.txt").write_text("3")

    def reading(cells):
        sources.a_test(cells, "%time n = int(open('data/n.txt').read())\ndouble(n) / 4")
        cells.insert(-3, new_code_cell("%matplotlib inline\nimport json"))

    publish(teacher, reading)
    assert (teacher.root / "release/03_window/data/n.txt").read_text() == "3"
    assert (
        grade(teacher, a=answered(teacher.root))["a"]["exercises"]["check_double"]["points"] == 1.5
    )


def test_work_to_mark_is_pending_until_it_is_marked(teacher):
    publish(teacher, sources.free_text)
    blank = answered(teacher.root, reflect="YOUR ANSWER HERE")
    below = deepcopy(blank)
    below["cells"].insert(position(below, "reflect") + 1, new_markdown_cell(ESSAY))
    found = grade(teacher, maya=answered(teacher.root, reflect=ESSAY), budi=blank, sari=below)
    assert [found[s]["exercises"]["reflect"]["status"] for s in ("maya", "budi", "sari")] == [
        "pending", "not_attempted", "pending",
    ]  # fmt: skip
    assert found["maya"]["score"] is None and 0 < found["budi"]["score"] < 100
    export = teacher.export()
    assert export.exit_code == 1 and "Mark reflect" in export.output
    assert [(row[3], row[6]) for row in export.rows if row[0] == "maya"] == [("", "pending")]
    assert "Waiting to be marked" in teacher.page("maya")
    assert teacher("report").exit_code == 0

    mark(teacher, "maya", "reflect", 5)
    assert [row[3] for row in teacher.export().rows if row[0] == "maya"] == ["100"]
    publish(teacher, sources.a_test, sources.prose)
    assert teacher.grade()["maya"]["exercises"]["reflect"]["points"] == 5
    again = answered(teacher.root, reflect="Something else.")
    assert grade(teacher, maya=again)["maya"]["pending"] == ["reflect"]


def test_an_exercise_can_be_dropped_after_grading_and_brought_back(teacher):
    earlier = answered(teacher.root, twenty_turn_test="def test_twenty_turns(make_memory): pass")
    untouched = read_notebook(Classroom.open(teacher.root).release(WINDOW))
    assert grade(teacher, maya=earlier, budi=untouched)["maya"]["score"] < 100
    teacher.mark("maya", "twenty_turn_test", 1)
    assert (
        "marks on check_twenty_turn_test no longer count"
        in publish(teacher, sources.dropped).output
    )
    found = teacher.grade()
    assert (found["maya"]["score"], found["maya"]["repairs"], found["budi"]["score"]) == (
        100,
        {},
        0,
    )
    assert "twenty_turn_test" not in found["maya"]["exercises"]
    Classroom.open(teacher.root).source(WINDOW).unlink()
    teacher("init")
    assert teacher.grade()["maya"]["score"] < 100


def test_grade_says_when_an_edit_does_not_count_yet(teacher):
    edit(teacher.root, sources.more_points)
    teacher.grade()
    assert "Edits count after `autograder class init`" in teacher.result.stderr


def changing(name, old, new):
    def change(cells):
        cell = named(cells, name)
        assert old in cell.source
        cell.source = cell.source.replace(old, new)

    return change


def flagging(name, **flags):
    return lambda cells: named(cells, name).metadata.nbgrader.update(flags)


def first_question(cells):
    cell = next(cell for cell in cells if "question" in cell.metadata)
    cell.source = "**1.** What is 77 and 78?"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda cells: cells.remove(named(cells, "split_turns")), "check_split_turns needs the"),
        (changing("check_split_turns", ")", ")\nassert 1"), "check_split_turns may hold only"),
        (flagging("check_split_turns", grade_id="mine"), "must be check_split_turns"),
        (changing("split_turns", "def split_turns", "def split"), "must define `split_turns`"),
        (changing("q_window_forgets", "4 + 5", "12"), "q_window_forgets has a new answer"),
        (first_question, "has new numbers"),
        (
            changing("check_double", "### BEGIN HIDDEN TESTS\n", ""),
            "check_double has a BEGIN or END",
        ),
        (changing("check_double", "HIDDEN TESTS", "hidden tests"), "nbgrader does not know"),
        (changing("check_double", "(2)", "(2"), "check_double is not valid Python"),
        (changing("check_double", "assert double(2) == 4", "### AUTOTEST 1"), "AUTOTEST"),
        (flagging("check_double", grade=False), "Hidden test region detected"),
        (flagging("check_double", points=-1), "check_double needs a number of points"),
        (flagging("double", solution=False), "Solution region detected"),
        (flagging("double", grade_id="split_turns"), "same ID"),
        (flagging("double", grade_id=""), "needs an ID"),
        (
            flagging("check_double", grade_id="buffer_memory"),
            "both have a graded cell buffer_memory",
        ),
        (
            lambda cells: cells.append(graded(new_markdown_cell("?"), "m", "grade", points=1)),
            "m is not valid",
        ),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name_and_nothing_changes(teacher, change, words):
    edit(teacher.root, sources.a_test, change)
    before = {path: path.read_bytes() for path in teacher.root.rglob("*") if path.is_file()}
    result = teacher("init")
    assert (result.exit_code, len(result.output.splitlines())) == (2, 1), result.output
    assert words in result.output
    assert before == {path: path.read_bytes() for path in before}


def test_stock_nbgrader_honours_the_edits_and_keeps_the_release_when_it_refuses(teacher):
    edit(teacher.root, *sources.EVERY_EDIT)
    done = nbgrader(teacher.root, "generate_assignment", WINDOW.name, "--force")
    assert done.returncode == 0, done.stderr
    text = handout_text(teacher)
    assert "week three" in text and "4321" not in text
    found = grade(teacher, maya=answered(teacher.root, double="def double(x): return 4"))["maya"]
    assert found["exercises"]["split_turns"]["points"] == 20

    hand_in(Classroom.open(teacher.root), "budi", WINDOW, answered(teacher.root))
    done = nbgrader(teacher.root, "autograde", WINDOW.name, "--force")
    assert done.returncode == 0, done.stderr
    with Classroom.open(teacher.root).gradebook() as gradebook:
        for student, tested in (("maya", 0), ("budi", 4)):
            grades = gradebook.find_submission_notebook(WINDOW.name, WINDOW.name, student).grades
            points = {grade.name: grade.auto_score for grade in grades}
            assert [points[x] for x in ("check_split_turns", "check_double", "reflect")] == [
                20,
                tested,
                None,
            ]
    assert "4321" not in (teacher.root / "autograded/maya/03_window/03_window.ipynb").read_text(
        "utf-8"
    )

    edit(teacher.root, flagging("double", solution=False))
    done = nbgrader(teacher.root, "generate_assignment", WINDOW.name, "--force")
    assert done.returncode == 1 and "def double" in done.stderr and "Traceback" not in done.stderr
    assert handout_text(teacher) == text


def test_a_new_version_keeps_the_edits_and_lists_the_conflicts(teacher, monkeypatch):
    def theirs(cells):
        cells[0].source = cells[0].source.replace("# 03. Window memory", "# 03. Week three")
        cells[4].source = "The instructor's words."

    publish(teacher, theirs, sources.more_points, sources.a_test, sources.dropped)
    generate = publishing.source_notebook

    def next_version(*arguments):
        notebook = generate(*arguments)
        notebook.cells[0].source += "\nA new last line."
        notebook.cells[4].source = "The course's words."
        notebook.cells[6].source = "A better paragraph."
        notebook.cells.insert(7, new_markdown_cell("A new cell.", id="course-new"))
        return notebook

    monkeypatch.setattr(publishing, "source_notebook", next_version)
    result = teacher("init")
    assert result.exit_code == 1 and result.output.count("both changed") == 1
    assert "instructor's words" in result.output
    cells = json.loads(text := handout_text(teacher))["cells"]
    for kept in (
        "Week three",
        "new last line",
        "instructor's words",
        "better paragraph",
        "double(2)",
    ):
        assert kept in text
    assert cells[7]["id"] == "course-new" and "def test_twenty" not in text
    assert named(cells, "check_split_turns")["metadata"]["nbgrader"]["points"] == 20
    assert teacher("init").exit_code == 0


def test_the_students_own_check_and_finish_know_the_points(teacher):
    publish(teacher, sources.more_points, sources.dropped)
    with editing(teacher.root) as cells:
        assert 'points={"split_turns": 20, "twenty_turn_test": 0}' in cells[2].source
    done = nbgrader(teacher.root, "validate", Classroom.open(teacher.root).source(WINDOW))
    assert "Success" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("edits", [(), sources.EVERY_EDIT])
def test_a_course_of_the_first_release_gets_todays_lesson_with_its_edits(teacher, tmp_path, edits):
    old = Teacher(tmp_path / "old")
    shutil.unpack_archive(ROOT / "tests/fixtures/format_1/course.zip", old.root)
    edit(old.root, *edits)
    result = old("init")
    publish(teacher, *edits)
    upgraded, fresh = (Classroom.open(each.root).lessons[-1] for each in (old, teacher))
    assert upgraded.exercise_ids == fresh.exercise_ids
    assert upgraded.exercise("split_turns").points == fresh.exercise("split_turns").points
    assert upgraded.hidden_tests == fresh.hidden_tests
    assert (upgraded == WINDOW) == (not edits)
    assert ("week three" in handout_text(old)) == bool(edits)
    assert result.output.count("both changed") <= bool(edits), result.output
    differing = [
        ours["id"]
        for ours, theirs in zip(upgraded.master["cells"], fresh.master["cells"], strict=True)
        if ours["source"] != theirs["source"]
    ]
    assert len(differing) == result.output.count("both changed") == result.exit_code
