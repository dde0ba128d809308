"""Questions with their candidates' signals already measured, so that trying weights is quick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from memorylab.errors import BadInput


@dataclass(frozen=True, eq=False)
class Examples:
    """Each array has a row for each question, and a column for each candidate passage."""

    names: tuple[str, ...]  # of the signals
    signals: NDArray[np.float64]  # for each candidate, one number a signal
    tokens: NDArray[np.float64]  # 0 where a question has fewer candidates than the others
    evidence: NDArray[np.float64]  # for each candidate and phrase: its share of recall, or 0
    room: int  # tokens for recalled passages

    def recalls(self, weights: Mapping[str, float]) -> list[float]:
        """Each question's recall, when the best passages fill the room. A missing weight is 0."""
        if unknown := weights.keys() - set(self.names):
            raise BadInput(f"There is no signal {min(unknown)!r}. Choose from {[*self.names]}.")
        scores = np.einsum("qcs,s->qc", self.signals, [weights.get(n, 0.0) for n in self.names])
        order = np.argsort(scores, kind="stable")[:, ::-1]  # the newest of equals, as in the index
        rows = np.arange(len(self))[:, None]
        sent = np.zeros(scores.shape, dtype=bool)
        sent[rows, order] = self.tokens[rows, order].cumsum(axis=1) <= self.room
        found = (self.evidence * sent[:, :, None]).max(axis=1).sum(axis=1)
        return [*found.clip(0, 1).tolist()]

    def recall(self, weights: Mapping[str, float]) -> float:
        """The mean of `recalls`."""
        return sum(self.recalls(weights)) / len(self)

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, rows: slice | Sequence[int]) -> Examples:
        """Some of the questions, such as `examples[:10]` or `examples[[0, 4]]`."""
        if not isinstance(rows, slice) and np.ndim(rows) != 1:
            raise TypeError("Choose questions with a slice or a list, such as `examples[:10]`.")
        at = rows if isinstance(rows, slice) else list(rows)
        return replace(
            self, signals=self.signals[at], tokens=self.tokens[at], evidence=self.evidence[at]
        )

    def __repr__(self) -> str:
        return f"<{len(self)} questions, {len(self.names)} signals, room for {self.room} tokens>"
