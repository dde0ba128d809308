"""Evidence recall of the course's memory and of the simpler strategies, in one run.

    python benchmarks/recall.py [FILE]

FILE is in the format of LoCoMo (Maharana et al., 2024; github.com/snap-research/LoCoMo), which is
not part of this project. A question scores the share of its evidence messages that stand word for
word in the request. The memory's requests also carry the date, the two newest turns and a summary
of 70 tokens; the baselines spend their whole budget on recall.

Without FILE, every strategy plays the shop's own customers, as in lesson 13's arena.
"""

import json
from collections.abc import Mapping
from datetime import datetime
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import click
import numpy as np

from memorylab import SYSTEM_PROMPT, Message, ThreeLayerMemory, assistant, split_turns, user
from memorylab.arena.contest import Entrant, Result, play, pooled, replay
from memorylab.arena.entrants import ENTRANTS
from memorylab.histories.history import History, Question
from memorylab.layers.ranking import WEIGHTS
from memorylab.layers.steps import lend_to_neighbours
from memorylab.scratch import scratch_folder
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.tokens import clip_text

UNANSWERABLE = 5  # LoCoMo's category
BASELINES = ("truncation", "keywords", "vectors", "fused")
SHOP_BUDGETS = (250, 500, 1000)
FILLER = clip_text("They talked about this and that. " * 20, 70)

Example = tuple[np.ndarray, list[int]]  # a row of signals for each candidate; which are evidence


def read_history(sample: dict[str, Any]) -> History:
    dialogue, history = sample["conversation"], History(sample["sample_id"])
    texts = {}
    for key in takewhile(dialogue.__contains__, (f"session_{n}" for n in count(1))):
        messages: list[Message] = []
        for line in dialogue[key]:
            text = texts[line["dia_id"]] = f"{line['speaker']}: {line['text']}"
            messages.append((user if line["speaker"] == dialogue["speaker_a"] else assistant)(text))
        history.sessions.append(split_turns(messages))
        history.dates.append(
            datetime.strptime(dialogue[f"{key}_date_time"], "%I:%M %p on %d %B, %Y").date()
        )
    for asked in sample["qa"]:
        ids = asked["evidence"]
        if asked["category"] != UNANSWERABLE and ids and set(ids) <= texts.keys():
            history.questions.append(Question(asked["question"], tuple(texts[i] for i in ids)))
    return history


def three_layers(weights: Mapping[str, float] = WEIGHTS) -> Entrant:
    return lambda budget, folder: ThreeLayerMemory(
        SYSTEM_PROMPT, lambda *_: FILLER, budget, "someone", folder, weights=weights
    )


def examples(history: History) -> list[Example]:
    with scratch_folder() as folder:
        memory = three_layers()(1000, folder)
        replay(history, memory)
    found = []
    for question in history.questions:
        passages, signals = memory.index.signals(
            question.text, lend_to_neighbours, history.dates[-1]
        )
        if evidence := [row for row, p in enumerate(passages) if p.text in question.evidence]:
            found.append((np.stack([signals[name] for name in WEIGHTS], axis=1), evidence))
    return found


def fitted_weights(training: list[Example]) -> dict[str, float]:
    """The weights under which a softmax over the candidates best predicts the evidence."""
    weights = np.zeros(len(WEIGHTS))
    for _ in range(15):  # Newton's method, in short steps
        slope, curvature = -2 * weights, 2 * np.eye(len(weights))
        for signals, evidence in training:
            chances = np.exp(signals @ weights)
            chances /= chances.sum()
            expected = chances @ signals
            slope += signals[evidence].mean(axis=0) - expected
            curvature += (signals.T * chances) @ signals - np.outer(expected, expected)
        step = np.linalg.solve(curvature, slope)
        weights += step * min(1, 0.4 / abs(step).max())
    fitted = dict(zip(WEIGHTS, weights.tolist(), strict=True))
    return fitted | {"length": fitted["length"] - 1}  # a chance for each token, not each passage


def report(name: str, results: list[Result]) -> None:
    whole = pooled(results)
    largest = max(answer.tokens for answer in whole.answers)
    each = " ".join(f"{result.recall():6.1%}" for result in results)
    print(f"{name:36}{whole.budget:7,}{largest:9,}{whole.recall():8.1%}   {each}", flush=True)


@click.command(help=__doc__)
@click.argument("file", required=False, type=click.Path(True, dir_okay=False, path_type=Path))
@click.option("--budget", default=1000, show_default=True, help="Tokens in a request, with FILE.")
@click.option("--held-out", is_flag=True, help="Also score each with weights fitted on the others.")
@click.option("--signals", is_flag=True, help="Also score the memory without each of its signals.")
def main(file: Path | None, budget: int, held_out: bool, signals: bool) -> None:
    print(f"{'strategy':36}{'budget':>7}{'largest':>9}{'recall':>8}   by conversation")
    if not file:
        for size in SHOP_BUDGETS:
            for name, entrant in ENTRANTS.items():
                report(name, [play(returning_customer(c), entrant, size) for c in CUSTOMERS])
        return

    histories = [read_history(sample) for sample in json.loads(file.read_bytes())]

    def run(name: str, entrant: Entrant, size: int = budget) -> None:
        report(name, [play(history, entrant, size, close_last=False) for history in histories])

    for name in BASELINES:
        run(name, ENTRANTS[name])
    run("vectors", ENTRANTS["vectors"], 4 * budget)
    run("three_layers", three_layers())
    if held_out:
        known, results = list(map(examples, histories)), []
        for history, own in zip(histories, known, strict=True):
            weights = fitted_weights([e for others in known if others is not own for e in others])
            results.append(play(history, three_layers(weights), budget, close_last=False))
        report("  fitted on the others", results)
    for name in WEIGHTS if signals else ():
        run(f"  without {name}", three_layers({**WEIGHTS, name: 0}))
    print(f"{sum(len(h.questions) for h in histories)} questions")


if __name__ == "__main__":
    main()
