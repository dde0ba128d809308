"""Which layer supplied each part of a request, traced by its words so that any format will do."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from memorylab.layers.working import CUT
from memorylab.messages import Message, text_of
from memorylab.tokens import count_tokens, text_tokens

INSTRUCTIONS = "instructions"
DOCUMENTS = "documents"
RECALLED = "recalled"
EPISODIC = "episodic"
WORKING = "working"
QUESTION = "question"
FRAMING = "framing"  # headings, dates and the tokens that every message costs
LAYERS = (INSTRUCTIONS, DOCUMENTS, RECALLED, EPISODIC, WORKING, QUESTION, FRAMING)

_ENOUGH_IN_COMMON = 0.4
_ENOUGH_OF_A_START = 16
_SPEAKER = re.compile(r"\W*(user|assistant|tool|summary|document): ")
_QUOTED_FROM = {"summary": EPISODIC, "document": DOCUMENTS}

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
            lines = groupby(_traced_lines(text, pairs), lambda line: line.layer)
            runs = [Part(layer, "".join(line.text for line in run)) for layer, run in lines]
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
            if message["role"] == newest["role"] and _is_copy(text_of(message), text_of(newest)):
                places.add(place)
    return places


def _is_copy(sent: str, said: str) -> bool:
    """Whole, or cut to fit."""
    start = sent.partition(CUT)[0]
    return (
        sent == said
        or (CUT in sent and said.startswith(start))
        or (len(sent) > _ENOUGH_OF_A_START and said.startswith(sent))
    )


def _traced_lines(text: str, pairs: dict[str, _Pairs]) -> Iterator[Part]:
    """A quotation that names its speaker says where it is from, and so do the lines under it."""
    quoted = None
    for line in text.splitlines(keepends=True):
        if not (quoted and line.startswith(" ")):
            speaker = _SPEAKER.match(line)
            quoted = _QUOTED_FROM.get(speaker[1], RECALLED) if speaker else None
        yield Part(quoted or _source(line, pairs), line)


def _source(line: str, pairs: dict[str, _Pairs]) -> str:
    own = _word_pairs([line])
    best = max(pairs, key=lambda layer: len(own & pairs[layer]))
    return best if len(own & pairs[best]) > _ENOUGH_IN_COMMON * len(own) else FRAMING


def _word_pairs(texts: Iterable[str]) -> _Pairs:
    return {pair for text in texts for pair in pairwise(re.findall(r"\w+", text))}
