"""Which layer supplied each part of a request, traced by its words so that any format will do."""

import re
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from memorylab.messages import Message, text_of
from memorylab.tokens import count_tokens, text_tokens

INSTRUCTIONS = "instructions"
DOCUMENTS = "semantic: documents"
RECALLED = "semantic: recalled"
EPISODIC = "episodic"
WORKING = "working"
QUESTION = "question"
FRAMING = "framing"  # headings, dates and the tokens that every message costs
LAYERS = (INSTRUCTIONS, DOCUMENTS, RECALLED, EPISODIC, WORKING, QUESTION, FRAMING)

_ENOUGH_IN_COMMON = 0.4

_Pairs = set[tuple[str, str]]


class Part(NamedTuple):
    layer: str
    text: str


class Sources(NamedTuple):
    """Everything that a request could have been made from."""

    system_prompt: str
    said: list[Message]
    summaries: list[str]
    documents: list[str]


def trace_request(request: list[Message], sources: Sources) -> list[Part]:
    """The request from top to bottom. A message that mixes layers comes in several parts."""
    # Of equally good sources the first wins: a summary often copies what was said.
    pairs = {
        INSTRUCTIONS: _word_pairs([sources.system_prompt]),
        DOCUMENTS: _word_pairs(sources.documents),
        RECALLED: _word_pairs(f"{m['role']}: {text_of(m)}" for m in sources.said),
        EPISODIC: _word_pairs(f"summary: {summary}" for summary in sources.summaries),
    }
    working = _newest_messages(request[:-1], sources.said)
    parts = []
    for place, message in enumerate(request):
        text = text_of(message)
        if place == len(request) - 1:
            parts.append(Part(QUESTION, text))
        elif place in working:
            parts.append(Part(WORKING, text))
        else:
            spoken = any(text == text_of(old) for old in sources.said)
            lines = groupby(text.splitlines(keepends=True), lambda line: _source(line, pairs))
            runs = [Part(layer, "".join(run)) for layer, run in lines]
            parts += [Part(RECALLED, text)] if spoken else runs
    return parts


def tokens_by_layer(request: list[Message], parts: list[Part]) -> dict[str, int]:
    """Sizes that add up to the size of the request."""
    sizes = dict.fromkeys(LAYERS, 0)
    for part in parts:
        sizes[part.layer] += text_tokens(part.text)
    sizes[FRAMING] += count_tokens(request) - sum(sizes.values())
    return sizes


def _newest_messages(request: list[Message], said: list[Message]) -> set[int]:
    """The places in the request of the conversation's unbroken end."""
    places: set[int] = set()
    for place, message in reversed(list(enumerate(request))):
        if len(places) < len(said):
            newest = said[-1 - len(places)]
            if (message["role"], text_of(message)) == (newest["role"], text_of(newest)):
                places.add(place)
    return places


def _source(line: str, pairs: dict[str, _Pairs]) -> str:
    own = _word_pairs([line])
    best = max(pairs, key=lambda layer: len(own & pairs[layer]))
    return best if len(own & pairs[best]) > _ENOUGH_IN_COMMON * len(own) else FRAMING


def _word_pairs(texts: Iterable[str]) -> _Pairs:
    return {pair for text in texts for pair in pairwise(re.findall(r"\w+", text))}
