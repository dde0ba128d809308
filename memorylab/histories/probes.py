"""Questions for conversations that came without any.

Each hides the rarest detail of something the user said, and asks for it by a few of the words
around it. Real customers reword more than that, so these questions flatter keyword search.
"""

import re
from collections import Counter

from memorylab.histories.history import Question
from memorylab.messages import Turn, flatten, text_of
from memorylab.words import STOP_WORDS

MAX_QUESTIONS = 30
MAX_TRIES = 120  # each try reads the whole history
CUE_WORDS = 3
KIND = "made for you"
_WORD = re.compile(r"\w(?:[\w.@/-]{0,60}\w)?")  # keeps SC-48213 and maya@example.com whole


def make_questions(turns: list[Turn]) -> list[Question]:
    """Up to `MAX_QUESTIONS`, spread evenly from the first turn to the last."""
    said = [text_of(message) for message in flatten(turns) if message["role"] == "user"]
    mentions = Counter(word for text in said for word in {w.casefold() for w in _words(text)})
    everything = "\n".join(map(text_of, flatten(turns)))
    candidates = [words for words in map(_words, said) if len(words) > 2]
    questions = (_question(words, mentions, everything) for words in _spread(candidates, MAX_TRIES))
    return _spread([question for question in questions if question], MAX_QUESTIONS)


def _question(words: list[str], mentions: Counter[str], everything: str) -> Question | None:
    once = [word for word in words if mentions[word.casefold()] == 1 and len(word) > 3]
    # A detail that is part of another word would be found where it was never recalled.
    for detail in sorted(once, key=_how_specific, reverse=True)[:3]:
        if not re.search(rf"\w{re.escape(detail)}|{re.escape(detail)}\w", everything):
            place = words.index(detail)
            others = [i for i, word in enumerate(words) if word.casefold() != detail.casefold()]
            nearest = sorted(sorted(others, key=lambda i: abs(i - place))[:CUE_WORDS])
            cue = " ".join(words[i] for i in nearest)
            return Question(f"What did I say about: {cue}?", (detail,), KIND)
    return None


def _words(text: str) -> list[str]:
    words = (word for word in _WORD.findall(text) if word.casefold() not in STOP_WORDS)
    return list(dict.fromkeys(words))


def _how_specific(word: str) -> tuple[bool, bool, int]:
    return any(map(str.isdigit, word)), word[0].isupper(), len(word)


def _spread[Item](items: list[Item], most: int) -> list[Item]:
    count = min(len(items), most)
    return [items[i * len(items) // count] for i in range(count)]
