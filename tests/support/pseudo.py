"""Finds English that did not go through a catalogue, in text made in the pseudo-language."""

import re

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
