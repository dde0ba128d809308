"""What a real model has cost since this kernel started, shown under each cell that calls it."""

import sys
from dataclasses import dataclass
from functools import cache
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle

from autograder.language import _, ngettext
from memorylab.model.setting import RealModel
from memorylab.prices import PRICES, dollars


@dataclass
class Spend:
    model: RealModel
    calls: int = 0
    input: int = 0
    cached: int = 0
    written: int = 0
    output: int = 0
    _shown: tuple[int, DisplayHandle] | None = None

    def record(self, usage: dict[str, Any]) -> None:
        self.calls += 1
        self.input += usage.get("prompt_tokens") or 0
        details = usage.get("prompt_tokens_details") or {}
        self.cached += details.get("cached_tokens") or 0
        self.written += details.get("cache_write_tokens") or 0
        self.output += usage.get("completion_tokens") or 0
        self._show()

    def __str__(self) -> str:
        name, calls, read, written = self.model.name, self.calls, self.input, self.output
        used = ngettext(
            t"{name} so far: {calls:,} call, {read:,} tokens in and {written:,} out.",
            t"{name} so far: {calls:,} calls, {read:,} tokens in and {written:,} out.",
            calls,
        )
        return f"{used} {self._cost()}"

    def _cost(self) -> str:
        if price := PRICES.get(self.model.name):
            cost = (
                (self.input - self.cached - self.written) * price.input
                + self.cached * price.cached_input
                + self.written * (price.cache_write or price.input)
                + self.output * price.output
            )
            bill, prices = dollars(cost / 1e6), price.label
            return _(t"That is about {bill} at {prices}.")
        if self.model.on_this_machine:
            return _("It runs on this machine.")
        return _("You pay your provider's prices.")

    def _show(self) -> None:
        shell = get_ipython()
        line = {"text/plain": str(self)}
        if shell is None:
            print(self, file=sys.stderr)
        elif self._shown and self._shown[0] == shell.execution_count:
            self._shown[1].update(line, raw=True)
        else:
            self._shown = (shell.execution_count, DisplayHandle())
            self._shown[1].display(line, raw=True)


@cache
def spend_on(model: RealModel) -> Spend:
    """One running total for a model, however many clients a lesson makes."""
    return Spend(model)
