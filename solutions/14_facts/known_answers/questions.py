"""Each answer, found in another way than its key finds it."""

from contextlib import closing
from datetime import date

from memorylab.shop.facts import Fact, open_facts
from memorylab.worked.facts import WEEKDAYS, facts_during, reconcile_facts, resolve_day


def reconcile(db, city, day, is_true=True):
    fact = Fact(attribute="city", value=city, is_true=is_true)
    return reconcile_facts(db, "id", [fact], day, 1)[0]


def q_fact_actions(first, said):
    with closing(open_facts()) as db:
        reconcile(db, first, date(2027, 1, 1))
        return [reconcile(db, city, date(2027, 1, 2), is_true) for city, is_true in said]


def q_days_valid(left, back):
    march = [date(2027, 3, day) for day in range(1, 32)]
    with closing(open_facts()) as db:
        reconcile(db, "Bogor", date(2027, 1, 11))
        reconcile(db, "Medan", march[left - 1])
        reconcile(db, "Bogor", march[back - 1])
        return sum(facts_during(db, "id", "city", day, day) == [("Bogor", 1)] for day in march)


def q_which_weekday(said, weekday, read):
    days = [resolve_day(f"next {WEEKDAYS[weekday]}", date(2027, 6, day)) for day in (said, read)]
    return [date.fromisoformat(day).day for day in days]
