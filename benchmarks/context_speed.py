"""How long the solved capstone takes to build a request, at 1,000 and 10,000 stored messages.

Each request is timed as a bot meets it: just after a turn was added, for a question that is new,
so the time includes embedding the question with the real model. Filling takes a few minutes.
"""

import time
from collections.abc import Iterator
from itertools import count, islice
from statistics import median

from memorylab import SYSTEM_PROMPT, ThreeLayerMemory, Turn, text_of
from memorylab.scratch import scratch_folder
from memorylab.shop.knowledge import knowledge_base
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.summarisers import practice_summarize

TARGETS_MS = {1_000: 50, 10_000: 250}
BUDGET, SAMPLES, TURNS_A_SESSION = 1000, 40, 10
HISTORIES = [returning_customer(name) for name in CUSTOMERS]


def endless_turns() -> Iterator[Turn]:
    """The shop's turns over and over, with a number that makes each text new."""
    for lap in count():
        for turn in (turn for history in HISTORIES for turn in history.turns):
            yield [message | {"content": f"{text_of(message)} ({lap})"} for message in turn]


def main() -> None:
    documents = [article.document for article in knowledge_base()]
    questions = [question.text for history in HISTORIES for question in history.questions]
    turns, stored = endless_turns(), 0
    print(f"{'messages':>9}{'median':>10}{'slowest':>10}{'target':>10}{'restart':>10}")
    with scratch_folder() as folder:
        settings = (SYSTEM_PROMPT, practice_summarize, BUDGET, "maya", folder, documents)
        memory = ThreeLayerMemory(*settings)
        for size, target in TARGETS_MS.items():
            while stored < size:
                for turn in islice(turns, TURNS_A_SESSION):
                    memory.add(turn)
                    stored += len(turn)
                memory.end_session()

            times = []
            for question, turn in zip(questions[:SAMPLES], turns, strict=False):
                memory.add(turn)
                stored += len(turn)
                started = time.perf_counter()
                memory.context(f"{question} ({size})")
                times.append(time.perf_counter() - started)
            started = time.perf_counter()
            ThreeLayerMemory(*settings)
            figures = (median(times), max(times), target / 1000, time.perf_counter() - started)
            print(f"{size:9,}" + "".join(f"{seconds * 1000:7.0f} ms" for seconds in figures))


if __name__ == "__main__":
    main()
