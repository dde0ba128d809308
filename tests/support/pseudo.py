"""Finds English that did not go through a catalogue, in text made in the pseudo-language."""

import re
from html.parser import HTMLParser

from autograder.language import CLOSE, OPEN

_TRANSLATED = re.compile(f"{OPEN}[^{OPEN}{CLOSE}]*(?:{CLOSE}|$)")
# Code, quoted values and Python's own errors are the same in every language.
_NOT_OURS = re.compile(
    r"""`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|“[^”]*”|\b\w+(\.\w+)*: [^§\n]*(?=§)"""
)
_WORDS = re.compile(r"\b[A-Za-z]{2,}(?:,? [a-z]+)+\b")


def unmarked(text):
    """The English, as a learner would read it."""
    return text.replace(OPEN, "").replace(CLOSE, "")


def untranslated(text):
    """Each run of two or more words that stands outside the marks."""

    def only_quotes(found):  # a sentence may put them around a value
        return "§" + re.sub(r"[^`“”]", "", found[0]) + "§"

    return _WORDS.findall(_NOT_OURS.sub("§", _TRANSLATED.sub(only_quotes, text)))


class _Passages(HTMLParser):
    """The texts of a page, but for code and what is marked `translate="no"`."""

    def __init__(self):
        super().__init__()
        self.texts, self._open = [""], []

    def handle_starttag(self, tag, attributes):
        is_data = tag in ("style", "code", "pre") or ("translate", "no") in attributes
        if ("role", "img") in attributes:  # an image breaks its sentences into lines
            self.texts.append(dict(attributes)["aria-label"])
            is_data = True
        self._open.append((tag, is_data))
        self._end_passage(tag)

    def handle_endtag(self, tag):
        while self._open and self._open.pop()[0] != tag:
            pass
        self._end_passage(tag)

    def _end_passage(self, tag):
        if tag in ("code", "b", "a"):  # these stand inside a sentence
            self.texts[-1] += "`" * (tag == "code")
        else:
            self.texts.append("")

    def handle_data(self, data):
        if not any(is_data for _tag, is_data in self._open):
            self.texts[-1] += data


def passages(html):
    parser = _Passages()
    parser.feed(html)
    return [text.strip() for text in parser.texts if text.strip()]


def is_english(label):
    """Stricter than `untranslated`: in a label with no mark at all, one plain word is enough."""
    has_word = re.search(r"(?<![\w=.-])[A-Za-z]{3,}(?![\w=-])", _NOT_OURS.sub("", label))
    return bool(untranslated(label) or (has_word and OPEN not in label))
