"""Token counts for the kit and the checks, remembered by text because history repeats."""

from functools import lru_cache

import tiktoken

from memorylab.messages import Message, is_plain, text_parts
from memorylab.model.name import MODEL

REPLY_PRIMER = 3
MESSAGE_FRAME = 3


@lru_cache(maxsize=32_768)
def text_tokens(text: str, model: str = MODEL) -> int:
    """The number of tokens in a bare text."""
    return len(tiktoken.encoding_for_model(model).encode_ordinary(text))


def message_tokens(message: Message, model: str = MODEL) -> int:
    """What one message adds to a request."""
    total = MESSAGE_FRAME + text_tokens(message["role"], model)
    if is_plain(message):
        return total + text_tokens(message["content"], model)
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
    encoding = tiktoken.encoding_for_model(model)
    tokens = encoding.encode_ordinary(text)
    if len(tokens) <= max_tokens:
        return text
    # A cut text can split into other tokens than it did as part of the whole.
    for keep in range(max_tokens, 0, -1):
        clipped = encoding.decode(tokens[:keep], errors="ignore")
        if text_tokens(clipped, model) <= max_tokens:
            return clipped
    return ""
