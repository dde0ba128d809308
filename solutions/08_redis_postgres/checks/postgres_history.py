"""Lesson 08: the history contract on PostgreSQL."""

from importlib import import_module
from typing import Any

from autograder.checking.exercise import Exercise
from solutions.shared.stores.history_cases import history_cases
from solutions.shared.stores.history_driver import Trial
from solutions.shared.stores.history_rules import HISTORY_RULES


def drive(answer: Any, postgres_url: str, **given: Any) -> Any:
    from solutions.shared.stores.probes.on_postgres import PostgresProbe

    return Trial.run(answer, PostgresProbe(postgres_url), **given)


EXERCISE = Exercise(
    id="postgres_history",
    name="PostgresHistory",
    title="A history in PostgreSQL",
    points=3,
    cases=history_cases,
    drive=drive,
    rules=HISTORY_RULES,
    hints=(
        "Store one row a turn, with the whole turn as JSON in a `text` column. An append is then "
        "a single INSERT, which is all or nothing by itself.",
        "Let the database number the rows (`id bigint GENERATED ALWAYS AS IDENTITY`), so that two "
        "writers never pick the same number. Keep conversation ids as `text`.",
        "Make `(conversation_id, id)` the primary key, or index it. `ORDER BY id DESC LIMIT %s` "
        "then reads only the newest rows; reverse them in Python.",
    ),
    off_limits=("memorylab.worked.postgres_history:PostgresHistory",),
    needs=("postgres",),
    restarts=True,
    warm_up=lambda: import_module("solutions.shared.stores.probes.on_postgres"),
)
