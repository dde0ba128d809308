"""The practice model's replies. It knows nothing: it can only quote the request it was sent."""

import re
from typing import NamedTuple

from memorylab.messages import Message, text_parts
from memorylab.model import reading


class Phrases(NamedTuple):
    found: str
    not_found: str
    noted: str


ENGLISH = Phrases(
    "I found this in our conversation:",
    "I cannot see that in our conversation.",
    "Thank you, I have noted that.",
)
INDONESIAN = Phrases(
    "Saya menemukan ini dalam percakapan kita:",
    "Saya tidak melihat itu dalam percakapan kita.",
    "Terima kasih, sudah saya catat.",
)
_OWN_WORDS = re.compile("|".join(map(re.escape, ENGLISH + INDONESIAN)) + "|[“”]")
# A name or a home is recognised by its form; any other fact also needs a word in common.
_SELF_EVIDENT = frozenset({"name", "place"})


def answer(messages: list[Message]) -> str:
    last = reading.sentences("\n".join(text_parts(messages[-1])))
    phrases = INDONESIAN if reading.is_indonesian(" ".join(last)) else ENGLISH
    if messages[-1]["role"] == "tool":
        return f"{phrases.found} “{' '.join(last)}”"
    questions = [sentence for sentence in last if reading.is_question(sentence)]
    if not questions:
        return phrases.noted
    statements = [
        sentence
        for message in messages
        for text in text_parts(message)
        for sentence in reading.sentences(without_own_words(text))
        if not reading.is_question(sentence)
    ]
    matches = dict.fromkeys(_best_match(question, statements) for question in questions)
    return " ".join(f"{phrases.found} “{m}”" if m else phrases.not_found for m in matches)


def without_own_words(text: str) -> str:
    """An earlier reply without its stock phrases, which would otherwise be quoted as facts."""
    return _OWN_WORDS.sub("", text)


def _best_match(question: str, statements: list[str]) -> str | None:
    indonesian = reading.is_indonesian(question)
    words, kinds = reading.key_words(question, indonesian), reading.kinds_asked(question)

    def score(statement: str) -> float:
        stated = set().union(*reading.key_words(statement, indonesian))
        shared_words = sum(not stated.isdisjoint(roots) for roots in words)
        shared_kinds = kinds & reading.kinds_stated(statement)
        if kinds & _SELF_EVIDENT:
            return bool(shared_kinds & _SELF_EVIDENT)
        if words and shared_words * 3 < len(words):
            return 0
        return shared_words + 1.5 * len(shared_kinds)

    best = max(reversed(statements), key=score, default=None)  # of equals, the latest
    return best if best and score(best) else None
