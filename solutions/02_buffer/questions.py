from random import Random

from autograder.checking.questions import Numbers, question
from autograder.language import _


@question(
    title="Five requests in all",
    hint="Write down the size of each request, then add them up.",
    today={"first": 50, "growth": 30, "count": 5},
    draw=lambda r: {
        "first": r.randrange(40, 200, 10),
        "growth": r.randrange(15, 80, 5),
        "count": r.randint(4, 6),
    },
)
def q_buffer_total(first: int, growth: int, count: int) -> str:
    return _(
        t"A buffer's first request is {first} tokens, and each turn makes the next request "
        t"{growth} tokens larger. "
        t"How many tokens do the first **{count}** requests send in all?"
    )


def _growing_chat(r: Random) -> Numbers:
    first, growth, reply = (
        r.randrange(40, 200, 10),
        r.randrange(20, 70, 10),
        r.randrange(80, 200, 20),
    )
    return {
        "first": first,
        "growth": growth,
        "window": first + reply + growth * r.randint(5, 30),
        "reply": reply,
    }


@question(
    title="The first turn to be refused",
    hint="Work out what turn n sends. Find the first n for which that, plus the reply, is more "
    "than the window.",
    today={"first": 50, "growth": 30, "window": 400, "reply": 80},
    draw=_growing_chat,
)
def q_buffer_refused(first: int, growth: int, window: int, reply: int) -> str:
    return _(
        t"A chat sends {first} tokens at turn 1, then {growth} more each turn. The window is "
        t"{window:,} tokens, "
        t"and you keep {reply} for the reply. Which turn is the first to be refused?"
    )


BUFFER = """```python
def add(self, turn):
    self.messages.extend(turn)

def context(self, question):
    self.messages.append(user(question))
    return self.messages
```"""


@question(
    title="A context that stores",
    hint="Follow `self.messages` through context, add, context, add. How much does each turn leave behind?",
    today={"request": 3},
    draw=lambda r: {"request": r.randint(3, 25)},
)
def q_buffer_bug(request: int) -> str:
    return _(
        t"A colleague's buffer starts with `self.messages = [system(prompt)]`, and has these two "
        t"methods:\n\n{BUFFER}\n\n"
        t"The bot calls `context`, then `add` with the question and its answer, on every turn. "
        t"How many messages are in **request {request}** when it is sent?"
    )
