"""Passages: the short pieces of text that a memory searches and quotes."""

import re
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from memorylab.messages import Message, text_of

MAX_CHARACTERS = 600  # short enough to quote several, and for the embedding model to read whole
_LABEL = re.compile(r"([\w.-]{1,30}(?: [\w.-]{1,30})?): ")


class Passage(NamedTuple):
    """Sorting passages puts documents first, then the rest as they were said."""

    order: tuple[int, int]  # the journal entry (0 for documents), and the place within it
    day: str  # such as "2026-03-02"; empty for a document
    speaker: str  # user, assistant, tool, summary or document
    text: str


def spoken_pieces(messages: Iterable[Message]) -> list[tuple[str, str]]:
    """Each message's role and text. A long text comes in several pieces, a blank one in none."""
    return [
        (message["role"], piece)
        for message in messages
        for piece in _pieces(_with_name(message))
        if piece.strip()
    ]


def _pieces(text: str) -> list[str]:
    if len(text) <= MAX_CHARACTERS:
        return [text]
    return textwrap.wrap(
        text,
        MAX_CHARACTERS,
        expand_tabs=False,
        replace_whitespace=False,
        drop_whitespace=False,
        break_on_hyphens=False,
    )


def _with_name(message: Message) -> str:
    """In a group, who spoke is part of what was said."""
    name = message.get("name")
    return f"{name}: {text_of(message)}" if name else text_of(message)


def speaker_name(text: str) -> str:
    """The name that opens a text such as "Ana: hello", or nothing."""
    label = _LABEL.match(text)
    return label[1].replace("_", " ") if label else ""


def time_of(passage: Passage) -> tuple[str, tuple[int, int]]:
    """A key for sorting. History that is imported late has a high number, but an early day."""
    return passage.day, passage.order
