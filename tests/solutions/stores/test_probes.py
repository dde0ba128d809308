"""The instruments behind the history checks."""

import sqlite3
from functools import partial

import pytest

from autograder.checking.driving import drive_cases
from autograder.checking.judging import examine
from autograder.known_answers import edit
from memorylab import servers
from memorylab.servers import monitor
from solutions.shared.stores.probes import probe
from support.answers import known, source_of
from support.course import COURSE, exercise_called

PRELUDE = """
import collections, contextlib, functools, itertools, json, sqlite3, threading, uuid
from memorylab import Turn
from memorylab.worked.sqlite_history import SCHEMA
"""


def run(source):
    namespace = {"__name__": "__main__"}
    exec(PRELUDE + source, namespace)
    return namespace


def check_here(exercise_id, answer):
    """As `check` does in a notebook: in the process that owns the servers."""
    exercise = exercise_called(exercise_id)
    for sentence in filter(None, map(servers.missing, exercise.needs)):
        pytest.skip(sentence)
    first_cell = COURSE.lesson_of(exercise_id).master["cells"][1]["source"]
    namespace = run(f"{first_cell}\n{source_of(exercise_id, answer)}")
    return examine(
        exercise, partial(drive_cases, exercise.drive, namespace, exercise.name), [0], COURSE.hooks
    )


@pytest.mark.parametrize("exercise_id", ["redis_history", "postgres_history"])
def test_the_monitors_own_statements_are_not_taken_for_the_answers(exercise_id, monkeypatch):
    monkeypatch.setattr(monitor, "POLL_SECONDS", 0.005)
    verdict = check_here(exercise_id, edit())
    assert verdict.status == "passed", verdict.feedback


def test_a_lock_inside_python_neither_hangs_nor_fails_a_right_answer(monkeypatch):
    monkeypatch.setattr(probe, "PATIENCE_SECONDS", 0.05)
    locked = edit(
        "class SQLiteHistory:",
        "LOCK = threading.Lock()\nclass SQLiteHistory:",
        'with self.db:\n            self.db.execute("BEGIN',
        'with LOCK, self.db:\n            self.db.execute("BEGIN',
    )
    assert check_here("sqlite_history", locked).status == "passed"


@pytest.mark.parametrize("exercise_id", ["sqlite_history", "postgres_history"])
def test_a_race_ends_the_same_way_every_time(exercise_id):
    answer, _ = known(exercise_id).wrong["numbers a turn with no lock"]
    first, second = (check_here(exercise_id, answer) for _ in range(2))
    assert first == second
    assert [rule.name for rule in first.rules if not rule.held] == ["two writers"]


def test_a_check_leaves_sqlite_as_it_found_it():
    connect = sqlite3.connect
    check_here("sqlite_history", edit())
    assert sqlite3.connect is connect
