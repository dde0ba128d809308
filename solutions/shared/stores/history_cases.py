"""The situations that every history is put in."""

import json
from random import Random

from autograder.checking.exercise import Case
from memorylab.messages import Turn, assistant, user

BEANS = ("Gayo", "Toraja", "Kintamani", "Flores Bajawa")
AWKWARD_TEXTS = (
    "It's Maya's order'); DROP TABLE messages; --",
    'Is "100%" Arabica %s or {0}? \\n is not a new line,\nbut that was. Terima kasih ☕😊',
)


def order_numbers(random: Random, count: int) -> list[str]:
    return [f"SC-{number}" for number in random.sample(range(10_000, 100_000), count)]


def plain_turn(order: str) -> Turn:
    return [user(f"Where is order {order}?"), assistant(f"Order {order} left Bandung today.")]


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
    pasted = random.randbytes(6000).hex()  # random, so that no database can compress it
    return [
        [assistant("Welcome to Senja Coffee!")],
        thanks,
        [{"role": "user", "name": "maya", "content": [question]}, assistant("Roasted on Monday.")],
        tool_turn(second),
        thanks,
        [user(f"Order {first} shows this error: {pasted}"), assistant("I will pass that on.")],
        tool_turn(*many),
    ]


def history_cases(random: Random) -> list[Case]:
    def turns(count: int) -> list[Turn]:
        return [plain_turn(order) for order in order_numbers(random, count)]

    def case(kind: str, call: str, script: str | None = None, **given: object) -> Case:
        return Case(kind, call, {"script": script or kind, **given})

    length = random.randint(11, 13)  # past 9, where numbers kept as text stop sorting
    # Where the words do not matter they are alike for every seed: a repeated case runs only once.
    orders = ["SC-48213", "SC-50917", "SC-61042"]
    order = orders[0]
    return [
        case(
            "order",
            f"Maya's conversation has {length} turns, and she has a second one.",
            "store_and_load",
            turns=turns(length),
            elsewhere=turns(2),
            sizes=[3, 1, random.randint(4, 9), length, length + 2, 0],
        ),
        case(
            "shapes",
            "A conversation has a greeting, tool calls, text parts, a long paste and a repeat.",
            "store_and_load",
            turns=varied_turns(random),
            sizes=[1, 2, 4, 7],
        ),
        case(
            "text",
            "Customer `o'brien` writes quotes, SQL and emoji.",
            "store_and_load",
            turns=[tool_turn(order, note=text) for text in AWKWARD_TEXTS],
            sizes=[2],
            user_id="o'brien",
        ),
        case(
            "text",
            "A pasted receipt puts U+0000 in a message, a tool's arguments and its result.",
            "store_and_load",
            turns=[tool_turn(order, note="Total\0Rp 95,000")],
            sizes=[1],
        ),
        case("strangers", "Maya has a conversation.", turns=list(map(plain_turn, orders))),
        case(
            "broken_turn",
            "A tool's result holds an object that JSON refuses.",
            turns=list(map(tool_turn, orders)),
        ),
        case("reader", "A second worker loads while the first appends.", order=order),
        case("writers", "Two workers append to one conversation at once.", order=order),
        case(
            "restart",
            "The program stops with no `close()`, and starts again.",
            turns=[plain_turn(f"{order}-{number}") for number in range(5)],
        ),
        case("growth", "Three turns are loaded from a growing history.", order=order),
        case("close", "A history is opened, used and closed.", turns=[plain_turn(order)]),
    ]
