from random import Random

from autograder.checking.questions import Numbers, question, shuffled
from autograder.language import _


def _needs(r: Random) -> Numbers:
    room = r.randrange(800, 2400, 200)
    return {
        "room": room,
        "working": r.randrange(40, 240, 20),
        "semantic": r.randrange(2500, 4000, 100),
        "episodic": room // 4 + r.randrange(20, 120, 20),
    }


@question(
    title="Who gets the spare tokens",
    hint="Give each layer its share, or its need if that is less. Then offer what is left, in order.",
    today={"room": 800, "working": 100, "semantic": 2000, "episodic": 300},
    draw=_needs,
)
def q_capstone_grants(room: int, working: int, semantic: int, episodic: int) -> str:
    return _(
        t"The room is {room:,} tokens. In this order, working memory needs {working} and has a "
        t"share of 0.5, semantic recall needs {semantic:,} "
        t"and has 0.25, and episodic memory needs {episodic} and has 0.25. What does "
        t"`share_budget` grant them? Answer with a list of three numbers."
    )


@question(
    title="Scores after lending",
    hint="Take one lender at a time, and add its loans one and two steps to each side.",
    today={"scores": [0, 8, 0, 0, 4]},
    draw=lambda r: {"scores": [0, *shuffled(r, [*r.sample(range(4, 28, 4), 2), 0, 0])]},
)
def q_capstone_lending(scores: list[int]) -> str:
    return _(
        t"Five messages score `{scores}`, and lend with the shares `[0.5, 0.25]`. What are the "
        t"five scores afterwards? Answer with a list."
    )


@question(
    title="When search goes dark",
    hint="For each message, ask where its answer is kept, and which layer fetches it from there.",
    today={"asked": ["code", "second", "abroad"]},
    draw=lambda r: {
        "asked": shuffled(r, ["code", "second", "abroad", "names", "returns", "first"])
    },
)
def q_capstone_broken_layer(asked: list[str]) -> str:
    words = {
        "code": _("What is my gate code?"),
        "second": _("The second one, please."),
        "abroad": _("Do you ship abroad?"),
        "names": _("Please say their two names again."),
        "returns": _("What is your returns policy?"),
        "first": _("I will take the first one."),
    }
    messages = "\n".join(f"{number}. “{words[kind]}”" for number, kind in enumerate(asked, 1))
    return _(
        t"In March, Maya gave her gate code, and no summary has it. Today, many turns later, the "
        t"bot offers her two grinders. "
        t"Here are some messages that she might send next:\n\n{messages}\n\n"
        t"A bug makes the index return nothing. Which of them does the bot now lack the facts to "
        t"answer? Answer with a list of their numbers."
    )
