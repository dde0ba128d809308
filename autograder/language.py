"""Translates what a learner reads, one whole sentence at a time.

    _(t"Turn {turn} sent {size:,} tokens.")

looks up "Turn {turn} sent {size} tokens.", then fills in the values. A placeholder is a plain name.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from gettext import NullTranslations
from pathlib import Path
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


class _FromFiles(NullTranslations):
    """Reads its files on first use: most workers never say a word."""

    def __init__(self, language: str, paths: Iterable[Path]) -> None:
        super().__init__()
        self._language, self._paths = language, [path for path in paths if path.exists()]

    @cached_property
    def _loaded(self) -> NullTranslations:
        from babel.messages.mofile import write_mo
        from babel.messages.pofile import read_po
        from babel.support import Translations

        entries = b"\n".join(path.read_bytes() for path in self._paths)
        compiled = io.BytesIO()
        write_mo(compiled, read_po(io.BytesIO(entries), self._language))
        return Translations(io.BytesIO(compiled.getvalue()))

    def gettext(self, message: str) -> str:
        return self._loaded.gettext(message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self._loaded.ngettext(msgid1, msgid2, n)


_catalogues: dict[str, NullTranslations] = {ENGLISH: NullTranslations(), PSEUDO: _Pseudo()}
# Not a context variable: a widget's callback and a check's threads must see it too.
_current = ENGLISH


def add_language(language: str, paths: Iterable[Path]) -> None:
    """Make a language available from its .po files, unless it is already."""
    if language not in _catalogues:
        _catalogues[language] = _FromFiles(language, paths)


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


def _(text: str | Template, **values: object) -> str:
    """A sentence in the current language. A page's template has no t-strings, and gives `values`."""
    if isinstance(text, Template):
        values, text = _values(text), _message_id(text)
    return text and _fill(_catalogues[_current].gettext(text), values)


def ngettext(one: str | Template, many: Template, count: int) -> str:
    """The sentence in the form that suits `count`."""
    singular = Template(one) if isinstance(one, str) else one
    chosen = _catalogues[_current].ngettext(_message_id(singular), _message_id(many), count)
    return _fill(chosen, _values(singular + many))


def listed(items: Sequence[object]) -> str:
    """Such as `2, 4 and 5`."""
    others, last = ", ".join(map(str, items[:-1])), items[-1]
    return _(t"{others} and {last}") if others else str(last)


def N_(text: str) -> str:
    """Marks a text that is written at import, and passed to `_` when it is shown."""
    return text


def _message_id(text: Template) -> str:
    return "".join(p if isinstance(p, str) else f"{{{p.expression}}}" for p in text)


def _values(text: Template) -> dict[str, object]:
    return {
        part.expression: format(convert(part.value, part.conversion), part.format_spec)
        for part in text.interpolations
    }


def _fill(sentence: str, values: dict[str, object]) -> str:
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), sentence)
