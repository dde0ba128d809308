"""The one place where the kit imports the course's answer to an exercise, when it is needed.

A class's package may leave some of them out.
"""

import sys
from importlib import import_module
from typing import Any

from autograder.language import _
from memorylab.errors import Unavailable

_MODULES = {
    "tokens": ["count_tokens"],
    "worked.buffer": ["BufferMemory"],
    "worked.window": ["WindowMemory"],
    "worked.truncation": ["truncate_to_budget", "BatchedMemory"],
    "worked.summary_parts": ["transcript"],
    "worked.summary": ["write_summary", "SummaryMemory"],
    "worked.compaction": ["split_for_summary"],
    "worked.summary_buffer": ["SummaryBufferMemory"],
    "worked.queries": ["newest_turns"],
    "worked.sqlite_history": ["SQLiteHistory"],
    "worked.redis_history": ["RedisHistory"],
    "worked.postgres_history": ["PostgresHistory"],
    "worked.state": ["CheckoutState"],
    "worked.search": ["keyword_scores", "cosine_similarity", "fuse"],
    "worked.long_term": ["recall", "LongTermMemory"],
    "worked.privacy": ["redact", "redact_message", "forget_user"],
    "worked.capstone_steps": ["share_budget", "lend_to_neighbours"],
    "worked.support_bot": ["SupportBot"],
    "worked.facts": ["extract_facts", "reconcile_facts", "facts_during", "resolve_day"],
    "worked.agents": ["clear_results", "edit_notes", "search_tool", "AgentSession"],
    "worked.measuring": ["recall_interval", "paired_gain", "tune"],
    "layers.memory": ["ThreeLayerMemory"],
}
HOMES = {name: f"memorylab.{module}" for module, names in _MODULES.items() for name in names}


class NeedsAnswer(Unavailable):
    def __init__(self, name: str) -> None:
        super().__init__(
            _(t"This needs your own `{name}`. Write it and run its cell, then run this cell again.")
        )


def course_version(name: str) -> Any:
    found = getattr(import_module(HOMES[name]), name) if name in HOMES else None
    if found is None or found.__module__ == "autograder.own_version":
        raise NeedsAnswer(name)
    return found


def in_notebook(name: str) -> Any:
    """What the learner's notebook now calls `name`, or None."""
    return getattr(sys.modules["__main__"], name, None)


def working_version(name: str) -> Any:
    """The course's version or, where that is left out, the learner's."""
    try:
        return course_version(name)
    except NeedsAnswer:
        if (theirs := in_notebook(name)) is None:
            raise
        return theirs
