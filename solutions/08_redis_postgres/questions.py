from random import Random

from autograder.checking.questions import Numbers, question, shuffled
from autograder.language import _, listed


@question(
    title="Turns left after three writers",
    hint="Only the last write counts. How many turns had that worker read?",
    today={"held": 5, "workers": ["A", "B", "C"]},
    draw=lambda r: {"held": r.randint(3, 60), "workers": shuffled(r, "ABC")},
)
def q_turns_after_race(held: int, workers: list[str]) -> str:
    a, b, c = workers
    return _(
        t"A conversation is stored as one JSON string, and holds {held} turns. Workers A, B and C "
        t"each read it, "
        t"add one turn to their copy and write the copy back, in this order:\n\n"
        t"> {a} reads, {b} reads, {a} writes, {c} reads, {c} writes, {b} writes.\n\nHow many turns "
        t"does it hold now?"
    )


def _appends(r: Random) -> Numbers:
    ttl = r.randrange(20, 125, 5)
    first, second = sorted(r.sample(range(2, ttl), 2))
    return {"ttl": ttl, "first": first, "second": second}


@question(
    title="When a half-renewed conversation expires",
    hint="Follow each key by itself: when was its TTL last set? `load` checks the owner first.",
    today={"ttl": 30, "first": 10, "second": 25},
    draw=_appends,
)
def q_expiry_minutes(ttl: int, first: int, second: int) -> str:
    return _(
        t"The TTL is {ttl} minutes. A conversation is created at minute 0, and turns are appended "
        t"at minutes {first} and {second}. "
        t"But `append` renews only the list of turns, and not the key that names the owner. At "
        t"which minute does `load` begin to raise "
        t"`LookupError`, and at which is the list deleted? Answer with a list of the two."
    )


def _ids(r: Random) -> Numbers:
    newest = r.randint(15, 90)
    return {"ids": [*sorted(r.sample(range(1, newest - 4), 3)), newest - r.randint(1, 2), newest]}


@question(
    title="Counting back through identity numbers",
    hint="Work out the subtraction, then see which of Maya's own ids are greater.",
    today={"ids": [3, 4, 9, 15, 16]},
    draw=_ids,
)
def q_ids_loaded(ids: list[int]) -> str:
    hers, newest = listed(ids), ids[-1]
    return _(
        t"A PostgreSQL table has one row a turn, for every conversation, numbered by an identity "
        t"column. Maya's turns have the ids {hers}. "
        t"To load her newest three, a colleague selects her rows with `id > {newest} - 3`. Which "
        t"ids come back? Answer with a list."
    )
