"""Questions whose signals are drawn at random, so that no score depends on an embedding model."""

from dataclasses import replace

import numpy as np

from memorylab.histories.examples import Examples

TUNING, TEST = 120, 400  # questions
_CANDIDATES, _SENT = 16, 2


def simulate(seed: int, effects: dict[str, float], count: int) -> Examples:
    """Every signal is noise. For the one passage with the evidence, its effect is added."""
    random = np.random.default_rng([seed, count])
    signals = random.standard_normal((count, _CANDIDATES, len(effects)))
    evidence = np.eye(_CANDIDATES)[random.integers(_CANDIDATES, size=count), :, None]
    signals += evidence * list(effects.values())
    return Examples(tuple(effects), signals, np.ones((count, _CANDIDATES)), evidence, _SENT)


def suited_to(examples: Examples, weights: dict[str, float]) -> Examples:
    """The evidence is the last passage that `weights` send, so nearly any change loses some."""
    scores = np.einsum("qcs,s->qc", examples.signals, [weights[name] for name in examples.names])
    return replace(examples, evidence=np.eye(_CANDIDATES)[scores.argsort()[:, -_SENT], :, None])
