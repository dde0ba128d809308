"""Prices by model. They are dated data: providers change them."""

import json
from dataclasses import dataclass, field

from memorylab.paths import DATA

_LIST = json.loads((DATA / "prices.json").read_bytes())
AS_OF: str = _LIST["as_of"]


@dataclass(frozen=True)
class Price:
    """US dollars a million tokens. With no `cache_write`, writing the cache costs `input`."""

    input: float
    cached_input: float
    output: float
    cache_write: float | None = None
    source: str | None = field(default=None, repr=False)

    @property
    def label(self) -> str:
        """What to call these figures wherever they are shown."""
        return f"{AS_OF} list prices" if self.source else "example prices"


PRICES = {model: Price(**price) for model, price in _LIST["models"].items()}
