"""List prices by model. They are dated data: providers change them."""

import json
from dataclasses import dataclass

from memorylab.paths import DATA


@dataclass(frozen=True)
class Price:
    """US dollars a million tokens."""

    input: float
    cached_input: float
    output: float


_LIST = json.loads((DATA / "prices.json").read_bytes())

AS_OF: str = _LIST["as_of"]
PRICES = {model: Price(**price) for model, price in _LIST["models"].items()}
