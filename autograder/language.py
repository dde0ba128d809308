"""Translates what a learner reads, one whole sentence at a time.

    _(t"Turn {turn} sent {size:,} tokens.")

looks up "Turn {turn} sent {size} tokens.", then fills in the values. A placeholder is a plain name.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from gettext import NullTranslations
from string.templatelib import Template, convert

ENGLISH = "en"
PSEUDO = "qps"  # English with each translated stretch marked, so that a test can find the rest
OPEN, CLOSE = "⟦", "⟧"
PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\}")


class _Pseudo(NullTranslations):
    def gettext(self, message: str) -> str:
        return OPEN + PLACEHOLDER.sub(rf"{CLOSE}\g<0>{OPEN}", message) + CLOSE

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(super().ngettext(msgid1, msgid2, n))


_catalogues: dict[str, NullTranslations] = {ENGLISH: NullTranslations(), PSEUDO: _Pseudo()}
# Not a context variable: a widget's callback and a check's threads must see it too.
_current = ENGLISH


def current_language() -> str:
    return _current


def set_language(language: str) -> None:
    global _current
    _current = language


@contextmanager
def using_language(language: str) -> Iterator[None]:
    before = _current
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


def _(text: str | Template) -> str:
    """A sentence in the current language."""
    if isinstance(text, str):
        return text and _catalogues[_current].gettext(text)
    return _fill(_catalogues[_current].gettext(_message_id(text)), text)


def ngettext(one: str | Template, many: Template, count: int) -> str:
    """The sentence in the form that suits `count`."""
    singular = Template(one) if isinstance(one, str) else one
    chosen = _catalogues[_current].ngettext(_message_id(singular), _message_id(many), count)
    return _fill(chosen, singular + many)


def N_(text: str) -> str:
    """Marks a text that is written at import, and passed to `_` when it is shown."""
    return text


def _message_id(text: Template) -> str:
    return "".join(p if isinstance(p, str) else f"{{{p.expression}}}" for p in text)


def _fill(sentence: str, text: Template) -> str:
    values = {
        part.expression: format(convert(part.value, part.conversion), part.format_spec)
        for part in text.interpolations
    }
    return PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), sentence)
