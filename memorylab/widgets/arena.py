"""The arena: every strategy in the course, and the learner's own, on the same conversations."""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import display

from autograder.language import _
from memorylab.arena.contest import Entrant, Result, play, pooled
from memorylab.arena.entrants import ENTRANTS, LABELS, YOURS, three_layers
from memorylab.course_versions import NeedsAnswer
from memorylab.errors import BadInput
from memorylab.histories.history import History
from memorylab.histories.reader import read_conversations
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.widgets.answers import run_answer
from memorylab.widgets.arena_chart import Standings, draw_standings
from memorylab.widgets.controls import Live, choice
from memorylab.widgets.figure import Figure

BUDGETS = (250, 500, 1000)
SMALLEST_BUDGET = 200  # holds the system prompt and a long question
_SECONDS, _SECONDS_A_TURN = 15, 0.2  # for the learner's memory, on one history at one budget


def arena(
    memory_class: Any,
    conversations: str | Path | None = None,
    budgets: tuple[int, ...] = BUDGETS,
    **options: Any,
) -> Live:
    """Enter this memory, on the shop's returning customers or on a file of your own.

    The options are those of `read_conversations`.
    """
    if min(budgets, default=0) < SMALLEST_BUDGET:
        raise BadInput(_(t"Give one or more budgets, each of at least {SMALLEST_BUDGET} tokens."))
    histories = (
        own_histories(conversations, **options)
        if conversations
        else list(map(returning_customer, CUSTOMERS))
    )
    played = cache(partial(play_everyone, memory_class, histories, budgets))

    def draw(who: int, budget: int, follow: str) -> Figure:
        return draw_standings(played()[who], budget, follow)

    names = [_("everyone"), *(history.user_id for history in histories)]
    who = choice(_("Customer"), [(name, place) for place, name in enumerate(names)])
    budget = choice(_("Budget"), sorted(budgets))
    budget.index = len(budgets) // 2
    follow = choice(_("Follow"), [(_(LABELS[entrant]), entrant) for entrant in reversed(ENTRANTS)])
    return Live(draw, who=who if histories[1:] else 0, budget=budget, follow=follow)


def play_everyone(
    memory_class: Any, histories: list[History], budgets: tuple[int, ...]
) -> list[Standings]:
    """The standings over all the histories, then on each. An unwritten memory is left out."""
    progress = ipywidgets.IntProgress(
        max=len(histories) * (len(ENTRANTS) + 1), description=_("Playing")
    )
    display(progress)

    def results(entrant: Entrant, answer: Any = play) -> list[dict[int, Result]]:
        rows = []
        for history in histories:
            seconds = _SECONDS + _SECONDS_A_TURN * len(history.turns)
            plays = {budget: partial(play, history, entrant, budget) for budget in sorted(budgets)}
            rows.append({budget: run_answer(answer, one, seconds) for budget, one in plays.items()})
            progress.value += 1
        return [{budget: pooled([row[budget] for row in rows]) for budget in rows[0]}, *rows]

    yours, others = {}, {}
    try:
        with suppress(NotImplementedError):  # first, so that its error is not kept waiting
            yours[YOURS] = results(three_layers(memory_class), memory_class)
        for name, entrant in ENTRANTS.items():
            with suppress(NeedsAnswer):
                others[name] = results(entrant)
    finally:
        progress.layout.display = "none"
    if not (entered := others | yours):
        raise NeedsAnswer("ThreeLayerMemory")
    return [dict(zip(entered, rows, strict=True)) for rows in zip(*entered.values(), strict=True)]


def own_histories(path: str | Path, **options: Any) -> list[History]:
    """The people in a file about whom there is something to ask."""
    histories = [
        h for h in read_conversations(path, **options) if any(q.evidence for q in h.questions)
    ]
    if not histories:
        name = Path(path).name
        raise BadInput(_(t"{name} says too little to ask about. Add your own questions."))
    return histories
