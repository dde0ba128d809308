"""Keeping card numbers out of a memory."""

import json
import re
from collections.abc import Callable

from memorylab.layers.cards import passes_luhn, replace_long_numbers
from memorylab.layers.turns import whole_characters
from memorylab.messages import Message, rewritten

Redact = Callable[[str], str]

_JSON_VALUE = re.compile(r'"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*')


def redact_cards(text: str) -> str:
    """Put `[CARD]` in place of each long number that passes the Luhn test."""

    def label(match: re.Match[str]) -> str:
        return "[CARD]" if passes_luhn(re.sub(r"\D", "", match[0])) else match[0]

    return replace_long_numbers(label, text)


def redacted(message: Message, redact: Redact) -> Message:
    """A copy with every text redacted. JSON stays JSON, and keeps its layout."""

    def value(match: re.Match[str]) -> str:
        text = json.loads(match[0]) if match[0].startswith('"') else match[0]
        clean = redact(text)
        return (
            match[0] if clean == text else whole_characters(json.dumps(clean, ensure_ascii=False))
        )

    def json_or_text(text: str) -> str:
        try:
            is_json = isinstance(json.loads(text), dict | list)
        except ValueError, RecursionError:
            is_json = False
        return _JSON_VALUE.sub(value, text) if is_json else redact(text)

    return rewritten(message, json_or_text, json_or_text)
