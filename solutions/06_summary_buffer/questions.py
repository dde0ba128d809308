from random import Random

from autograder.checking.questions import Numbers, question
from autograder.language import _

MARKS = {"size": 50, "high": 300, "low": 100}


def _marks(r: Random, most: int) -> Numbers:
    size, low = r.randrange(20, 90, 10), r.randint(2, 3)
    return {"size": size, "high": size * r.randint(low + 2, most), "low": size * low}


def _described(size: int, high: int, low: int) -> str:
    return _(
        t"Every turn takes exactly {size} tokens. The trigger has `high={high}` and `low={low}`, "
        t"and each batch of old turns takes one call."
    )


@question(
    title="Calls with two marks",
    hint="Which turn first takes the total above `high`? How many turns stay, and how many more "
    "pass `high` again?",
    today=MARKS | {"added": 20},
    draw=lambda r: _marks(r, 7) | {"added": r.randint(50, 120)},
)
def q_trigger_calls(size: int, high: int, low: int, added: int) -> str:
    asked = _(t"Every call works. How many calls have been made once {added} turns are added?")
    return f"{_described(size, high, low)} {asked}"


@question(
    title="What a retry is given",
    hint="After the failure, which turns does the memory still hold? Add one more, and split them again.",
    today=MARKS,
    draw=lambda r: _marks(r, 16),
)
def q_trigger_retry(size: int, high: int, low: int) -> str:
    asked = _(
        "The first call raises. The memory tries again at the next `add`, and that call works. "
        "Which turns is it given? Answer with a list of numbers, counting from 1."
    )
    return f"{_described(size, high, low)} {asked}"


def _langchain_bot(r: Random) -> Numbers:
    size = r.randrange(20, 45, 5)
    return {
        "limit": size * r.randrange(7, 21, 2) + 10,
        "size": size,
        "prompt": r.randrange(30, 90, 10),
        "summary": r.randrange(100, 250, 10),
        "question": r.randrange(15, 40, 5),
    }


@question(
    title="What a limit leaves out",
    hint="What does this class count against its limit, and where does it cut? Everything else comes on top.",
    today={"limit": 400, "size": 30, "prompt": 40, "summary": 150, "question": 25},
    draw=_langchain_bot,
)
def q_summary_uncounted(limit: int, size: int, prompt: int, summary: int, question: int) -> str:
    return _(
        t"A bot uses `ConversationSummaryBufferMemory` with `max_token_limit={limit}`. It has had "
        t"12 turns, each of two messages of {size} tokens. "
        t"Its system prompt takes {prompt} tokens, its summary {summary} and the next question "
        t"{question}, with all overheads included. "
        t"How many tokens does the next request take?"
    )
