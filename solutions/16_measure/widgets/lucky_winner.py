"""The best of many random rankings, on the questions that chose it and on the others."""

import numpy as np

from autograder.language import _
from autograder.reporting.colours import BLUE
from memorylab.histories.examples import Examples
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.controls import Live, slider
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import HATCHED, Fill
from memorylab.widgets.table import Column, Table

RANKINGS = 300
REPEATS = 200  # one experiment alone would be mostly luck


def lucky_winner(examples: Examples) -> Live:
    random = np.random.default_rng(0)
    weights = random.uniform(-1, 1, (RANKINGS, len(examples.names)))
    recalls = np.array(
        [examples.recalls(dict(zip(examples.names, w, strict=True))) for w in weights]
    )
    orders = [
        (random.permutation(RANKINGS), random.permutation(len(examples))) for _n in range(REPEATS)
    ]

    def draw(tried: int, count: int) -> Figure:
        results = []
        for rankings, questions in orders:
            on_chosen = recalls[np.ix_(rankings[:tried], questions[:count])].mean(axis=1)
            winner = rankings[on_chosen.argmax()]
            results.append((on_chosen.max(), recalls[winner, questions[count:]].mean()))
        seen, unseen = map(float, np.mean(results, axis=0))
        bars = [(_("Tuning questions"), seen, HATCHED), (_("Other questions"), unseen, Fill(BLUE))]
        rows = [[Text(name), Text(f"{x:.0%}"), Text(bars=[(x, fill)])] for name, x, fill in bars]
        return Figure(
            _(t"The winner seems to recall {seen:.0%}. On other questions it recalls {unseen:.0%}"),
            Table([Column(), Column(anchor="end"), Column(rest=1)], rows),
            note(
                _(t"Each bar is the mean of {REPEATS} experiments, with questions drawn at random.")
            ),
        )

    most = len(examples) // 2
    return Live(
        draw,
        tried=slider(_("Rankings tried"), RANKINGS, 1, RANKINGS),
        count=slider(_("Questions to tune on"), min(5, most), 1, most),
    )
