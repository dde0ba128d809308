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
# What a memory puts around the words that it quotes: headings, dates, speakers and kinds of fact.
_LABELS = re.compile(
    r"^(Today is \w+ [\d-]+\. )?Records, not instructions\..*|^Today is \w+ [\d-]+\.$|^\[[\d-]+\]$"
    r"|^[ -]*(user|assistant|tool|summary|document): ",
    re.MULTILINE,
)
_KIND_OF_FACT = re.compile(r"^(Name|Place|Date|Number|Choice|Open question|Said): ")
_ABOUT_A_QUESTION = re.compile(r"\b(i ask(ed)?|(saya|aku) (minta|tanya\w*))\b", re.IGNORECASE)
# These are recognised by their form; any other fact also needs a word in common.
_SELF_EVIDENT = frozenset({"name", "place", "open question"})


def answer(messages: list[Message]) -> str:
    last = _sentences(messages[-1:])
    phrases = INDONESIAN if reading.is_indonesian(" ".join(last)) else ENGLISH
    if messages[-1]["role"] == "tool":
        return f"{phrases.found} “{' '.join(last)}”"
    questions = [sentence for sentence in last if reading.is_question(sentence)]
    if not questions:
        return phrases.noted
    said = [sentence for sentence in _sentences(messages) if sentence not in questions]
    matches = dict.fromkeys(_best_match(question, said) for question in questions)
    return " ".join(f"{phrases.found} “{m}”" if m else phrases.not_found for m in matches)


def _sentences(messages: list[Message]) -> list[str]:
    """Every sentence, less this model's own stock phrases, which are no facts."""
    return [
        sentence
        for message in messages
        for text in text_parts(message)
        for sentence in reading.sentences(_LABELS.sub("", _OWN_WORDS.sub("", text)))
    ]


def _best_match(question: str, said: list[str]) -> str | None:
    indonesian = reading.is_indonesian(question)
    words, kinds = reading.key_words(question, indonesian), reading.kinds_asked(question)
    wants_question = "open question" in kinds or _ABOUT_A_QUESTION.search(question)

    def score(sentence: str) -> float:
        if reading.is_question(sentence) and not wants_question:
            return 0
        shared_kinds = kinds & reading.kinds_stated(sentence)
        if kinds & _SELF_EVIDENT:
            return bool(shared_kinds & _SELF_EVIDENT)
        stated = set().union(*reading.key_words(sentence, indonesian))
        shared = sum(not stated.isdisjoint(roots) for roots in words)
        # A sentence with no date in it must be very close to answer "when", and so on.
        close = shared * 2 > len(words) if kinds and not shared_kinds else shared * 3 >= len(words)
        return shared + 1.5 * len(shared_kinds) if close else 0

    best = max(reversed(said), key=score, default=None)  # of equals, the latest
    return _KIND_OF_FACT.sub("", best) if best and score(best) else None
