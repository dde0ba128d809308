"""The context X-ray: what each request holds, against a limit."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from autograder.language import _, ngettext
from autograder.reporting.colours import BAD, GOOD
from memorylab.messages import Message, Turn, text_of
from memorylab.shop.conversations import Conversation, Fact
from memorylab.tokens import REPLY_PRIMER, message_tokens
from memorylab.trace import Request, record
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Flow, Text, heading, legend
from memorylab.widgets.figure import Figure
from memorylab.widgets.plot import Plot
from memorylab.widgets.style import PART_LABELS, PARTS
from memorylab.widgets.transcript import Row, message_row, part_of, table_of

_MOST_ROWS = 12


class XRay:
    """The requests of one conversation, measured once and drawn for any turn."""

    def __init__(self, turns: list[Turn], requests: list[Request], unit: str = "tokens") -> None:
        self._turns, self._requests, self._unit = turns, requests, unit
        self._spoken = {_key(message) for turn in turns for message in turn}
        # Requests share their messages, so each is measured once, by identity.
        self._measured: dict[int, tuple[str, int]] = {}
        self._stacks = [self._stack(request) for request in requests]

    def _parts(self, request: Request) -> list[tuple[str, int]]:
        parts = [self._measured.get(id(m)) or self._measure(m) for m in request]
        if parts and request[0]["role"] in ("system", "developer"):
            parts[0] = "instructions", parts[0][1]
        if parts and request[-1]["role"] == "user":
            parts[-1] = "question", parts[-1][1]
        return parts

    def _measure(self, message: Message) -> tuple[str, int]:
        part = part_of(message) if _key(message) in self._spoken else "summary"
        size = message_tokens(message) if self._unit == "tokens" else 1
        return self._measured.setdefault(id(message), (part, size))

    def _stack(self, request: Request) -> Counter[str]:
        stack = Counter({"question": REPLY_PRIMER} if request and self._unit == "tokens" else {})
        for (part, size), times in Counter(self._parts(request)).items():
            stack[part] += size * times
        return stack

    def draw(self, turn: int, limit: int | None) -> str:
        return self.figure(turn, limit).svg()

    def figure(self, turn: int, limit: int | None, facts: Sequence[Fact] = ()) -> Figure:
        sizes = [stack.total() for stack in self._stacks]
        size = sizes[turn - 1]
        in_tokens = self._unit == "tokens"
        title = _("tokens in each request") if in_tokens else _("messages in each request")
        plot = Plot(len(sizes), max([*sizes, limit or 0]), title)
        used = {p: fill for p, fill in PARTS.items() if any(p in stack for stack in self._stacks)}
        plot.stacks(self._stacks, used)
        if limit is not None:
            plot.limit(limit)
        plot.outline(plot.bar(turn, 0, size), width=2)
        plot.text(plot.x(turn), plot.y(size) - 4, "▼", anchor="middle")
        figure = Figure(
            self._headline(turn, size, limit),
            plot,
            legend(*((_(PART_LABELS[part]), fill) for part, fill in used.items())),
            heading(_(t"Inside request {turn}")),
            table_of(self._rows(turn), _MOST_ROWS),
        )
        if facts:
            figure.add(self._facts(turn, facts))
        return figure

    def _headline(self, turn: int, size: int, limit: int | None) -> str:
        if self._unit == "tokens":
            sent = ngettext(
                t"Turn {turn} sends {size:,} token.", t"Turn {turn} sends {size:,} tokens.", size
            )
        else:
            sent = ngettext(
                t"Turn {turn} sends {size:,} message.",
                t"Turn {turn} sends {size:,} messages.",
                size,
            )
        if limit is None:
            return sent
        if (excess := size - limit) > 0:
            return _(t"{sent} That is {excess:,} over the limit.")
        return _(t"{sent} That is within the limit.")

    def _rows(self, turn: int) -> list[Row]:
        request = self._requests[turn - 1]
        parts = [part for part, _size in self._parts(request)]
        rows = [*map(message_row, request, parts, strict=True)]
        sent = {_key(message) for message in request}
        earlier = enumerate(self._turns[: turn - 1], 1)
        dropped = []
        for is_gone, group in groupby(earlier, key=lambda pair: _key(pair[1][0]) not in sent):
            if is_gone:
                numbers, gone = zip(*group, strict=True)
                first, last = numbers[0], numbers[-1]
                who = _(t"turns {first}–{last}") if first < last else _(t"turn {first}")
                tokens = sum(message_tokens(message) for old in gone for message in old)
                dropped.append(Row(None, who, " / ".join(text_of(t[0]) for t in gone[:4]), tokens))
        return rows[:1] + dropped + rows[1:]

    def _facts(self, turn: int, facts: Sequence[Fact]) -> Flow:
        sent = "\n".join(map(text_of, self._requests[turn - 1]))
        marks = [Text(_("Still knows"), bold=True)]
        for fact in facts:
            if fact.turn <= turn:
                mark, colour = ("✓", GOOD) if fact.value in sent else ("✗", BAD)
                marks.append(Text(f"{mark} {fact.label}", shade=(colour, 0.25), data=True))
        return Flow(marks, gap=5)


def _key(message: Message) -> tuple[str, str]:
    return message["role"], text_of(message)


def x_ray(
    memory: Any,
    chat: Conversation,
    *,
    turn: int = 8,
    limit: Any = None,
    using: Callable[..., Any] | None = None,
    **settings: Any,
) -> Any:
    """X-ray `memory(chat.system_prompt, **settings)`. The limit and any setting may be a slider.

    With `using`, the memory is `using(memory, chat.system_prompt, **settings)` instead.
    """
    # Not at the top: checks draw X-rays too, and need no widgets.
    from memorylab.widgets.controls import Live, slider

    @lru_cache(maxsize=1)
    def measure(**values: Any) -> XRay:
        def attempt(answer: Any) -> XRay:
            make, first = (using, [answer]) if using else (answer, [])
            return XRay(chat.turns, record(make(*first, chat.system_prompt, **values), chat.turns))

        return yours_or_ours(memory, attempt)

    def draw(turn: int, limit: int | None, **values: Any) -> Figure:
        return measure(**values).figure(turn, limit, chat.facts)

    last = len(chat.turns)
    return Live(draw, turn=slider(_("Turn"), min(turn, last), 1, last), **settings, limit=limit)
