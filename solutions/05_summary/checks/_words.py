"""Whether a text's words came through, in whatever way the answer quoted them."""

import re

_ESCAPE = re.compile(r"\\(u[0-9a-f]{4}|x[0-9a-f]{2}|U000[0-9a-f]{5}|[fnrtv\\])")
_WORD = re.compile(r"\w+")
_JOINED_WORD = re.compile(r"\b[a-zA-Z0-9]+(?:[-.@][a-zA-Z0-9]+)+\b")  # an order number, an email


def missing_word(text: str, quoted: str) -> str | None:
    """The first word of `text` that `quoted` lacks, or has out of order."""
    # Escapes are a fair way to keep a text on one line.
    return _missing(text, quoted) and _missing(text, _ESCAPE.sub(_unescaped, quoted))


def _unescaped(escape: re.Match[str]) -> str:
    kind, digits = escape[1][0], escape[1][1:]
    return chr(int(digits, 16)) if digits else kind if kind == "\\" else " "


def _missing(text: str, quoted: str) -> str | None:
    if text in quoted:
        return None
    remaining = iter(_WORD.findall(quoted))
    lost = [word for word in _WORD.findall(text) if word not in remaining]
    return next(iter(lost or [w for w in _JOINED_WORD.findall(text) if w not in quoted]), None)
