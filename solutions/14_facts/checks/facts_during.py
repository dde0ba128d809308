"""Lesson 14: what was true in a period."""

import sqlite3
from contextlib import closing
from datetime import date, timedelta
from itertools import pairwise
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from solutions.shared import awkward
from solutions.shared.mismatch import escaped, mismatch

from ._table import VALUES, Row, table_with


def _moves(user_id: str, cities: list[str], days: list[date], turn: int = 1) -> list[Row]:
    periods = pairwise([*(day.isoformat() for day in days), None])
    return [
        [user_id, "city", city, *period, turn + 3 * number]
        for number, (city, period) in enumerate(zip(cities, periods, strict=True))
    ]


def cases(random: Random) -> list[Case]:
    def case(kind: str, about: str, rows: list[Row], first: date, last: date, **ask: str) -> Case:
        ask = {"user_id": "maya", "attribute": "city"} | ask
        who, attribute = escaped(ask["user_id"]), ask["attribute"]
        call = _(t"{about} Asked for the `{attribute}` of {who} from {first} to {last}:")
        return Case(kind, call, {"rows": rows, "first": str(first), "last": str(last)} | ask)

    def day(offset: int) -> date:
        return start + timedelta(offset)

    start, (a, b, c) = date(2027, 1, random.randint(5, 25)), random.sample(VALUES["city"], 3)
    one, two, three = day(0), day(40), day(80)
    rows = _moves("maya", [a, b, c], [one, two, three], random.randint(1, 9))
    story = _(t"Maya moved to {a} on {one}, to {b} on {two} and to {c} on {three}.")
    spans = {
        "plain": [(5, 10), (30, 50), (-5, 70), (-20, -10)],
        "current": [(90, 95), (10, 100), (9000, 9001)],
        "edges": [(40, 45), (30, 40), (39, 39), (40, 40), (80, 80), (79, 79), (0, 0), (-1, -1)],
    }
    found = [case(k, story, rows, day(x), day(y)) for k in spans for x, y in spans[k]]

    gap = [rows[0], rows[2]]
    about = _(t"Maya's city was retracted on {two}, and she had none until {three}.")
    found += [case("plain", about, gap, day(50), day(60))]
    found += [case("edges", about, gap, two, day(79)), case("edges", about, gap[:1], two, day(99))]
    corrected = _moves("maya", [a, b, c], [one, two, two])
    about = _(t"Maya said {b} on {two}, and corrected it to {c} on the same day.")
    found += [case("edges", about, corrected, day(x), day(y)) for x, y in ((30, 50), (40, 40))]

    others = [*_moves("budi", [b], [one]), *rows, ["maya", "coffee", "Gayo", str(one), None, 2]]
    others += [["budi", "coffee", "Flores", str(one), str(two), 3]]
    about = _("The table has two users and two attributes.")
    found += [
        case("owner", about, others, one, three, user_id=user_id, attribute=attribute)
        for user_id in ("maya", "budi", "dewi")
        for attribute in ("city", "coffee")
    ]

    shuffled = [[*row[:5], turn] for row, turn in zip(rows, (7, 2, 5), strict=True)]
    about = _("The rows and their turn numbers are not in date order.")
    found += [case("order", about, [shuffled[n] for n in (2, 0, 1)], one, three)]
    for cities in (["Medan", "Bogor", "Medan"], ["Medan", "Medan", "Bogor"]):
        again = [[*row[:5], 4] for row in _moves("maya", cities, [one, two, three])]
        found += [case("order", _("Two rows have the same value and turn."), again, one, three)]

    fixed = date(2027, 1, 1)
    for near in awkward.NEAR_IDS:
        both = [row for n in (0, 1) for row in _moves(near.value[n], [VALUES["city"][n]], [fixed])]
        found += [case("owner", _(near.about), both, fixed, fixed, user_id=u) for u in near.value]
    texts = [*(text.value for text in awkward.TEXTS), awkward.long_text(Random(0))]
    texts += map(str, range(awkward.PAST_A_THOUSAND))
    days = [fixed + timedelta(n) for n in range(len(texts))]
    about = _("Maya has more than a thousand rows, and some have unusual text.")
    return [*found, case("order", about, _moves("maya", texts, days), fixed, days[-1])]


def drive(
    answer: Any, rows: list[Row], user_id: str, attribute: str, first: str, last: str
) -> list[list[Any]]:
    with closing(table_with(rows)) as db:
        pairs = answer(db, user_id, attribute, date.fromisoformat(first), date.fromisoformat(last))
        if not isinstance(pairs, list) or not all(map(_is_pair, pairs)):
            got = brief(pairs)
            raise WrongResult(_(t"It returned `{got}`. Return a list of `(value, turn)` pairs."))
        return [list(pair) for pair in pairs]


def _is_pair(item: object) -> bool:
    return isinstance(item, tuple | list | sqlite3.Row) and len(item) == 2


def _why_not(row: Row, given: Given) -> str:
    """Why a row is no part of the answer, if it is not."""
    user_id, attribute, _value, start, end, _turn = row
    if user_id != given["user_id"]:
        return _(
            "That row is another user's. Compare `user_id` exactly, in every part of the query."
        )
    if attribute != given["attribute"]:
        return _("That row has another attribute.")
    if start == end:
        return _("That row starts and ends on the same day, so it was never true.")
    if start > given["last"]:
        return _(t"That row starts on {start}, which is after `last`.")
    if end and end <= given["first"]:
        return _(t"That row has `valid_to` {end}, and is not true on that day or later.")
    return ""


def _why(row: Row, given: Given) -> str:
    start, end = row[3:5]
    if start == given["last"]:
        return _("That row starts on `last`, and both `valid_from` and `last` are included.")
    if end is None:
        return _("That row is current: its `valid_to` is `NULL`, so it has no end.")
    return _(t"That row lasts from {start} until {end}. One day in common is enough.")


def _right_rows(given: Given, seen: list[list[Any]]) -> Finding:
    def pair(row: Row) -> list[Any]:
        return [row[2], row[5]]

    rows = sorted((row for row in given["rows"] if not _why_not(row, given)), key=lambda r: r[3])
    expected = [*map(pair, rows)]
    if not (difference := mismatch(seen, expected, "result")):
        return None
    if len(expected) > awkward.PAST_A_HUNDRED:
        return _(t"{difference} Return every row, with its value exactly as it is stored.")
    got, due = (brief([*map(tuple, pairs)]) for pairs in (seen, expected))
    extra = [row for row in given["rows"] if pair(row) in seen and pair(row) not in expected]
    missing = [row for row in rows if pair(row) not in seen]
    if extra:
        value, reason = brief(extra[0][2]), _why_not(extra[0], given)
        advice = _(t"{value} does not belong. {reason}")
    elif any(each not in expected for each in seen):
        advice = _("Each pair is a row's `value`, then its `turn`.")
    elif missing:
        value, reason = brief(missing[0][2]), _why(missing[0], given)
        advice = _(t"{value} is missing. {reason}")
    elif len(seen) != len(expected):
        advice = _("Return one pair for each row, even if two pairs are equal.")
    else:
        advice = _("Sort by `valid_from`, the earliest first.")
    return _(t"It returned `{got}`; expected `{due}`. {advice}")


EXERCISE = Exercise(
    id="facts_during",
    name="facts_during",
    title="Look up a period",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("rows in the period", "plain")(_right_rows),
        rule("current rows", "current", if_crash="A current row has no `valid_to`.")(_right_rows),
        rule("first and last days", "edges", weight=2)(_right_rows),
        rule("one user and attribute", "owner", if_crash="Pass values with `?`.")(_right_rows),
        rule("every row in order", "order")(_right_rows),
    ),
    hints=(
        "A row shares a day with the period if it starts on or before `last`, and has not ended "
        "on or before `first`.",
        "Put brackets around the part with `OR`: `AND (valid_to IS NULL OR ...)`. A row that has "
        "ended also needs `valid_to > valid_from`. Finish with `ORDER BY valid_from`.",
    ),
    off_limits=("memorylab.worked.facts:facts_during",),
)
