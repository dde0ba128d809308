"""The context X-ray: what each request holds, against a limit."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from autograder.reporting.colours import BAD, FAINT, GOOD
from memorylab.messages import Message, Turn, text_of
from memorylab.shop.conversations import Conversation, Fact
from memorylab.tokens import REPLY_PRIMER, message_tokens
from memorylab.trace import Request, record
from memorylab.widgets.canvas import MARGIN, PARTS, WIDTH, Canvas
from memorylab.widgets.plot import Plot
from memorylab.widgets.transcript import ROW_HEIGHT, Row, draw_rows, message_row, part_of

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

    def draw(
        self, turn: int, limit: int | None, facts: Sequence[Fact] = (), caption: str = ""
    ) -> str:
        sizes = [stack.total() for stack in self._stacks]
        size = sizes[turn - 1]
        headline = f"Turn {turn} sends {size:,} {self._unit}"
        if limit is not None:
            headline += (
                f": {size - limit:,} over the limit" if size > limit else ": within the limit"
            )
        canvas = Canvas(headline, caption)
        top = max([*sizes, limit or 0])
        plot = Plot(canvas, (56, 68, 648, 140), len(sizes), top, f"{self._unit} in each request")
        used = {p: fill for p, fill in PARTS.items() if any(p in stack for stack in self._stacks)}
        plot.stacks(self._stacks, used)
        if limit is not None:
            plot.limit(limit, f"limit {limit:,}")
        canvas.outline(plot.bar(turn, 0, size), width=2)
        canvas.text(plot.x(turn), plot.y(size) - 4, "▼", anchor="middle")
        canvas.legend(244, used, x=56)

        canvas.text(MARGIN, 272, f"Inside request {turn}", bold=True, size=13)
        canvas.text(WIDTH - MARGIN, 272, "tokens", colour=FAINT, anchor="end")
        bottom = draw_rows(canvas, 278, self._rows(turn), _MOST_ROWS)
        if facts:  # live: a steady height keeps the page still while a slider moves
            bottom = 278 + _MOST_ROWS * ROW_HEIGHT + 22
            self._draw_facts(canvas, bottom - 2, turn, facts)
        return canvas.svg(bottom + 10)

    def _rows(self, turn: int) -> list[Row]:
        request = self._requests[turn - 1]
        rows = [message_row(m, p) for m, (p, _) in zip(request, self._parts(request), strict=True)]
        sent = {_key(message) for message in request}
        earlier = enumerate(self._turns[: turn - 1], 1)
        dropped = []
        for is_gone, group in groupby(earlier, key=lambda pair: _key(pair[1][0]) not in sent):
            if is_gone:
                numbers, gone = zip(*group, strict=True)
                who = f"turns {numbers[0]}–{numbers[-1]}" if numbers[1:] else f"turn {numbers[0]}"
                tokens = sum(message_tokens(message) for old in gone for message in old)
                dropped.append(Row(None, who, " / ".join(text_of(t[0]) for t in gone[:4]), tokens))
        return rows[:1] + dropped + rows[1:]

    def _draw_facts(self, canvas: Canvas, y: float, turn: int, facts: Sequence[Fact]) -> None:
        sent = "\n".join(map(text_of, self._requests[turn - 1]))
        canvas.text(MARGIN, y, "Still knows", bold=True)
        x = MARGIN + 88.0
        for fact in facts:
            if fact.turn <= turn:
                mark, colour = ("✓", GOOD) if fact.value in sent else ("✗", BAD)
                canvas.text(x, y, mark, colour=colour, bold=True, size=14)
                canvas.text(x + 14, y, fact.label)
                x += 32 + 6.6 * len(fact.label)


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
    from memorylab.widgets.controls import Live, slider, yours_or_ours

    @lru_cache(maxsize=8)
    def measure(**values: Any) -> tuple[XRay, str]:
        def attempt(answer: Any) -> XRay:
            make, first = (using, [answer]) if using else (answer, [])
            return XRay(chat.turns, record(make(*first, chat.system_prompt, **values), chat.turns))

        return yours_or_ours(memory, attempt)

    def draw(turn: int, limit: int | None, **values: Any) -> str:
        measured, caption = measure(**values)
        return measured.draw(turn, limit, chat.facts, caption)

    last = len(chat.turns)
    return Live(draw, turn=slider("Turn", min(turn, last), 1, last), **settings, limit=limit)
