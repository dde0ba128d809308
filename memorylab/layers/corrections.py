"""Finding the later statement that corrects an earlier one, by its words alone.

"Forget Bogor, Surabaya from now on" shares no word with "Where do you deliver?", so no search for
the question finds it. It does share one with "Deliver my orders to Bogor".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memorylab.layers.index import PassageIndex
from memorylab.layers.passages import Passage, speaker_name, time_of
from memorylab.words import WORD, terms

MAX_CHAIN = 8  # corrections that are followed from one statement
_LOOK_BACK = 10  # of the changes that mention a word, only the newest are read
_SHORT = 3  # terms
_RARE, _UNCOMMON = 3, 20  # passages that hold a word

# In English and Indonesian. These words say that a sentence may change something...
_CHANGES = """
    now instead longer anymore forget ignore disregard scratch correction actually wrong mistake
    meant cancel cancelled canceled change changed switch switched move moved moving left quit
    stop stopped replace replaces replaced update updated rather not don lupakan abaikan bukan
    ganti diganti ubah pindah batal batalkan salah ralat sekarang tidak jangan mulai
"""
_CHANGE_WORDS = frozenset(_CHANGES.split())
# A text with none of these needs no closer look, which keeps opening a long journal quick.
_WORTH_READING = _CHANGE_WORDS | {"more", "make", "typo", "wait", "oops", "sorry", "maksud"}
# ...these withdraw the few words that follow them...
_WITHDRAWAL = re.compile(
    r"(?:\b(?:(?<!t )(?<!never )forget|ignore|disregard|scratch|cancel|instead of|rather than"
    r"|no longer|no more|(?:moved|switch(?:ed)?|changed?)(?: \w+)? from|lupakan|abaikan|bukan"
    r"|batalkan|pindah dari)|(?:^|, )not) ((?:\w+[ -]?){1,4})",
    re.IGNORECASE,
)
# ...and these take back what was said a moment ago.
_TAKING_BACK = re.compile(
    r"\b(?:i meant|make that|scratch that|correction|my mistake|typo|no,? wait|wait,? no|ralat"
    r"|maksud saya)\b|^(?:oops|actually|sorry)\b[^?]{0,60}$",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
# A name inside a sentence, or a code or number. Not the thousands of a price.
_VALUE = re.compile(r"(?<=\w )[A-Z]\w\w+|(?<![\d,.])\b(?=\w*\d)\w\w+")


class _Change(NamedTuple):
    passage: Passage
    about: set[str]  # the terms of one sentence
    withdrawn: set[str]
    has_value: bool


class Corrections:
    """Follows an index as it grows."""

    def __init__(self, index: PassageIndex) -> None:
        self._index = index
        self._read = 0
        self._changes: dict[str, list[_Change]] = defaultdict(list)
        self._taken_back: dict[int, Passage] = {}  # by the number of the earlier entry
        self._previous = self._current = 0  # the newest two entries in which the user spoke

    def catch_up(self) -> None:
        for passage in self._index.passages[self._read :]:
            if passage.speaker == "user" and passage.order[0] != self._current:
                self._previous, self._current = self._current, passage.order[0]
            if passage.speaker in ("user", "assistant") and _has(passage.text, _WORTH_READING):
                self._note(passage)
        self._read = len(self._index.passages)

    def of(self, statement: Passage) -> list[Passage]:
        """What corrects the statement, and what corrects that in turn. The newest comes first."""
        chain = [statement]
        for passage in chain:
            if len(chain) <= MAX_CHAIN:
                later = (p for p in self._candidates(passage) if _may_correct(p, passage))
                chain += [p for p in dict.fromkeys(later) if p not in chain]
        return sorted(chain[1:], key=time_of, reverse=True)[:MAX_CHAIN]

    def _note(self, passage: Passage) -> None:
        if passage.speaker == "user" and _TAKING_BACK.search(passage.text):
            self._taken_back[self._previous] = passage
        for sentence in _SENTENCE.findall(passage.text.removeprefix(speaker_name(passage.text))):
            withdrawn = self._terms(" ".join(_WITHDRAWAL.findall(sentence.strip())))
            if withdrawn or (_has(sentence, _CHANGE_WORDS) and not sentence.endswith("?")):
                has_value = bool(_VALUE.search(sentence))
                change = _Change(passage, self._terms(sentence), withdrawn, has_value)
                for term in change.about:
                    self._changes[term].append(change)

    def _candidates(self, statement: Passage) -> Iterator[Passage]:
        if (later := self._taken_back.get(statement.order[0])) and later.day == statement.day:
            yield later
        said = self._terms(statement.text.removeprefix(speaker_name(statement.text)))
        values = self._terms(" ".join(_VALUE.findall(statement.text)))
        subject = said - values
        for term in sorted(said):
            rows = self._index.rows_with.get(term, ())
            is_value, is_uncommon = term in values, len(rows) <= _UNCOMMON
            # In a short statement, any rare word may be the value.
            if (is_value or len(said) <= _SHORT) and len(rows) <= _RARE:
                mentions = (self._index.passages[row] for row in rows)
                yield from (p for p in mentions if p.speaker == "user" and p.text[-1] != "?")
            for change in self._changes.get(term, [])[-_LOOK_BACK:]:
                withdraws = term in change.withdrawn and (is_value or is_uncommon)
                names_it = (is_value and is_uncommon) or (
                    len(said) <= _SHORT and len(rows) <= _RARE
                )
                enough = max(1 if values and change.has_value else 2, len(subject) / 2)
                if withdraws or names_it or len(subject & change.about) >= enough:
                    yield change.passage

    def _terms(self, text: str) -> set[str]:
        return set(terms(text, self._index.stem))


def _has(text: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(WORD.findall(text.casefold()))


def _may_correct(later: Passage, statement: Passage) -> bool:
    """People correct themselves, and the user also corrects what was said back to them."""
    if statement.speaker == "document" or time_of(later) <= time_of(statement):
        return False
    names = {speaker_name(later.text), speaker_name(statement.text)} - {""}
    return len(names) < 2 and later.speaker in ("user", statement.speaker)
