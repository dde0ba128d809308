"""HTML for notebooks and feedback pages. Every text is escaped; only our own SVG is not."""

import re
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.language import _
from autograder.reporting import colours
from autograder.reporting.wording import STATUS_MARKS, STATUS_WORDS, figure


def _prose(text: str) -> Markup:
    """Escape a text, and set what stands in backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


templates = Environment(
    loader=PackageLoader("autograder.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(prose=_prose, figure=figure)
templates.globals.update(marks=STATUS_MARKS, words=STATUS_WORDS, colours=colours, _=_)


@dataclass(frozen=True)
class Card:
    """Something to display in a notebook, with plain text for where HTML cannot be shown."""

    html: str
    text: str

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        return {"text/html": self.html, "text/plain": self.text}


def card(template: str, text: str, **values: Any) -> Card:
    return Card(templates.get_template(template).render(text=text, **values), text)
