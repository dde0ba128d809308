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
from solutions.shared.stores.probes.amnesia import Amnesia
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


COUNTERS = {
    "a rebound global": "n = 0\ndef count():\n global n; n += 1; return n",
    "a global made later": "def count():\n global n; n = globals().get('n', 0) + 1; return n",
    "a nested list": "d = {0: ([],)}\ndef count(): d[0][0].append(1); return len(d[0][0])",
    "a default argument": "def count(seen=set()): seen.add(len(seen)); return len(seen)",
    "a closure": "def make(n=0):\n def count():\n  nonlocal n; n += 1; return n\n"
    " return count\ncount = make()",
    "a base class": "class A: n = 0\nclass B(A): pass\ndef count(): B.__base__.n += 1; return B.n",
    "an object": "class A: n = 0\na = A()\ndef count(): a.n += 1; return a.n",
    "thread-local": "t = threading.local()\ndef count(): t.n = getattr(t, 'n', 0) + 1; return t.n",
    "an iterator": "class A: ids = itertools.count(1)\ndef count(): return next(A.ids)",
    "behind a decorator": "q = collections.deque()\n@contextlib.contextmanager\n"
    "def tick(): q.append(1); yield len(q)\ndef count():\n with tick() as n: return n",
}


@pytest.mark.parametrize("place", COUNTERS)
def test_amnesia_forgets_what_a_new_process_would(place):
    count = run(COUNTERS[place])["count"]
    amnesia = Amnesia(count)
    for _ in range(2):
        assert [count(), count()] == [1, 2]
        amnesia.strike()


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
