"""The shop's help articles, and customers' questions labelled with the article that answers."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from memorylab.paths import DATA


@dataclass(frozen=True)
class Article:
    id: str
    title: str
    text: str

    @property
    def document(self) -> str:
        """Title and text as one string, which is what a search should read."""
        return f"{self.title}. {self.text}"


@dataclass(frozen=True)
class LabelledQuery:
    """`exact` queries hinge on a code or name; `indonesian` ones translate the `plain` ones."""

    text: str
    article: str
    kind: Literal["plain", "paraphrase", "exact", "indonesian"]


def knowledge_base() -> list[Article]:
    return [Article(**article) for article in _read()["articles"]]


def labelled_queries() -> list[LabelledQuery]:
    return [LabelledQuery(**query) for query in _read()["queries"]]


def _read() -> Any:
    return json.loads((DATA / "knowledge_base.json").read_bytes())
