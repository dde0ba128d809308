"""Which attempt counts, whose marks go with it, and what the roster's commands do."""

import errno
import os
import shutil
from copy import deepcopy
from pathlib import Path

import pytest

from autograder.classroom.folder import Classroom
from support.classes import hand_in
from support.lms import BUFFER, WINDOW, mistaken, moodle_name, moodle_rows
from support.notebooks import solutions, solved

RIGHT, WRONG = solved(WINDOW), mistaken()
COMMENTED = solved(WINDOW, split_turns=solutions(WINDOW)["split_turns"] + "\n# again")


def through_moodle(teacher, notebook, day):
    rows = moodle_rows({11: ("Maya", "maya@x.edu", f"{day} March 2027, 9:00 AM")})
    return teacher.collect({moodle_name("Maya", 11): notebook}, rows)


def test_the_best_attempt_counts_after_its_penalty_and_the_choice_is_reported(teacher):
    through_moodle(teacher, RIGHT, 1)
    teacher.grade()
    assert "the best one counts" in through_moodle(teacher, COMMENTED, 4).output
    entry = teacher.grade()["maya"]
    assert (entry["score"], teacher.graded) == (100, ["maya"])
    kept = entry["submissions"][WINDOW.name]["attempts"]
    assert [(a["time"], a["source"], a["score"]) for a in kept] == [
        ("2027-03-01T09:00:00Z", "Moodle", 100),
        ("2027-03-04T09:00:00Z", "Moodle", 70),
    ]
    assert "attempt 1 of 2 counts" in teacher.result.stderr
    assert "This is attempt 1 of 2" in teacher.page("maya")
    teacher("init", "--attempt=latest")
    assert (teacher.scores(), teacher.graded) == ({"maya": 70}, [])
    assert "attempt 1: 100; attempt 2: 70" in teacher.result.stderr
    assert "70, after 30 for lateness (counts)" in teacher("student", "list", "maya").output


def test_downloads_may_come_in_any_order_and_more_than_once(teacher):
    teacher("init", "--attempt=latest")
    for notebook, day in [(RIGHT, 3), (WRONG, 1), (RIGHT, 3), (RIGHT, 2), (RIGHT, 9), (WRONG, 1)]:
        through_moodle(teacher, notebook, day)
    entry = teacher.grade()["maya"]
    assert (entry["score"], len(entry["submissions"][WINDOW.name]["attempts"])) == (90, 2)


def test_a_mark_is_set_aside_when_its_answer_changes_and_returns_with_it(teacher):
    teacher("init", "--attempt=latest")
    teacher.collect({"maya/a.ipynb": WRONG})
    teacher.grade()
    teacher.mark("maya", "window_memory", 3, "Explained in person.")
    teacher.collect({"maya/a.ipynb": WINDOW.master})
    assert teacher.scores() == {"maya": 0}
    assert "set aside the manual mark on window_memory (points: 3" in teacher.result.stderr
    assert teacher.marked("maya", "window_memory") == (None, None)
    assert "Explained in person" not in teacher.page("maya")
    teacher.collect({"maya/a.ipynb": mistaken(q_window_length="")})
    assert teacher.grade()["maya"]["exercises"]["window_memory"]["points"] == 3
    assert teacher.marked("maya", "window_memory") == (3, "Explained in person.")


def test_a_mark_helps_its_own_attempt_to_be_the_best(teacher):
    teacher.collect({"maya/a.ipynb": WRONG})
    teacher.grade()
    teacher.mark("maya", "window_memory", 3)
    teacher.collect({"maya/a.ipynb": WINDOW.master})
    assert teacher.scores() == {"maya": 100}
    assert "stays with attempt 1, and is set aside for attempt 2" in teacher.result.stderr
    teacher.mark("maya", "window_memory", None)
    assert 0 < teacher.scores()["maya"] < 100


def test_work_placed_by_hand_is_an_attempt_with_nbgraders_timestamp(teacher):
    classroom = Classroom.open(teacher.root)
    path = hand_in(classroom, "maya", WINDOW, RIGHT)
    os.utime(path, (2e9, 2e9))
    assert teacher.scores() == {"maya": 100}
    stamps = {"01 23:59:59": 100, "02 00:00:00": 90, "30 00:00:00": 0, "soon": None}
    for stamp, expected in stamps.items():
        path.with_name("timestamp.txt").write_text(f"2027-03-{stamp} UTC")
        assert (teacher.scores(), teacher.graded) == ({"maya": expected}, [])
    path.with_name("timestamp.txt").write_text("2027-03-04 09:00:00 UTC")
    teacher("extend", "maya", "--days=2")
    assert teacher.scores() == {"maya": 90}
    hand_in(classroom, "maya", WINDOW, WINDOW.master)
    assert teacher.scores() == {"maya": 90}
    assert teacher("extend", "nobody", "--days=1").exit_code == 2


def test_a_late_lesson_loses_only_its_own_share_and_an_excused_one_is_left_out(teacher):
    teacher("init", "--lessons=2-3", "--weights=1,0,0")
    teacher.collect({"m_LATE_1_20_a.ipynb": RIGHT})
    teacher("student", "excuse", "m", "--lessons=2")
    assert teacher.scores() == {"m": 90}
    teacher("student", "excuse", "m", "--lessons=2", "--undo")
    teacher.collect({"m_1_10_a.ipynb": solved(BUFFER)})
    ours, theirs = (sum(e.startswith("q_") for e in x.exercise_ids) for x in (WINDOW, BUFFER))
    assert teacher.scores() == {"m": round(100 - 10 * ours / (ours + theirs), 2)}


def test_a_dropped_student_is_left_out_and_loses_nothing(teacher):
    teacher.collect({"maya/a.ipynb": RIGHT, "budi/a.ipynb": RIGHT})
    teacher("student", "drop", "budi")
    assert (teacher.scores(), len(teacher.export().rows)) == ({"maya": 100}, 2)
    assert "budi: budi, dropped" in teacher("student", "list").output
    teacher("student", "drop", "budi", "--undo")
    assert teacher.scores() == {"budi": 100, "maya": 100}


def test_merging_keeps_both_students_attempts_marks_and_extensions(teacher):
    teacher.collect({"maya/a.ipynb": WINDOW.master, "mputri/a.ipynb": WRONG})
    teacher.grade()
    teacher.mark("mputri", "window_memory", 3)
    teacher("extend", "mputri", "--days=2")
    assert teacher("student", "merge", "maya", "mputri").exit_code == 0
    assert (teacher.scores(), teacher.graded) == ({"maya": 100}, [])
    assert Classroom.open(teacher.root).settings.extensions == {"maya": {WINDOW.name: 2}}
    teacher.collect({"mputri/a.ipynb": RIGHT})
    assert len(teacher.grade()["maya"]["submissions"][WINDOW.name]["attempts"]) == 3


class Killed(BaseException):
    pass


def files_of(root):
    shown = [p for p in root.rglob("*") if p.is_file() and ".chang" not in str(p)]
    return {p.relative_to(root): p.read_bytes() for p in shown if p.suffix in (".ipynb", ".txt")}


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), Killed()])
def test_collect_stopped_at_any_write_leaves_all_of_the_old_state_or_all_of_the_new(
    teacher, tmp_path, monkeypatch, failure
):
    teacher.collect({"maya/a.ipynb": WRONG, "budi/a.ipynb": WRONG})
    start = shutil.copytree(teacher.root, tmp_path / "start")
    work = {"maya/a.ipynb": RIGHT, "budi/a.ipynb": COMMENTED, "sari/a.ipynb": RIGHT}
    teacher.collect(work)
    old, new, seen = files_of(start), files_of(teacher.root), []
    for fatal_step in range(200):
        shutil.rmtree(teacher.root)
        shutil.copytree(start, teacher.root)
        steps = iter(range(10**6))

        def failing(step, steps=steps, fatal_step=fatal_step):
            def attempt(*arguments, **options):
                if next(steps) >= fatal_step:
                    raise deepcopy(failure)
                return step(*arguments, **options)

            return attempt

        download = teacher.folder / "download.zip"
        with monkeypatch.context() as patch:
            for owner, name in ((Path, "write_bytes"), (os, "rename"), (shutil, "rmtree")):
                patch.setattr(owner, name, failing(getattr(owner, name)))
            try:
                if teacher("collect", download).exit_code == 0:
                    break
            except Killed:
                pass
        assert teacher("student", "list").exit_code == 0
        assert files_of(teacher.root) in (old, new)
        seen.append(files_of(teacher.root) == new)
    assert seen == sorted(seen) and seen[-1] and not seen[0]
