"""The few kinds of fact that the practice model can find in English, by word lists and patterns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memorylab.model import reading


class Found(NamedTuple):
    kind: str
    value: str  # the text's own words
    is_true: bool


# For each kind, the words by which a schema may ask for it.
KIND_NAMES = {
    "name": {"name"},
    "city": {"city", "town", "place", "home", "location"},
    "coffee": {"coffee", "beans"},
    "payment": {"payment"},
    "day": {"day", "date"},
}

_PROPER = r"(?-i:[A-Z][^\W\d]+(?: [A-Z][^\W\d]+){0,2})"
_CITIES = (
    "Bandung|Bekasi|Bogor|Denpasar|Depok|Jakarta|Makassar|Malang|Medan|Palembang|Semarang"
    "|Surabaya|Yogyakarta"
)
_VALUES = re.compile(
    rf"\b(?:(?:my name is|call me) (?P<name>{_PROPER})"
    rf"|(?P<city>(?:{_CITIES})|(?:(?<=live in )|(?<=living in )|(?<=moved to )){_PROPER})"
    r"|(?P<coffee>Gayo|Toraja|Kintamani|Flores|Mandheling|decaf|espresso)"
    r"|(?P<payment>bank transfer|(?:credit |debit )?card|cash|QRIS|GoPay)"
    r"|(?P<day>today|tomorrow|next (?:mon|tues|wednes|thurs|fri|satur|sun)day|\d{4}-\d\d-\d\d))\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;]|\b(?:and|but)\b|(?=\b(?:instead of|rather than)\b)", re.IGNORECASE)
_DENIAL = re.compile(
    r"\b(forget|cancel|no longer|no more|not|never|stopped|left|used to|instead of|rather than)\b"
    r"|n['’]t\b|\bmoved (away )?from $",
    re.IGNORECASE,
)
_SOMEONE_ELSE = re.compile(
    r"\b(he|she|they|my (sister|brother|mother|father|parents|friend|boss|son|daughter))\b",
    re.IGNORECASE,
)
_DELIVERY = re.compile(r"\b(deliver|send|ship|bring|arriv)", re.IGNORECASE)
_DENIAL_REACH = 60  # characters before a value


def facts_in(text: str) -> Iterator[Found]:
    """In the text's order. Questions, and clauses about other people, state none."""
    for sentence in reading.sentences(text):
        if reading.is_question(sentence):
            continue
        is_about_delivery = _DELIVERY.search(sentence)
        for clause in _CLAUSE_END.split(sentence):
            if _SOMEONE_ELSE.search(clause):
                continue
            for match in _VALUES.finditer(clause):
                kind, start = str(match.lastgroup), match.start()
                if kind != "day" or is_about_delivery:
                    denied = _DENIAL.search(clause, max(0, start - _DENIAL_REACH), start)
                    yield Found(kind, match[kind], not denied)
