"""Lesson 07: the history contract on SQLite."""

from typing import Any, cast

from autograder.checking.exercise import Exercise
from solutions.shared.stores.history_cases import history_cases
from solutions.shared.stores.history_driver import Scripts
from solutions.shared.stores.history_rules import HISTORY_RULES
from solutions.shared.stores.history_traces import Trace
from solutions.shared.stores.probes.on_sqlite import SQLiteProbe, namespace_of


def drive(answer: Any, **given: Any) -> Trace:
    return cast("Trace", Scripts.run(answer, SQLiteProbe(namespace_of(answer)), **given))


EXERCISE = Exercise(
    id="sqlite_history",
    name="SQLiteHistory",
    title="A history in SQLite",
    points=4,
    cases=history_cases,
    drive=drive,
    rules=HISTORY_RULES,
    hints=(
        "Start with `create`: make an id with `uuid.uuid4().hex`, and insert it with the user's "
        "id inside `with self.db:`, which commits.",
        "`append` and `load` both begin by asking whether `conversations` has a row with this id "
        "and this user. Write that once, as a method that raises LookupError.",
        "In `append`, open `with self.db:`, execute `BEGIN IMMEDIATE`, and only then read "
        "`max(turn)`. Insert each message under the next turn number, with its position.",
    ),
    off_limits=("memorylab.worked.sqlite_history:SQLiteHistory",),
    restarts=True,
)
