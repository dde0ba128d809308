"""The real command, with it or its processes killed part of the way through."""

import shutil
import signal
from contextlib import suppress

import psutil
import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.grading import run
from support.classes import (
    grade,
    gradebook_rows,
    hand_in,
    needs_sandbox,
    new_course,
    start_grading,
    states,
)
from support.course import COURSE
from support.notebooks import solutions, solved
from support.waiting import all_gone, eventually

pytestmark = needs_sandbox
LESSON = COURSE.lesson("03")
STUDENTS = 8


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory, in_process):
    """A class that is yet to be graded, and the gradebook that one whole run gives it."""
    folder = tmp_path_factory.mktemp("class")
    course = new_course(folder / "fresh")
    for number in range(STUDENTS):
        window = solutions(LESSON)["window_memory"].replace(
            "=max_turns", f"=max_turns + {number % 2}"
        )
        slow = f"import time; time.sleep(0.1); q_window_forgets = {number}"
        hand_in(
            course,
            f"s{number}",
            LESSON,
            solved(LESSON, window_memory=window, q_window_forgets=slow),
        )
    reference = Classroom.open(shutil.copytree(course.root, folder / "reference"))
    with in_process():
        assert grade(reference).exit_code == 0
    return course, gradebook_rows(reference)


@pytest.fixture
def course(undisturbed, tmp_path):
    return Classroom.open(shutil.copytree(undisturbed[0].root, tmp_path / "course"))


def saved(course):
    return len(list(course.root.glob("attempts/*/*/*/result.json")))


def descendants(command, mentioning=""):
    found = []
    for process in psutil.Process(command.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [process] if mentioning in " ".join(process.cmdline()) else []
    return found


def test_killed_and_run_again_it_ends_with_the_same_gradebook(course, undisturbed):
    for progress, how in ((1, signal.SIGKILL), (3, signal.SIGINT)):
        with start_grading(course, "--jobs=1") as command:
            eventually(lambda: saved(course) >= progress)  # noqa: B023
            started = descendants(command)
            command.send_signal(how)
        eventually(lambda: all_gone(started), seconds=20)  # noqa: B023
    kept = saved(course)
    assert 3 <= kept < STUDENTS
    assert f"Graded in this run: {STUDENTS - kept}." in grade(course).stderr
    assert gradebook_rows(course) == undisturbed[1]


def test_a_killed_sandbox_or_grading_process_is_never_a_zero(
    course, undisturbed, monkeypatch, in_process
):
    victims, save = {2: "isolation.confinement", 5: "spawn_main"}, run._save

    def save_and_kill(*arguments):
        save(*arguments)
        if victim := victims.pop(saved(course), None):
            descendants(psutil.Process(), victim)[0].kill()

    monkeypatch.setattr(run, "_save", save_and_kill)
    assert grade(course).exit_code == 1
    assert sorted(states(course).values()) == ["graded"] * (STUDENTS - 1) + ["not_graded"]
    with in_process():
        assert grade(course).exit_code == 0
    assert gradebook_rows(course) == undisturbed[1]


def test_without_a_sandbox_it_refuses_unless_that_is_waived(
    course, undisturbed, tmp_path, monkeypatch
):
    refusing = tmp_path / "bwrap"
    refusing.write_text("#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2\nexit 1")
    refusing.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    refused = grade(course)
    assert (refused.exit_code, saved(course)) == (2, 0)
    for words in ("No permissions to create", "container", "WSL2", "--no-isolation"):
        assert words in refused.stderr
    assert grade(course, "--no-isolation").exit_code == 0
    assert gradebook_rows(course) == undisturbed[1]
