from random import Random

from autograder.checking.questions import Numbers, options, question, shuffled
from autograder.language import _


def _long_chat(r: Random) -> Numbers:
    max_turns = r.randint(2, 6)
    return {"added": 2 * max_turns + r.randint(2, 20), "max_turns": max_turns}


@question(
    title="How often a fact is rewritten",
    hint="Count the turns that have left the window. What happens to the summary each time one does?",
    today={"added": 12, "max_turns": 4},
    draw=_long_chat,
)
def q_summary_rewrites(added: int, max_turns: int) -> str:
    return _(
        t"{added} turns are added to a `SummaryMemory` with `max_turns={max_turns}`. Maya gave her "
        t"name in turn 1. "
        t"How many calls of `summarize` must each get it right, for her name to be in the summary now?"
    )


ADD = """```python
self.turns.append(turn)
if len(self.turns) > self.max_turns:
    self.summary = self.summarize("", self.turns.pop(0))
```"""


@question(
    title="A summary that does not run",
    hint="Look at the first argument of `summarize`. What does the summary cover after each call?",
    today={"added": 8, "max_turns": 3},
    draw=_long_chat,
)
def q_summary_reach(added: int, max_turns: int) -> str:
    return _(
        t"A colleague's memory has `max_turns={max_turns}`, and a summariser that loses nothing. "
        t"Their `add` does this:\n\n{ADD}\n\n"
        t"Turns 1 to {added} are added. Which turns does the next request say anything about? "
        t"Answer with a list of numbers."
    )


@question(
    title="A summary that ends in mid-sentence",
    hint="The model had begun to write the budget down. What stopped it?",
    today={"order": [0, 1, 2, 3]},
    draw=lambda r: {"order": shuffled(r, range(4))},
)
def q_summary_cut_off(order: list[int]) -> str:
    changes = options(
        order,
        [
            _("Add “budgets” to the kinds of fact that the prompt says to keep."),
            _("Raise `max_turns`, so that fewer turns need to be summarised."),
            _("Ask for at most 50 words, and leave the token cap as it is."),
            _("Ask for at most 300 words, so that the later facts have room."),
        ],
    )
    return _(
        t"In long chats, a bot remembers the early facts but never the later ones. Its prompt asks "
        t"for at most 150 words, "
        t"and its call sets `max_completion_tokens=100`. One summary ends “Maya's budget is Rp”. "
        t"Which change removes the cause? Answer with a letter, such as `'a'`.\n\n{changes}"
    )
