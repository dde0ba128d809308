"""Lesson 14: storing a message's facts, without ever losing both the old and the new."""

import sqlite3
from collections import Counter
from contextlib import closing
from datetime import date, timedelta
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.checking.sequences import sequence_case
from autograder.language import _
from memorylab.shop.facts import Fact
from solutions.shared import awkward
from solutions.shared.mismatch import contrasted, escaped

from ._table import COLUMNS, VALUES, Row, table_with

type Stated = tuple[str, str, bool]  # attribute, value, is_true

_SHOWN = 4  # messages, and facts of a message, in a case's description


class Step(TypedDict):
    user_id: str
    facts: list[Stated]
    day: str
    turn: int
    failing_write: int  # counted from 1; with 0, none fails


class After(TypedDict):
    actions: list[Any] | None  # None if the database's error came through
    write_failed: bool
    in_transaction: bool
    added: list[list[Any]]  # the rows that differ from those before the step
    removed: list[list[Any]]


def _describe(steps: list[Step]) -> str:
    def one(step: Step) -> str:
        shown = [f"{name} {'=' if true else '≠'} {escaped(v)}" for name, v, true in step["facts"]]
        facts = ", ".join(shown[:_SHOWN] + ["…"] * (len(shown) > _SHOWN))
        who, day, turn = escaped(step["user_id"]), step["day"], step["turn"]
        return _(t"Turn {turn}, on {day}: {who} states `[{facts}]`.")

    count = len(steps)
    return " ".join(map(one, steps)) if count <= _SHOWN else _(t"Over {count} messages:")


def _steps(
    random: Random, *messages: list[Stated], users: list[str] | None = None, failing: int = 0
) -> list[Step]:
    """`failing` is the write that fails in the last message."""
    day, turn = date(2027, 1, random.randint(1, 28)), random.randint(1, 9)
    return [
        {
            "user_id": users[n] if users else "maya",
            "facts": facts,
            "day": str(day + timedelta(9 * n)),
            "turn": turn + 2 * n,
            "failing_write": failing if n == len(messages) - 1 else 0,
        }
        for n, facts in enumerate(messages)
    ]


def _mixed(random: Random) -> list[Step]:
    def fact() -> Stated:
        attribute = random.choice(["city", "city", "coffee"])
        return attribute, random.choice(VALUES[attribute][:3]), random.random() < 0.65

    steps, day = [], date(2027, 2, 1)
    for turn in range(1, 41):
        day += timedelta(random.choice([0, 1, 12]))
        facts = [fact() for _n in range(random.randint(1, 3))]
        who, failing = random.choice(["maya", "budi"]), random.choice([0, 0, 0, 0, 0, 1, 2])
        steps.append(Step(user_id=who, facts=facts, day=str(day), turn=turn, failing_write=failing))
    return steps


def cases(random: Random) -> list[Case]:
    def case(kind: str, *messages: list[Stated], using: Random = random, **more: Any) -> Case:
        return sequence_case(kind, _steps(using, *messages, **more), _describe, rows=[])

    def yes(city: str) -> Stated:
        return "city", city, True

    def no(city: str) -> Stated:
        return "city", city, False

    a, b, c = random.sample(VALUES["city"], 3)
    gayo, fixed = ("coffee", "Gayo", True), Random(0)
    saved = [["maya", "city", b, "2026-03-01", "2026-06-01", 1]]
    saved += [["maya", "city", a, "2026-06-01", None, 2]]
    stored = _(t"The table already holds Maya's earlier city, {b}, and her current one, {a}.")
    near = [user_id for pair in awkward.NEAR_IDS for user_id in pair.value]
    texts = [text.value for text in awkward.TEXTS if text.value]
    long = awkward.long_text(Random(0))
    alike = ["Bogor", "Bogor Barat", "Bogor", "B_gor", "%", "Bógor", "7", "007", long, f"{long}!"]
    return [
        case("new", [yes(a)], [gayo], []),
        case("new", [yes(a)], [yes(b)], [yes(c)], [yes(a)]),
        case("new", [yes(a), gayo], [yes(b)]),
        Case("new", stored, {"rows": saved, "steps": _steps(random, [yes(b)])}),
        case("same", [yes(a)], [yes(a)]),
        case("same", [yes(a)], [yes(a.upper())], [no(a.lower())]),
        case("same", [yes("Évora")], [yes("évora")], [no("ÉVORA")]),
        case("denied", [yes(a), gayo], [no(a)], [no(a)], [yes(a)]),
        case("denied", [no(a)], [yes(a)], [no(b)]),
        case("denied", [yes(a)], [yes(b), no(a)]),
        case("denied", [yes(a)], [no(a), yes(b)]),
        case("denied", [yes(a)], [("coffee", a, False)], [("coffee", a, True)]),
        case("failure", [yes(a)], [yes(b)], failing=2),
        case("failure", [yes(a)], [yes(b)], failing=1),
        case("failure", [yes(a)], [no(a), yes(b)], failing=2),
        case("failure", [yes(a)], [gayo, yes(b)], failing=3),
        sequence_case("mixed", _mixed(random), _describe, rows=[]),
        case("mixed", [yes(a), yes(b), yes(a), yes(a), no(a), yes(a)]),
        case("mixed", [yes(a)], [yes(b)], [no(a)], [yes(c)], users=["maya", "budi"] * 2),
        case(
            "mixed",
            *([yes(city)] for city in ("Bogor", "Medan") for _id in near),
            users=near * 2,
            using=fixed,
        ),
        case("mixed", *([yes(text), yes(text)] for text in texts), using=fixed),
        case("mixed", *([yes(text)] for text in alike), using=fixed),
        case("mixed", [yes("Bogor Barat")], [no("Bogor")], [no("%")], using=fixed),
        case("mixed", [yes(str(n)) for n in range(awkward.PAST_A_HUNDRED)], using=fixed),
    ]


class _FullDisk:
    """Makes one chosen write fail, whatever statement makes it."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.writes_left, self.failed = 0, False
        db.create_function("write_fails", 0, self._write_fails)
        for event in ("INSERT", "UPDATE", "DELETE"):
            db.execute(f"""CREATE TEMP TRIGGER on_{event} BEFORE {event} ON facts
                           BEGIN SELECT RAISE(ABORT, 'the disk is full') WHERE write_fails(); END""")

    def _write_fails(self) -> bool:
        self.writes_left -= 1
        self.failed |= self.writes_left == 0
        return self.writes_left == 0


def drive(answer: Any, rows: list[Row], steps: list[Step]) -> list[After]:
    seen: list[After] = []
    with closing(table_with(rows)) as db:
        disk, before = _FullDisk(db), Counter(map(tuple, rows))
        for step in steps:
            disk.writes_left, disk.failed = step["failing_write"], False
            actions = _actions(answer, db, step, disk)
            now = Counter(map(tuple, db.execute(f"SELECT {', '.join(COLUMNS)} FROM facts")))
            seen.append(
                {
                    "actions": actions,
                    "write_failed": disk.failed,
                    "in_transaction": db.in_transaction,
                    "added": [*map(list, (now - before).elements())],
                    "removed": [*map(list, (before - now).elements())],
                }
            )
            before = now
    return seen


def _actions(answer: Any, db: sqlite3.Connection, step: Step, disk: _FullDisk) -> list[Any] | None:
    facts = [
        Fact.model_validate({"attribute": attribute, "value": value, "is_true": is_true})
        for attribute, value, is_true in step["facts"]
    ]
    try:
        actions = answer(db, step["user_id"], facts, date.fromisoformat(step["day"]), step["turn"])
    except sqlite3.Error:
        if disk.failed:
            return None
        raise
    if isinstance(actions, list):
        return list(snapshot(actions))
    if disk.failed:
        return []
    got = brief(actions)
    raise WrongResult(_(t"It returned `{got}`. Return a list with one action for each fact."))


def _apply(rows: list[Row], step: Step) -> list[str]:
    """The contract, on a list of rows."""
    actions = []
    for attribute, value, is_true in step["facts"]:
        slot = [step["user_id"], attribute]
        row = next((row for row in rows if row[:2] == slot and row[4] is None), None)
        if is_true == (row is not None and row[2].lower() == value.lower()):
            actions.append("nothing")
            continue
        actions.append(("replace" if row else "add") if is_true else "retract")
        if row:
            row[4] = step["day"]
        if is_true:
            rows.append([*slot, value, step["day"], None, step["turn"]])
    return actions


def _after_failure(after: After) -> Finding:
    if after["actions"] is not None:
        return _("A write failed, but no error came out. Let it through, so that the caller knows.")
    if after["in_transaction"]:
        return _("A write failed, and the transaction is still open. `with db:` would undo it.")
    if after["added"] or after["removed"]:
        row = _shown((after["added"] or after["removed"])[0])
        return _(
            t"A write failed, but an earlier change to the row `{row}` was saved. That can lose both "
            t"the old fact and the new one. Put the whole loop in one transaction."
        )
    return None


def _shown(row: Row) -> str:
    return f"({', '.join(map(brief, row))})"


def _wrong_action(step: Step, got: list[Any], due: list[str]) -> str:
    if len(got) != len(due):
        count, facts = len(got), len(due)
        return _(t"The list of actions has length {count}; expected {facts}, one for each fact.")
    index = next(n for n in range(len(due)) if got[n] != due[n])
    _attribute, value, is_true = step["facts"][index]
    advice = {
        "add": _("This user has no current row for that attribute. Other rows do not count."),
        "replace": _("At that moment, this user's current row has another value."),
        "retract": _("It denies the value of the current row, if you ignore capital letters."),
        "nothing": _("The current row already has that value, if you ignore capital letters.")
        if is_true
        else _("A fact that is not true may end only a current row with the same value."),
    }[due[index]]
    shown, action, right = escaped(value), brief(got[index]), brief(due[index])
    return _(t"For {shown} the action is {action}; expected {right}. {advice}")


def _wrong_rows(step: Step, extra: list[Row], missing: list[Row]) -> str:
    for due in missing:
        for got in extra:
            differing = [
                n
                for n, pair in enumerate(zip(got, due, strict=False))
                if len({*map(repr, pair)}) > 1
            ]
            if len(differing) == 1:
                [n] = differing
                row, column, found, wanted = _shown(due), COLUMNS[n], brief(got[n]), brief(due[n])
                if isinstance(got[n], str) and isinstance(due[n], str):
                    found, wanted = contrasted(got[n], due[n])
                advice = _(
                    "A new row holds exactly what was given. Ending a row changes only `valid_to`, "
                    "and only in this user's current row for that attribute."
                )
                return _(t"The row `{row}` has `{column}` {found}; expected {wanted}. {advice}")
    if missing:
        row = _shown(missing[0])
        if missing[0][4] is None and missing[0][5] == step["turn"]:
            return _(t"The table lacks the new row `{row}`. Both 'add' and 'replace' add a row.")
        return _(t"The table lacks the row `{row}`. End an old row, but never delete it.")
    row = _shown(extra[0])
    return _(
        t"The table has the extra row `{row}`. Only 'add' and 'replace' add a row, and only one."
    )


def _without(rows: list[Row], others: list[Row]) -> list[Row]:
    left = Counter(map(repr, rows)) - Counter(map(repr, others))
    return [row for row in rows if repr(row) in left]


def _follows_the_table(given: Given, seen: list[After]) -> Finding:
    rows = [list(row) for row in given["rows"]]
    if len(seen) != len(given["steps"]):
        return _("Not every message was stored.")
    for step, after in zip(given["steps"], seen, strict=True):
        if problem := _after_failure(after) if after["write_failed"] else _step(rows, step, after):
            turn = step["turn"]
            return _(t"In turn {turn}: {problem}")
    return None


def _step(rows: list[Row], step: Step, after: After) -> Finding:
    before = Counter(map(tuple, rows))
    due = _apply(rows, step)
    if after["actions"] != due:
        return _wrong_action(step, after["actions"] or [], due)
    now = Counter(map(tuple, rows))
    added, removed = ([*map(list, c.elements())] for c in (now - before, before - now))
    extra = _without(after["added"], added) + _without(removed, after["removed"])
    missing = _without(added, after["added"]) + _without(after["removed"], removed)
    if extra or missing:
        return _wrong_rows(step, extra, missing)
    if after["in_transaction"]:
        return _("The writes are not committed. `with db:` commits when its block ends.")
    return None


EXERCISE = Exercise(
    id="reconcile_facts",
    name="reconcile_facts",
    title="Reconcile",
    points=3,
    cases=cases,
    drive=drive,
    rules=(
        rule("add and replace", "new", weight=2)(_follows_the_table),
        rule("the same value again", "same")(_follows_the_table),
        rule("retract", "denied", weight=2, if_crash="There may be no current row.")(
            _follows_the_table
        ),
        rule("all writes or none", "failure", weight=2)(_follows_the_table),
        rule("many users and messages", "mixed", if_crash="Pass values with `?`.")(
            _follows_the_table
        ),
    ),
    hints=(
        "For each fact, first read the current row: `WHERE user_id = ? AND attribute = ? AND "
        "valid_to IS NULL`. `fetchone()` gives `None` if there is none.",
        "Choose the action first, comparing the values with `lower()` in Python. Then `replace` "
        "and `retract` need an `UPDATE`, and `replace` and `add` need an `INSERT`.",
        "Put `with db:` around the whole loop, and do not commit inside it. The `UPDATE` needs the "
        "same `WHERE` as the `SELECT`, or it also changes rows that ended earlier.",
    ),
    off_limits=("memorylab.worked.facts:reconcile_facts",),
)
