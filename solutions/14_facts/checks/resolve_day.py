"""Lesson 14: turning "next Tuesday" into a date."""

from datetime import date, timedelta
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from solutions.shared import awkward
from solutions.shared.mismatch import contrasted

WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
OTHER_VALUES = [
    *("Bogor", "Tuesday", "the day after tomorrow", "2027-05-25", "25 May", "20270525"),
    *("next week", "Next Month", "next", "last Tuesday", "this Friday", "next Tue", "yesterday"),
    *("next Tuesday morning", "not next Tuesday", "tomorrow morning", "not today", "today's"),
    *("next Mondays", "next next Friday", "next birthday", "next today"),
]
# Before the end of a month, of a year, and of February in a leap year and in another.
ENDS = [date(2027, 4, 30), date(2027, 12, 31), date(2028, 2, 28), date(2027, 2, 28)]


def cases(random: Random) -> list[Case]:
    def case(kind: str, value: str, said_on: date) -> Case:
        call = (
            f"`resolve_day({brief(value)}, date({said_on.year}, {said_on.month}, {said_on.day}))`:"
        )
        return Case(kind, call, {"value": value, "said_on": said_on.isoformat()})

    day = date(2027, random.randint(2, 11), random.randint(1, 14))
    week = [day + timedelta(days) for days in range(7)]
    pairs = [(name, said_on) for said_on in week for name in WEEKDAYS]
    pairs.sort(key=lambda pair: pair[0] == WEEKDAYS[pair[1].weekday()])
    capitals = ["Today", "TOMORROW", "Next Friday", "next sunday", "NEXT MONDAY"]
    return [
        *(case("near", value, on) for on in (day, *ENDS) for value in ("today", "tomorrow")),
        *(case("weekday", f"next {name}", said_on) for name, said_on in pairs),
        *(case("weekday", f"next {name}", on) for on in ENDS for name in WEEKDAYS[::3]),
        *(case("capitals", value, day) for value in capitals),
        *(case("other", value, day) for value in OTHER_VALUES),
        *(case("other", text.value, ENDS[0]) for text in awkward.TEXTS),
        case("other", awkward.long_text(Random(0)), ENDS[0]),
    ]


def drive(answer: Any, value: str, said_on: str) -> str:
    result = answer(value, date.fromisoformat(said_on))
    if not isinstance(result, str):
        got = brief(result)
        if isinstance(result, date):
            raise WrongResult(_(t"It returned `{got}`. Return text: use `isoformat()`."))
        raise WrongResult(
            _(t"It returned `{got}`. Return text, also for a value that names no day.")
        )
    return result


def _right_day(given: Given, seen: str) -> Finding:
    said_on, words = date.fromisoformat(given["said_on"]), given["value"].lower()
    if words in ("today", "tomorrow"):
        due = said_on + timedelta(words == "tomorrow")
    else:
        weekday = WEEKDAYS.index(words.removeprefix("next ").title())
        due = said_on + timedelta((weekday - said_on.weekday()) % 7 or 7)
    if seen == due.isoformat():
        return None
    if seen.lower() == words:
        advice = _("The phrase was not recognised. Do you compare it in small letters?")
    elif not words.startswith("next"):
        advice = _(
            "Count from `said_on` with a `timedelta`, and return the result's `isoformat()`."
        )
    elif seen == said_on.isoformat():
        advice = _("It was said on that same weekday, so the next one is 7 days later.")
    else:
        advice = _("Take the first such weekday after `said_on`, which is 1 to 7 days later.")
    got = brief(seen)
    return _(t"It returned {got}; expected '{due}'. {advice}")


@rule("other values stay", "other", guard=True, if_crash="A value can be any text.")
def unchanged(given: Given, seen: str) -> Finding:
    if seen == given["value"]:
        return None
    got, due = contrasted(seen, given["value"])
    return _(
        t"It returned {got}; expected {due}. The whole value is not one of the nine phrases, "
        t"so return it exactly as it came."
    )


EXERCISE = Exercise(
    id="resolve_day",
    name="resolve_day",
    title="Resolve a day",
    points=1,
    cases=cases,
    drive=drive,
    rules=(
        rule("today and tomorrow", "near", if_crash="A `timedelta` can cross the end of a month.")(
            _right_day
        ),
        rule("the next weekday", "weekday", weight=2)(_right_day),
        rule("capital letters", "capitals")(_right_day),
        unchanged,
    ),
    hints=(
        "Work out how many days later the value is. Then return "
        "`(said_on + timedelta(days=...)).isoformat()`.",
        "Try each of the 7 days after `said_on`. For each, compare `value.lower()` with "
        '`"next " + WEEKDAYS[day.weekday()]`.',
    ),
    off_limits=("memorylab.worked.facts:resolve_day",),
)
