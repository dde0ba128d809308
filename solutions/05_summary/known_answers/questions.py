"""Each answer, found in another way than its key finds it."""

import re
from types import SimpleNamespace

from memorylab import SummaryMemory, user

from .. import questions


def q_summary_rewrites(added, max_turns):
    calls = []
    memory = SummaryMemory("Be brief.", lambda *given: calls.append(given) or "Maya", max_turns)
    for _ in range(added):
        memory.add([user("Hi")])
    return len(calls)


def q_summary_reach(added, max_turns):
    add = compile(questions.ADD.strip("`").removeprefix("python"), "add", "exec")
    memory = SimpleNamespace(
        turns=[], max_turns=max_turns, summarize=lambda old, turn: [*old, turn]
    )
    for turn in range(1, added + 1):
        exec(add, {"self": memory, "turn": turn})
    return memory.summary + memory.turns


def q_summary_cut_off(order):
    wording = questions.q_summary_cut_off.wording(order=order)
    return re.search(r"\*\*(\w)\.\*\* Ask for at most 50", wording)[1]
