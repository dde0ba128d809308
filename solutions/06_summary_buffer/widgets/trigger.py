"""The trigger's sawtooth: recent turns climb to `high`, and each summary cuts them to `low`."""

from collections.abc import Callable

from autograder.language import _, ngettext
from autograder.reporting.colours import INK
from memorylab.messages import Turn, flatten
from memorylab.shop.conversations import Conversation
from memorylab.tokens import message_tokens
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import legend
from memorylab.widgets.controls import Live, slider
from memorylab.widgets.figure import Figure
from memorylab.widgets.plot import Plot
from memorylab.widgets.style import PARTS, Stroke

Split = Callable[[list[Turn], int, int], tuple[list[Turn], list[Turn]]]
_FILLS = {"kept": PARTS["history"], "summarised": PARTS["summary"]}
_HIGH, _LOW = Stroke(INK, "8 4"), Stroke(INK, "2 3")


def trigger_view(chat: Conversation, split: Split | None = None) -> Live:
    """What `split(turns, high, low)` keeps and gives away after each turn."""

    def draw(high: int, low: int) -> Figure:
        low = min(low, high)
        stacks = yours_or_ours(
            split, lambda answer: _stacks(answer, chat.turns, high, low), "split_for_summary"
        )
        turns, calls = len(stacks), sum(bool(stack["summarised"]) for stack in stacks)
        kept = sum(stack["kept"] for stack in stacks) // turns
        top = max(high, *(sum(stack.values()) for stack in stacks))
        plot = Plot(turns, top, _("tokens of turns, after each add"), height=170)
        plot.stacks(stacks, _FILLS)
        plot.level(high, colour=INK, dashes=_HIGH.dashes)
        plot.level(low, colour=INK, dashes=_LOW.dashes)
        return Figure(
            ngettext(
                t"{calls} summarising call in {turns} turns; "
                t"on average, {kept} tokens stay word for word",
                t"{calls} summarising calls in {turns} turns; "
                t"on average, {kept} tokens stay word for word",
                calls,
            ),
            plot,
            legend(
                (_("kept word for word"), _FILLS["kept"]),
                (_("sent to the summariser"), _FILLS["summarised"]),
                (f"high={high}", _HIGH),
                (f"low={low}", _LOW),
            ),
        )

    return Live(draw, high=slider("high", 300, 100, 600, 10), low=slider("low", 300, 0, 600, 10))


def _stacks(split: Split, turns: list[Turn], high: int, low: int) -> list[dict[str, int]]:
    recent: list[Turn] = []
    stacks = []
    for turn in turns:
        old, recent = split([*recent, turn], high, low)
        sizes = (sum(map(message_tokens, flatten(part))) for part in (recent, old))
        stacks.append(dict(zip(_FILLS, sizes, strict=True)))
    return stacks
