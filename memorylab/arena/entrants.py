"""Every strategy in the course, ready to enter the arena.

Summaries come from the practice model whatever the settings: a contest asks for hundreds, and
your own conversations should not leave your machine.
"""

from collections.abc import Callable

from memorylab.arena.baselines import (
    ChromaMemory,
    SearchMemory,
    TruncatingMemory,
    by_both,
    by_keywords,
    by_meaning,
)
from memorylab.arena.contest import Entrant
from memorylab.layers.memory import ThreeLayerMemory
from memorylab.messages import Memory
from memorylab.shop.conversations import SYSTEM_PROMPT as PROMPT
from memorylab.summarisers import practice_summarize
from memorylab.worked.buffer import BufferMemory
from memorylab.worked.summary import SummaryMemory
from memorylab.worked.summary_buffer import SummaryBufferMemory
from memorylab.worked.window import WindowMemory

TOKENS_A_TURN = 50  # a guess, for the strategies that count turns and cannot see a budget
SUMMARY_TOKENS = 120


def three_layers(memory_class: Callable[..., Memory]) -> Entrant:
    return lambda budget, folder: memory_class(
        PROMPT, practice_summarize, budget, "customer", folder
    )


ENTRANTS: dict[str, Entrant] = {
    "02 Buffer": lambda budget, _: BufferMemory(PROMPT),
    "03 Window": lambda budget, _: WindowMemory(PROMPT, budget // TOKENS_A_TURN),
    "04 Truncation": lambda budget, _: TruncatingMemory(PROMPT, budget),
    "05 Summary": lambda budget, _: SummaryMemory(
        PROMPT, practice_summarize, max(0, budget - SUMMARY_TOKENS) // TOKENS_A_TURN
    ),
    "06 Summary buffer": lambda budget, _: SummaryBufferMemory(PROMPT, practice_summarize, budget),
    "10 Keywords": lambda budget, _: SearchMemory(PROMPT, budget, by_keywords),
    "10 Vectors": lambda budget, _: SearchMemory(PROMPT, budget, by_meaning),
    "10 Both, fused": lambda budget, _: SearchMemory(PROMPT, budget, by_both),
    "11 Chroma": lambda budget, _: ChromaMemory(PROMPT, budget),
    "13 Three layers": three_layers(ThreeLayerMemory),
}
