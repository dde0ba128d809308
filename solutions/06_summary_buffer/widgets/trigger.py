"""The trigger's sawtooth: recent turns climb to `high`, and each summary cuts them to `low`."""

from collections.abc import Callable

from autograder.reporting.colours import FAINT
from memorylab.messages import Turn, flatten
from memorylab.shop.conversations import Conversation
from memorylab.tokens import message_tokens
from memorylab.widgets.canvas import PARTS, Canvas
from memorylab.widgets.controls import Live, slider, yours_or_ours
from memorylab.widgets.plot import Plot
from memorylab.worked import compaction as course

Split = Callable[[list[Turn], int, int], tuple[list[Turn], list[Turn]]]
_FILLS = {"kept word for word": PARTS["history"], "sent to the summariser": PARTS["summary"]}


def trigger_view(chat: Conversation, split: Split = course.split_for_summary) -> Live:
    """What `split(turns, high, low)` keeps and gives away after each turn."""

    def draw(high: int, low: int) -> str:
        low = min(low, high)
        stacks, caption = yours_or_ours(
            split, lambda answer: _stacks(answer, chat.turns, high, low), course.split_for_summary
        )
        kept, summarised = ([stack[part] for stack in stacks] for part in _FILLS)
        canvas = Canvas(
            f"{sum(map(bool, summarised))} summarising calls in {len(stacks)} turns; "
            f"on average, {sum(kept) // len(kept)} tokens stay word for word",
            caption,
        )
        top = max(high, *(sum(stack.values()) for stack in stacks))
        plot = Plot(canvas, (56, 68, 590, 170), len(stacks), top, "tokens of turns, after each add")
        plot.stacks(stacks, _FILLS)
        for name, level, shift in (("high", high, -1), ("low", low, 11)):
            canvas.line([(56, plot.y(level)), (650, plot.y(level))], dashes="6 4", width=1.5)
            canvas.text(654, plot.y(level) + shift, f"{name} {level}", colour=FAINT, bold=True)
        canvas.legend(276, _FILLS, x=56)
        return canvas.svg(288)

    return Live(draw, high=slider("high", 300, 100, 600, 10), low=slider("low", 300, 0, 600, 10))


def _stacks(split: Split, turns: list[Turn], high: int, low: int) -> list[dict[str, int]]:
    recent: list[Turn] = []
    stacks = []
    for turn in turns:
        old, recent = split([*recent, turn], high, low)
        sizes = (sum(map(message_tokens, flatten(part))) for part in (recent, old))
        stacks.append(dict(zip(_FILLS, sizes, strict=True)))
    return stacks
