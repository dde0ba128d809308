"""Token counts for the kit and the checks, remembered by text because history repeats."""

import re
from functools import lru_cache

import tiktoken

from memorylab.default_model import MODEL
from memorylab.errors import BadInput
from memorylab.messages import Message, is_plain, text_parts

REPLY_PRIMER = 3
MESSAGE_FRAME = 3
LONGEST_TEXT = 5_000_000  # characters: about a million tokens of English

_SHORT_TEXT = 500
_LONGEST_CHUNK = 10_000
# tiktoken panics on a very long run of spaces, so it gets a text in chunks. A chunk ends where a
# word does, which no token crosses, so the count is exact. Only a longer run is cut inside.
_CHUNK = re.compile(
    rf""".{{1,{_LONGEST_CHUNK}}} (?: \Z | (?<=\S)(?=[ ]) | (?<=[^\W_])(?=[\s.,"/\u3002\uff0c]) )
       | .{{{_LONGEST_CHUNK}}}""",
    re.DOTALL | re.VERBOSE,
)


class TextTooLong(BadInput):
    """A text has more than LONGEST_TEXT characters."""


@lru_cache(maxsize=64)
def _encoding(model: str) -> tiktoken.Encoding:
    """A model that tiktoken does not know is counted as the lessons' model is."""
    try:
        return tiktoken.encoding_for_model(model)
    except KeyError:
        return tiktoken.encoding_for_model(MODEL)


def _chunks(text: str) -> list[str]:
    if len(text) > LONGEST_TEXT:
        raise TextTooLong(
            f"A text of {len(text):,} characters is too long to count. "
            f"The limit is {LONGEST_TEXT:,}."
        )
    return _CHUNK.findall(text)


def uncached_tokens(text: str, model: str = MODEL) -> int:
    """`text_tokens`, for a text that will not come again."""
    return sum(len(_encoding(model).encode_ordinary(chunk)) for chunk in _chunks(text))


# Two caches, so that each has a bound in characters: many short texts, and a few long chunks.
_short_tokens = lru_cache(maxsize=32_768)(uncached_tokens)
_chunk_tokens = lru_cache(maxsize=1024)(uncached_tokens)


def text_tokens(text: str, model: str = MODEL) -> int:
    """The number of tokens in a bare text."""
    if len(text) <= _SHORT_TEXT:
        return _short_tokens(text, model)
    if len(text) <= _LONGEST_CHUNK:
        return _chunk_tokens(text, model)
    return sum(_chunk_tokens(chunk, model) for chunk in _chunks(text))


@lru_cache(maxsize=32_768)
def _short_message_tokens(role: str, content: str, model: str) -> int:
    return MESSAGE_FRAME + text_tokens(role, model) + text_tokens(content, model)


def message_tokens(message: Message, model: str = MODEL) -> int:
    """What one message adds to a request."""
    if is_plain(message) and len(message["content"]) <= _SHORT_TEXT:
        return _short_message_tokens(message["role"], message["content"], model)
    total = MESSAGE_FRAME + text_tokens(message["role"], model)
    for text in text_parts(message):
        total += text_tokens(text, model)
    if message.get("name"):
        total += text_tokens(message["name"], model) + 1
    for call in message.get("tool_calls") or []:
        function = call["function"]
        total += text_tokens(function["name"], model) + text_tokens(function["arguments"], model)
    return total


def count_tokens(messages: list[Message], model: str = MODEL) -> int:
    """The size of a request. The share of tool calls is an estimate."""
    return REPLY_PRIMER + sum(message_tokens(message, model) for message in messages)


def clip_text(text: str, max_tokens: int, model: str = MODEL) -> str:
    """The start of `text`, in at most `max_tokens` tokens and with no broken character."""
    encoding = _encoding(model)
    tokens: list[int] = []
    for chunk in _chunks(text):
        tokens += encoding.encode_ordinary(chunk)
        if len(tokens) > max_tokens:
            break
    else:
        return text
    # A cut text can split into other tokens than it did as part of the whole.
    for keep in range(max_tokens, 0, -1):
        # Sliced from the text, because decoding would replace a lone surrogate.
        clipped = text[: len(encoding.decode(tokens[:keep], errors="ignore"))]
        if text_tokens(clipped, model) <= max_tokens:
            return clipped
    return ""
