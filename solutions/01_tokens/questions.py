from autograder.checking.questions import question, shuffled
from autograder.language import _, ngettext


@question(
    title="The size of a request",
    hint="Use the table in the exercise: the request, then each message's frame, role and text.",
    today={"system": 10, "user": 6},
    draw=lambda r: {"system": r.randint(8, 90), "user": r.randint(4, 40)},
)
def q_request_size(system: int, user: int) -> str:
    return _(
        t"A request has a system message of {system} tokens of text, and a user message of {user}. "
        t"Each role is one token, and there are no names or tool calls. What does `count_tokens` return?"
    )


@question(
    title="What each call sends",
    hint="Write out the first request, then what `history` holds after it.",
    today={"start": 1, "calls": 4},
    draw=lambda r: {"start": r.randrange(1, 26, 2), "calls": r.randint(3, 5)},
)
def q_messages_sent(start: int, calls: int) -> str:
    opening = ngettext(
        "`history` starts with one message.", t"`history` starts with {start} messages.", start
    )
    return (
        opening
        + " "
        + _(
            t"You call `ask` {calls} times. How many messages does each call send? "
            t"Answer with a list of {calls} numbers."
        )
    )


CALLS = ["tells", "asks", "in the prompt", "refers back"]


@question(
    title="Which calls can know",
    hint="Cover up the other rows, and read each call's messages by themselves.",
    today={"calls": CALLS},
    draw=lambda r: {"calls": shuffled(r, CALLS + r.choices(CALLS, k=2))},
)
def q_who_knows(calls: list[str]) -> str:
    tells, asks = _("I live in Bogor."), _("Where do I live?")
    prompt, refers = _("The customer lives in Bogor."), _("As I said, where do I live?")
    sent = {
        "tells": f'user("{tells}")',
        "asks": f'user("{asks}")',
        "in the prompt": f'system("{prompt}"), user("{asks}")',
        "refers back": f'user("{refers}")',
    }
    rows = "\n".join(f"| {number} | `[{sent[call]}]` |" for number, call in enumerate(calls, 1))
    return _(
        t"A colleague creates one `client` and makes these calls with it:\n\n"
        t"| Call | `messages` |\n|---|---|\n{rows}\n\n"
        t"In which calls can the model know the city? Answer with a list of their numbers."
    )
