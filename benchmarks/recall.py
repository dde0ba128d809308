"""Evidence recall of the solved capstone and of the simpler strategies, in one run.

    python benchmarks/recall.py FILE

FILE is in the format of LoCoMo (Maharana et al., 2024; github.com/snap-research/LoCoMo), which is
not part of this project. A question scores the share of its evidence messages that stand word for
word in the request. The capstone's requests also carry the two newest turns and a summary; the
baselines spend their whole budget on recall.
"""

import json
from itertools import count, takewhile
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from memorylab import Message, assistant, split_turns, user
from memorylab.arena.contest import play
from memorylab.arena.entrants import ENTRANTS
from memorylab.histories.history import History, Question

UNANSWERABLE = 5  # LoCoMo's category
BASELINES = ("04 Truncation", "10 Keywords", "10 Vectors", "10 Both, fused")


def read_history(sample: dict[str, Any]) -> History:
    dialogue, history = sample["conversation"], History(sample["sample_id"])
    texts = {}
    for key in takewhile(dialogue.__contains__, (f"session_{n}" for n in count(1))):
        messages: list[Message] = []
        for line in dialogue[key]:
            text = texts[line["dia_id"]] = f"{line['speaker']}: {line['text']}"
            messages.append((user if line["speaker"] == dialogue["speaker_a"] else assistant)(text))
        history.sessions.append(split_turns(messages))
    for asked in sample["qa"]:
        ids = asked["evidence"]
        if asked["category"] != UNANSWERABLE and ids and set(ids) <= texts.keys():
            history.questions.append(Question(asked["question"], tuple(texts[i] for i in ids)))
    return history


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--budget", default=1000, show_default=True, help="Tokens in a request.")
def main(file: Path, budget: int) -> None:
    histories = [read_history(sample) for sample in json.loads(file.read_bytes())]
    runs = [(name, budget) for name in BASELINES]
    runs += [("10 Vectors", 2 * budget), ("13 Three layers", budget)]
    # One history at a time, so that its vectors are still cached for the next strategy.
    results = [
        [play(history, ENTRANTS[name], size) for name, size in runs] for history in histories
    ]

    print(f"{sum(len(h.questions) for h in histories)} questions on {len(histories)} conversations")
    print(f"{'strategy':18}{'budget':>7}{'largest':>9}{'recall':>8}   by conversation")
    for (name, size), row in zip(runs, zip(*results, strict=True), strict=True):
        answers = [answer for result in row for answer in result.answers]
        largest, recall = max(a.tokens for a in answers), fmean(a.recall for a in answers)
        each = " ".join(f"{result.recall():6.1%}" for result in row)
        print(f"{name:18}{size:7,}{largest:9,}{recall:8.1%}   {each}")


if __name__ == "__main__":
    main()
