"""The arena: every strategy in the course, and the learner's own, on the same conversations."""

from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import display

from memorylab.arena.contest import Entrant, play, pooled
from memorylab.arena.entrants import ENTRANTS, three_layers
from memorylab.errors import BadInput
from memorylab.histories.history import History
from memorylab.histories.reader import read_conversations
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.widgets.arena_chart import YOURS, Standings, draw_standings
from memorylab.widgets.controls import Live, choice

BUDGETS = (250, 500, 1000)
SMALLEST_BUDGET = 200  # holds the system prompt and a long question


def arena(
    memory_class: Any, conversations: str | Path | None = None, budgets: tuple[int, ...] = BUDGETS
) -> Live:
    """Enter this memory, on the shop's returning customers or on a file of your own."""
    if min(budgets, default=0) < SMALLEST_BUDGET:
        raise BadInput(f"Give one or more budgets, each of at least {SMALLEST_BUDGET} tokens.")
    histories = _own(conversations) if conversations else list(map(returning_customer, CUSTOMERS))
    standings, caption = play_everyone(memory_class, histories, budgets)

    def draw(who: int, budget: int, follow: str) -> str:
        return draw_standings(standings[who], caption, budget, follow)

    names = ["everyone", *(history.user_id for history in histories)]
    who = choice("Customer", [(name, place) for place, name in enumerate(names)])
    budget = choice("Budget", sorted(budgets))
    budget.index = len(budgets) // 2
    follow = choice("Follow", list(reversed(ENTRANTS)))
    for menu in (who, budget, follow):
        menu.layout.width = "230px"
    return Live(draw, who=who if histories[1:] else 0, budget=budget, follow=follow)


def play_everyone(
    memory_class: Any, histories: list[History], budgets: tuple[int, ...]
) -> tuple[list[Standings], str]:
    """The standings over all the histories, then on each; and how the learner's memory got on."""
    progress = ipywidgets.IntProgress(
        max=len(histories) * (len(ENTRANTS) + 1), description="Playing"
    )
    display(progress)
    each: list[Standings] = [{} for _ in histories]

    def enter(name: str, entrant: Entrant) -> None:
        rows = []
        for history in histories:
            rows.append({budget: play(history, entrant, budget) for budget in sorted(budgets)})
            progress.value += 1
        for standings, row in zip(each, rows, strict=True):
            standings[name] = row

    for name, entrant in ENTRANTS.items():
        enter(name, entrant)
    try:
        enter(YOURS, three_layers(memory_class))
        caption = "Yours is the heavy line."
    except NotImplementedError:
        caption = "Write your ThreeLayerMemory, then run this cell again to enter it."
    except Exception as error:
        caption = f"Yours dropped out with {type(error).__name__}: {error}"
    progress.layout.display = "none"
    everyone = {
        name: {budget: pooled([standings[name][budget] for standings in each]) for budget in row}
        for name, row in each[0].items()
    }
    return [everyone, *each], caption


def _own(path: str | Path) -> list[History]:
    histories = [h for h in read_conversations(path) if any(q.evidence for q in h.questions)]
    if not histories:
        raise BadInput(f"{Path(path).name} says too little to ask about. Add your own questions.")
    return histories
