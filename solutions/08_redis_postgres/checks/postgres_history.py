"""Lesson 08: the history contract on PostgreSQL."""

from contextlib import suppress
from importlib import import_module
from typing import Any, cast

from autograder.checking.exercise import Exercise
from solutions.shared.stores.history_cases import history_cases
from solutions.shared.stores.history_driver import Scripts
from solutions.shared.stores.history_rules import HISTORY_RULES
from solutions.shared.stores.history_traces import Trace


def drive(answer: Any, postgres_url: str, **given: Any) -> Trace:
    from solutions.shared.stores.probes.on_postgres import PostgresProbe

    # Making tables costs more than most cases, so they stay. A case that raises runs again in an
    # empty database, in case what the others left was the cause.
    with suppress(Exception):
        return cast(
            "Trace", Scripts.run(answer, PostgresProbe(postgres_url, keeps_tables=True), **given)
        )
    return cast("Trace", Scripts.run(answer, PostgresProbe(postgres_url), **given))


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
