from datetime import date
from random import Random

from autograder.checking.questions import Numbers, question, shuffled
from autograder.language import N_, _

CITIES = ["Bogor", "Medan", "Malang", "Depok", "Bandung", "Semarang"]
WEEKDAYS = [
    N_("Monday"),
    N_("Tuesday"),
    N_("Wednesday"),
    N_("Thursday"),
    N_("Friday"),
    N_("Saturday"),
    N_("Sunday"),
]


def _messages(r: Random) -> Numbers:
    first, *unused = shuffled(r, CITIES)
    latest, said = first, []
    for kind in shuffled(r, range(4)):
        city = unused.pop()
        said += [
            [(latest, True)],
            [(city, True)],
            [(city, False)],
            [(latest, False), (city, True)],
        ][kind]
        latest = city if kind % 2 else latest
    return {"first": first, "said": said}


@question(
    title="Which action for each fact",
    hint="After each message, write down the current city, or that there is none.",
    today={
        "first": "Bogor",
        "said": [
            ("Bogor", True),
            ("Medan", True),
            ("Bogor", False),
            ("Medan", False),
            ("Depok", True),
        ],
    },
    draw=_messages,
)
def q_fact_actions(first: str, said: list[tuple[str, bool]]) -> str:
    lines = [
        _(t"“I live in {city}.”") if is_true else _(t"“I do not live in {city}.”")
        for city, is_true in said
    ]
    messages = "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))
    return _(
        t"Budi's current city is {first}. He sends these five messages, in order. Which action does "
        t"`reconcile_facts` take for each? Answer with a list of five words, each of them `'add'`, "
        t"`'replace'`, `'retract'` or `'nothing'`.\n\n{messages}"
    )


@question(
    title="Days in a validity period",
    hint="`valid_from` is the first day on which a row is true. `valid_to` is the first day on "
    "which it is not.",
    today={"left": 9, "back": 22},
    draw=lambda r: {"left": r.randint(3, 14), "back": r.randint(17, 29)},
)
def q_days_valid(left: int, back: int) -> str:
    away, home = date(2027, 3, left), date(2027, 3, back)
    rows = (
        "```text\nvalue   valid_from   valid_to\n"
        f"Bogor   2027-01-11   {away}\nMedan   {away}   {home}\nBogor   {home}   NULL\n```"
    )
    return _(
        t"These are all of Dewi's rows for `city`. On how many of the 31 days of March 2027 was "
        t"her city Bogor? Answer with a number.\n\n{rows}"
    )


def _days(r: Random) -> Numbers:
    said, ahead = r.randint(1, 9), r.randint(1, 7)
    weekday = date(2027, 6, said + ahead).weekday()
    return {"said": said, "weekday": weekday, "read": said + ahead + r.randint(1, 7)}


@question(
    title="Resolved early or late",
    hint="Find the first such weekday after the day of the message. Then do the same from the day "
    "on which the words are read.",
    today={"said": 8, "weekday": 4, "read": 21},
    draw=_days,
)
def q_which_weekday(said: int, weekday: int, read: int) -> str:
    said_on, named = _(WEEKDAYS[date(2027, 6, said).weekday()]), _(WEEKDAYS[weekday])
    return _(
        t"On {said_on} {said} June, Tom asks for a delivery “next {named}”. Bot A resolves the words "
        t"when it stores them. Bot B stores the words, and resolves them on {read} June as if Tom had "
        t"just said them. Both use this lesson's rule. Which day of the month does each bot get? "
        t"Answer with a list of two numbers, A's first."
    )
