"""Every strategy in the course, ready to enter the arena.

Summaries come from the practice model whatever the settings: a contest asks for hundreds, and
your own conversations should not leave your machine.
"""

from collections.abc import Callable

from autograder.language import N_
from memorylab.arena.baselines import ChromaMemory, SearchMemory, by_both, by_keywords, by_meaning
from memorylab.arena.contest import Entrant
from memorylab.course_versions import course_version
from memorylab.messages import Memory
from memorylab.shop.conversations import SYSTEM_PROMPT as PROMPT
from memorylab.summarisers import practice_summarize
from memorylab.trace import TrimmedMemory

TOKENS_A_TURN = 50  # a guess, for the strategies that count turns and cannot see a budget
SUMMARY_TOKENS = 120


def three_layers(memory_class: Callable[..., Memory]) -> Entrant:
    return lambda budget, folder: memory_class(
        PROMPT, practice_summarize, budget, "customer", folder
    )


def _made(name: str, *settings: object) -> Memory:
    memory: Memory = course_version(name)(PROMPT, *settings)
    return memory


ENTRANTS: dict[str, Entrant] = {
    "buffer": lambda budget, _: _made("BufferMemory"),
    "window": lambda budget, _: _made("WindowMemory", budget // TOKENS_A_TURN),
    "truncation": lambda budget, _: TrimmedMemory(
        course_version("truncate_to_budget"), PROMPT, budget
    ),
    "summary": lambda budget, _: _made(
        "SummaryMemory", practice_summarize, max(0, budget - SUMMARY_TOKENS) // TOKENS_A_TURN
    ),
    "summary_buffer": lambda budget, _: _made("SummaryBufferMemory", practice_summarize, budget),
    "keywords": lambda budget, _: SearchMemory(PROMPT, budget, by_keywords),
    "vectors": lambda budget, _: SearchMemory(PROMPT, budget, by_meaning),
    "fused": lambda budget, _: SearchMemory(PROMPT, budget, by_both),
    "chroma": lambda budget, _: ChromaMemory(PROMPT, budget),
    "three_layers": lambda *settings: three_layers(course_version("ThreeLayerMemory"))(*settings),
}
YOURS = "yours"
LABELS = {
    "buffer": N_("02 Buffer"),
    "window": N_("03 Window"),
    "truncation": N_("04 Truncation"),
    "summary": N_("05 Summary"),
    "summary_buffer": N_("06 Summary buffer"),
    "keywords": N_("10 Keywords"),
    "vectors": N_("10 Vectors"),
    "fused": N_("10 Both, fused"),
    "chroma": N_("11 Chroma"),
    "three_layers": N_("13 Three layers"),
    YOURS: N_("Yours"),
}
