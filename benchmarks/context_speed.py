"""How long the course's memory takes to build a request, as its history grows.

Each request is timed as a bot meets it: just after a turn was added, for a question that is new,
so the time includes embedding the question with the real model. Plain vector search, which embeds
the question and sorts the cosines, is timed beside it. The history is the shop's turns over and
over; to fill it in minutes, the copies of a text share its embedding.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from statistics import median

import numpy as np

from memorylab import SYSTEM_PROMPT, ThreeLayerMemory, Turn, embed, text_of
from memorylab.embeddings import model_embedding
from memorylab.layers.embedders import Embedder
from memorylab.layers.journal import Journal
from memorylab.layers.steps import user_file
from memorylab.scratch import scratch_folder
from memorylab.shop.knowledge import knowledge_base
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.summarisers import practice_summarize

SIZES = (1_000, 10_000, 100_000)
BUDGET, SAMPLES, TURNS_A_SESSION = 1000, 40, 10
HISTORIES = [returning_customer(name) for name in CUSTOMERS]
SHARED = Embedder("english", lambda texts: [model_embedding(t.split(" #")[0]) for t in texts])


def endless_turns() -> Iterator[Turn]:
    """The shop's turns over and over, with a number that makes each text new."""
    for lap in count():
        for turn in (turn for history in HISTORIES for turn in history.turns):
            yield [message | {"content": f"{text_of(message)} #{lap}"} for message in turn]


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds on the clock, and of processor time."""
    clock, processor = time.perf_counter(), time.process_time()
    work()
    return 1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - processor)


def nearest(vectors: np.ndarray, question: str) -> np.ndarray:
    return np.argsort(np.einsum("ij,j->i", vectors, embed([question])[0]))


def main() -> None:
    documents = [article.document for article in knowledge_base()]
    questions = [question.text for history in HISTORIES for question in history.questions]
    turns, stored = endless_turns(), 0
    print("Medians in ms: on the clock (processor time)")
    print(f"{'messages':>9}{'context':>16}{'plain vectors':>16}{'reopening':>16}  bytes a message")
    with scratch_folder() as folder:
        settings = (SYSTEM_PROMPT, practice_summarize, BUDGET, "maya", folder, documents)
        file = user_file(folder, "maya")
        journal, entries = Journal(file, SHARED), []
        for size in SIZES:
            while stored < size:
                for turn in islice(turns, TURNS_A_SESSION):
                    journal.write_turn(turn)
                    stored += len(turn)
                entries += journal.unread()
                journal.write_summary("They talked about coffee.", covers=entries[-1].number)
            vectors = np.concatenate([entry.vectors for entry in entries])

            memory = ThreeLayerMemory(*settings)
            ours, plain = [], []
            for question, turn in zip(questions[:SAMPLES], turns, strict=False):
                memory.add(turn)
                stored += len(turn)
                ours.append(timed(partial(memory.context, f"{question} ({size})")))
                plain.append(timed(partial(nearest, vectors, f"{question} [{size}]")))
            reopening = [timed(partial(ThreeLayerMemory, *settings)) for _ in range(3)]
            columns = (
                "{:,.0f} ({:,.0f})".format(*map(median, zip(*times, strict=True))).rjust(16)
                for times in (ours, plain, reopening)
            )
            print(f"{size:9,}{''.join(columns)}{file.stat().st_size // stored:17,}", flush=True)


if __name__ == "__main__":
    main()
