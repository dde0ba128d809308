"""Prices by model. They are dated data: providers change them."""

import json
import math
from dataclasses import dataclass, field

from autograder.language import _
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
        return _(t"{AS_OF} list prices") if self.source else _("example prices")


PRICES = {model: Price(**price) for model, price in _LIST["models"].items()}


def dollars(amount: float, places: int = 4) -> str:
    """With `places` decimals, or as many more as a tiny amount needs: $0.000005, never $5e-06."""
    if amount and not round(amount, places):
        places = -math.floor(math.log10(abs(amount)) + 1e-9)
    return f"${amount:,.{places}f}"
