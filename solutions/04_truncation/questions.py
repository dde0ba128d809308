from random import Random

from autograder.checking.questions import Numbers, question
from autograder.language import _, listed

CHAT = {"instructions": 40, "sizes": [20, 30, 200, 50, 10]}


def _chat(r: Random) -> Numbers:
    sizes = r.sample(range(10, 60, 5), r.randint(4, 8))
    sizes.insert(r.randint(1, len(sizes) - 2), r.randrange(350, 500, 10))
    return {"instructions": r.randrange(20, 120, 5), "sizes": sizes}


def _chat_and_budget(r: Random) -> Numbers:
    chat = _chat(r)
    return chat | {"budget": chat["instructions"] + sum(chat["sizes"]) - max(chat["sizes"]) + 10}


def _described(instructions: int, sizes: list[int]) -> str:
    count, tokens = len(sizes), listed(sizes)
    return _(
        t"The instructions take {instructions} tokens, including the request's own 3. "
        t"The turns, numbered 1 to {count} from the oldest, take {tokens}."
    )


@question(
    title="Which turns survive",
    hint="Start with the instructions, add turns from the newest, and stop as the function does.",
    today=CHAT | {"budget": 160},
    draw=_chat_and_budget,
)
def q_no_gap(instructions: int, sizes: list[int], budget: int) -> str:
    asked = _(
        t"Which turns does `truncate_to_budget` keep with a budget of {budget}? Answer with a list "
        t"of their numbers."
    )
    return f"{_described(instructions, sizes)} {asked}"


@question(
    title="The smallest budget",
    hint="Which parts of the chat may never be dropped?",
    today=CHAT,
    draw=_chat,
)
def q_smallest_budget(instructions: int, sizes: list[int]) -> str:
    asked = _("What is the smallest budget that does not raise `ValueError`?")
    return f"{_described(instructions, sizes)} {asked}"


def _batches(r: Random) -> Numbers:
    trim_to, growth = r.randrange(800, 3000, 100), r.randrange(50, 250, 50)
    return {
        "max_tokens": trim_to + growth * r.randint(3, 12),
        "trim_to": trim_to,
        "request": r.randint(20, 90),
        "growth": growth,
    }


@question(
    title="The next trim",
    hint="Work out the size of each request after the trimmed one, until one is more than `max_tokens`.",
    today={"max_tokens": 2000, "trim_to": 1500, "request": 50, "growth": 100},
    draw=_batches,
)
def q_next_trim(max_tokens: int, trim_to: int, request: int, growth: int) -> str:
    return _(
        t"A `BatchedMemory` has `max_tokens={max_tokens}` and `trim_to={trim_to}`. Request "
        t"{request} has just been trimmed, "
        t"to exactly {trim_to:,} tokens. Each turn makes the next request {growth} tokens larger. "
        t"Which request is the next to be trimmed?"
    )
