"""The words of a text that are worth searching for."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from Stemmer import Stemmer, algorithms

from memorylab.errors import BadInput

Stem = Callable[[str], str]

WORD = re.compile(r"\w+")
_ENGLISH = """
    a about after again all also am an and any are as at be because been before being but by can
    could d did do does doing don for from had has have having he her here hers him his how i if in
    into is it its just ll m me my no nor not of on once only or other our ours out over re s she
    should so some such t than that the their theirs them then there these they this those to too
    up us ve very was we were what when where which while who whom why will with would you your
"""
_INDONESIAN = """
    ada adalah akan aku anda apa apakah atau bagaimana berapa bisa dan dari dengan di ini itu juga
    kami kamu kapan ke mana pada saya sudah tidak untuk ya yang
"""
STOP_WORDS = frozenset((_ENGLISH + _INDONESIAN).split())


def terms(text: str, stem: Stem | None = None) -> list[str]:
    """The words in order, in lower case and cut to their stems, without stop words.

    >>> terms("The Grinders were shipped")
    ['grinder', 'ship']
    """
    stem = stem or stemmer_for("english")
    return [stem(word) for word in WORD.findall(text.casefold()) if word not in STOP_WORDS]


@cache
def stemmer_for(language: str) -> Stem:
    """The Snowball stemmer of a language, such as "indonesian"."""
    if language not in algorithms():
        raise BadInput(f"There is no stemmer for {language!r}. Choose from {algorithms()}.")
    # A new Stemmer for each word, since threads cannot share one.
    return lru_cache(maxsize=32_768)(lambda word: str(Stemmer(language).stemWord(word)))
