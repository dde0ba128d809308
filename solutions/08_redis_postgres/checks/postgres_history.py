"""Lesson 08: the history contract on PostgreSQL."""

from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from autograder.checking.driving import WrongResult
from autograder.checking.exercise import Exercise
from autograder.language import _
from solutions.shared.stores.history_cases import history_cases
from solutions.shared.stores.history_driver import Scripts
from solutions.shared.stores.history_rules import HISTORY_RULES
from solutions.shared.stores.history_traces import ManyTurns, Trace

if TYPE_CHECKING:
    from solutions.shared.stores.probes.on_postgres import PostgresProbe


class _PostgresScripts(Scripts):
    _probe: PostgresProbe

    def many_turns(self) -> ManyTurns:
        """Filling a counter would take too long, so we ask the server for its type."""
        seen = super().many_turns()
        if self._probe.has_small_counter():
            raise WrongResult(
                _(
                    "A `smallint` numbers the rows, so after 32,767 of them no turn can be saved. "
                    "Use `bigint`."
                )
            )
        return seen


def drive(answer: Any, postgres_url: str, **given: Any) -> Trace:
    from solutions.shared.stores.probes.on_postgres import PostgresProbe

    # Making tables costs more than most cases, so they stay. A case that raises runs again in an
    # empty database, in case what the others left was the cause.
    with suppress(Exception):
        return cast(
            "Trace",
            _PostgresScripts.run(answer, PostgresProbe(postgres_url, keeps_tables=True), **given),
        )
    return cast("Trace", _PostgresScripts.run(answer, PostgresProbe(postgres_url), **given))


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
