from random import Random

from autograder.checking.questions import Numbers, question, shuffled
from autograder.language import _, listed


def _window(r: Random) -> Numbers:
    max_turns = r.randint(2, 6)
    newest = shuffled(r, [r.randint(4, 9), *r.choices([2, 2, 4, 5, 6], k=max_turns - 1)])
    return {"max_turns": max_turns, "sizes": [*r.choices([2, 4, 5], k=2), *newest]}


@question(
    title="The length of a request",
    hint="Take the newest turns, whole. What else does every request hold?",
    today={"max_turns": 3, "sizes": [2, 4, 2, 5, 2]},
    draw=_window,
)
def q_window_length(max_turns: int, sizes: list[int]) -> str:
    count, messages = len(sizes), listed(sizes)
    return _(
        t"A window has `max_turns={max_turns}`. {count} turns have been added, with {messages} "
        t"messages, in that order. "
        t"How many messages does `context` return for the next question?"
    )


@question(
    title="The last turn that remembers",
    hint="A request holds the finished turns just before it. Its own question is not one of them.",
    today={"turn": 4, "max_turns": 5},
    draw=lambda r: {"turn": r.randint(2, 40), "max_turns": r.randint(3, 15)},
)
def q_window_forgets(turn: int, max_turns: int) -> str:
    return _(
        t"Budi gives his address in turn {turn}, and never repeats it. The window has "
        t"`max_turns={max_turns}`. "
        t"Which is the **last** turn whose request still holds the address?"
    )


ADD = """```python
self.turns.append(turn)
if len(self.turns) >= self.max_turns:
    self.turns.pop(0)
```"""


def _limits(r: Random) -> Numbers:
    added = r.randint(5, 20)
    return {
        "added": added,
        "limits": [r.randint(1, 3), r.randint(4, added), added + r.randint(2, 9)],
    }


@question(
    title="A window that is never full",
    hint="Follow it one `add` at a time. What happens on the call that makes the list `max_turns` long?",
    today={"added": 6, "limits": [1, 4, 9]},
    draw=_limits,
)
def q_window_bug(added: int, limits: list[int]) -> str:
    values = listed(limits)
    return _(
        t"A colleague's window starts empty, and has this `add`:\n\n{ADD}\n\n"
        t"{added} turns are added. How many does it hold when `max_turns` is {values}? Answer with "
        t"a list of three numbers."
    )
