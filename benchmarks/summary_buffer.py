"""The solved summary buffer over 1,000 turns: does the limit hold, and is the cost a turn flat?"""

import logging
import time
from statistics import mean

from memorylab import SummaryBufferMemory, conversation, count_tokens
from memorylab.model.endpoint import metered
from memorylab.summarisers import BEHAVIOURS, Summarize

TURNS, LIMIT = 1000, 500
EARLY, LATE = slice(100, 300), slice(800, 1000)


def measure(name: str, summarize: Summarize) -> None:
    chat = conversation(TURNS)
    memory = SummaryBufferMemory(chat.system_prompt, summarize, LIMIT)
    sizes, tokens, seconds, calls = [], [], [], 0
    for turn in chat.turns:
        with metered() as summarising:
            start = time.process_time()
            request = memory.context(turn[0]["content"])
            memory.add(turn)
            seconds.append(time.process_time() - start)
        sizes.append(count_tokens(request))
        tokens.append(sizes[-1] + sum(summarising))
        calls += len(summarising)

    over = sum(size > LIMIT for size in sizes)
    print(f"The summariser {name}")
    print(f"  largest request {max(sizes)} tokens, {over} over the limit, {calls} model calls")
    for unit, values in (("tokens", tokens), ("CPU ms", [s * 1000 for s in seconds])):
        early, late = mean(values[EARLY]), mean(values[LATE])
        print(f"  {unit} a turn: {early:.2f} early, {late:.2f} late, ratio {late / early:.2f}")


if __name__ == "__main__":
    logging.disable()  # the failing summariser's warnings
    print(f"{TURNS:,} turns, limit {LIMIT}. Early is turns 101 to 300; late is 801 to 1,000.")
    for name, summarize in BEHAVIOURS.items():
        measure(name, summarize)
