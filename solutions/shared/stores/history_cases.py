"""The situations that every history is put in."""

import json
from random import Random
from typing import Any, Literal, TypedDict

from autograder.checking.exercise import Case
from autograder.checking.sequences import sequence_case
from autograder.language import _
from memorylab.messages import Turn, assistant, system, user
from solutions.shared import awkward

BEANS = ("Gayo", "Toraja", "Kintamani", "Flores Bajawa")
AWKWARD_TEXTS = (
    "It's Maya's order'); DROP TABLE messages; --",
    'Is "100%" Arabica %s or {0}? \\n is not a new line,\nbut that was. Terima kasih ☕😊',
)


class Step(TypedDict):
    history: str  # "A" or "B"
    action: Literal["append", "load", "refused", "broken"]
    chat: int
    turn: int


def order_numbers(random: Random, count: int) -> list[str]:
    return [f"SC-{number}" for number in random.sample(range(10_000, 100_000), count)]


def plain_turn(order: str) -> Turn:
    return [user(f"Where is order {order}?"), assistant(f"Order {order} left Bandung today.")]


def numbered_turn(number: int) -> Turn:
    return awkward.short_turns(1, start=number)[0]


def tool_turn(*orders: str, note: str = "") -> Turn:
    """A turn that looks up each order with a call of its own."""
    calls = [
        {
            "id": f"call_{order}",
            "type": "function",
            "function": {"name": "track_order", "arguments": f'{{"order": "{order}{note}"}}'},
        }
        for order in orders
    ]
    result = json.dumps({"status": "shipped"}) + note
    return [
        user(f"Please track {' and '.join(orders)}.{note}"),
        {"role": "assistant", "content": None, "tool_calls": calls},
        *({"role": "tool", "tool_call_id": call["id"], "content": result} for call in calls),
        assistant(f"{orders[0]} is on its way."),
    ]


def varied_turns(random: Random) -> list[Turn]:
    """Every shape of turn, one of them twice, and the newest with more than ten messages."""
    first, second, *many = order_numbers(random, 11)
    question = {"type": "text", "text": f"Is the {random.choice(BEANS)} fresh?"}
    thanks = [user("Thanks!"), assistant("You are welcome.")]
    pasted = random.randbytes(3000).hex()  # random, so that no database can compress it
    return [
        [assistant("Welcome to Senja Coffee!")],
        thanks,
        [{"role": "user", "name": "maya", "content": [question]}, assistant("Roasted on Monday.")],
        tool_turn(second),
        thanks,
        [user(f"Order {first} shows this error: {pasted}"), assistant("I will pass that on.")],
        tool_turn(*many),
    ]


def rare_turns() -> list[Turn]:
    """Legal, but easy to forget."""
    extras: Any = {
        "refusal": None,
        "annotations": [],
        "done": False,
        "n": 2**63 + 1,
        "p": 0.1 + 0.2,
    }
    turns: list[Any] = [
        [user("Here is the log."), user(awkward.long_text(Random(0), characters=70_000))],
        awkward.long_turn(awkward.long_text(Random(0))),
        *(turn.value for turn in awkward.TURNS),
        [awkward.DEVELOPER, user("Yes"), user("Yes"), assistant("Done.") | extras],
        [system("The customer is away."), assistant("I will wait.")],
        [user("Hello?")],
        [user("Hello?")],
    ]
    return turns


def mixed_steps(random: Random) -> list[Step]:
    """Calls on two histories and three conversations."""
    actions: list[Any] = ["append"] * 9 + ["load"] * 5 + ["refused", "broken"] * 2
    random.shuffle(actions)
    plan: list[tuple[str, Any, int]] = [
        *((history, "append", 0) for history in "ABA"),
        *((history, "load", 0) for history in "AAB"),
        *((random.choice("AB"), action, random.randrange(3)) for action in actions),
        *((history, "load", chat) for chat in range(3) for history in "AB"),
    ]
    return [
        Step(history=history, action=action, chat=chat, turn=number)
        for number, (history, action, chat) in enumerate(plan, 1)
    ]


def describe_steps(steps: list[Step]) -> str:
    def call(step: Step) -> str:
        chat = f"chat_{step['chat'] + 1}"
        return step["history"] + {
            "append": f".append({chat}, turn_{step['turn']})",
            "load": f".load({chat})",
            "refused": ".append(someone_elses_chat, ...)",
            "broken": ".append(another_chat, not_json)",
        }[step["action"]]  # fmt: skip

    calls = "; ".join(map(call, steps))
    return _(t"Two histories, A and B, share a database. The calls are `{calls}`.")


def history_cases(random: Random) -> list[Case]:
    def turns(count: int) -> list[Turn]:
        return [plain_turn(order) for order in order_numbers(random, count)]

    def case(kind: str, call: str, script: str | None = None, **given: object) -> Case:
        return Case(kind, call, {"script": script or kind, **given})

    length = random.randint(11, 13)  # past 9, where numbers kept as text stop sorting
    # Where the words do not matter they are alike for every seed: a repeated case runs only once.
    orders = ["SC-48213", "SC-50917", "SC-61042"]
    order = orders[0]
    every_text = [assistant(text.value) for text in awkward.TEXTS]
    return [
        case(
            "order",
            _(t"Maya's conversation has {length} turns, and she has a second one."),
            "store_and_load",
            turns=turns(length),
            elsewhere=turns(2),
            sizes=[3, 1, random.randint(4, 9), length, length + 2, 0],
        ),
        case(
            "shapes",
            _("A conversation has a greeting, tool calls, text parts, a long paste and a repeat."),
            "store_and_load",
            turns=varied_turns(random),
            sizes=[1, 2, 4, 7],
        ),
        case(
            "shapes",
            _("A conversation has a very long text, extra keys, and messages that repeat."),
            "store_and_load",
            turns=rare_turns(),
            sizes=[len(rare_turns())],
        ),
        case(
            "text",
            _("Customer `o'brien` writes quotes, SQL, emoji and unusual characters."),
            "store_and_load",
            turns=[*(tool_turn(order, note=text) for text in AWKWARD_TEXTS), every_text],
            sizes=[3],
            user_id="o'brien",
        ),
        case(
            "text",
            _("A pasted receipt puts U+0000 in a message, a tool's arguments and its result."),
            "store_and_load",
            turns=[tool_turn(order, note="Total\0Rp 95,000, saved in C:\\u0000\\files")],
            sizes=[1],
        ),
        case("strangers", _("Maya has a conversation."), turns=list(map(plain_turn, orders))),
        case("strangers", _("Some ids are nearly the same."), "near_ids"),
        case(
            "broken_turn",
            _("A tool's result holds a date, which JSON refuses."),
            turns=list(map(tool_turn, orders)),
        ),
        case("reader", _("A second worker loads while the first appends."), order=order),
        case("writers", _("Two workers append to one conversation at once."), order=order),
        sequence_case("writers", mixed_steps(Random(0)), describe_steps, script="take_turns"),
        case("growth", _("Three turns are loaded from a growing history."), order=order),
        case("many_turns", _("A conversation has many turns.")),
        case("close", _("A history is opened, used and closed."), turns=[plain_turn(order)]),
        case(
            "restart",
            _("The program stops with no `close()`, and starts again."),
            turns=[plain_turn(f"{order}-{number}") for number in range(5)],
        ),
    ]
