import math
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Message, assistant, flatten, system, user
from memorylab.prices import Price
from memorylab.tokens import REPLY_PRIMER, message_tokens, text_tokens
from solutions.shared import awkward, scenarios

# No rounding leaves these as they are, and the cache's prices are there to be left alone.
SMALL_PRICE = {"input": 1 / 700, "cached_input": 0.0001, "output": 1 / 900, "cache_write": 0.5}


def cases(random: Random) -> list[Case]:
    prompt, turns = system(scenarios.system_prompt(random)), scenarios.plain_turns(random, 6)
    price = {
        "input": random.randint(11, 40) / 10,
        "cached_input": 0.3,
        "output": random.randint(8, 15),
    }

    def case(kind: str, call: str, messages: list[Message], **prices: float) -> Case:
        return Case(kind, call, {"messages": messages, "price": price | prices})

    one = [prompt, *turns[0]]
    uneven = [prompt, *scenarios.GREETING, user("Hi"), *turns[0], user("Hello?")]
    noted = [prompt, turns[0][0], awkward.DEVELOPER, turns[0][1], system("Hurry."), *turns[1]]
    texts = flatten(turn.value for turn in [*awkward.TURNS[:2], *awkward.text_turns()])
    texts += [user(""), assistant(scenarios.LONG_TEXT), user("Done?"), assistant("Done.")]
    repeated = flatten(scenarios.repetitive_turns(random))
    return [
        case("one", _("For one question and its answer:"), one),
        case("many", _("For six turns:"), [prompt, *flatten(turns)]),
        case("many", _("For a chat with repeated messages:"), repeated),
        case("uneven", _("With a greeting, and unanswered questions:"), uneven),
        case("uneven", _("With two greetings, and no system message:"), scenarios.GREETING * 2),
        case("uneven", _("Before the first reply:"), [prompt, user("Hello?")]),
        case(
            "uneven", _("With a developer message and no reply:"), [awkward.DEVELOPER, user("Hi")]
        ),
        case("uneven", _("With instructions between the other messages:"), noted),
        case("uneven", _("For an empty list:"), []),
        case("one", _("At very low prices:"), one, **SMALL_PRICE),
        case("one", _("When output is free:"), one, output=0),
        case("one", _("When input is free:"), one, input=0, output=600),
        scenarios.messages_case(
            "many", _("With empty and unusual texts:"), texts, price=SMALL_PRICE
        ),
        Case("many", _("For a very long chat:"), {"messages": None, "price": SMALL_PRICE}),
    ]


def _chat(messages: list[Message] | None) -> list[Message]:
    """None is the long chat. Most of it has one reply, so that it is quick to price."""
    if messages is not None:
        return messages
    questions = [user(scenarios.MANY_TOKENS * 2) for _number in range(awkward.PAST_A_THOUSAND)]
    return [*flatten(awkward.short_turns(105)), *questions, assistant("Done.")]


def drive(answer: Any, messages: list[Message] | None, price: dict[str, Any]) -> float:
    cost = answer(_chat(messages), Price(**price))
    if not isinstance(cost, int | float):
        shown = brief(cost)
        raise WrongResult(_(t"`conversation_cost` returned {shown}, not a number of dollars."))
    return float(cost)


def right_cost(given: Given, seen: float) -> Finding:
    messages, price = _chat(given["messages"]), Price(**given["price"])
    so_far, read, written, framed, calls = REPLY_PRIMER, 0, 0, 0, 0
    for message in messages:
        size = message_tokens(message)
        if message["role"] == "assistant":
            read += so_far
            written += text_tokens(message["content"])
            framed += size
            calls += 1
        so_far += size

    def cost(read: float, written: float) -> float:
        return (read * price.input + written * price.output) / 1e6

    if math.isclose(seen, expected := cost(read, written), rel_tol=1e-11):
        return None
    text_alone = _("Output is the reply's text alone: use `text_tokens`.")
    mistakes = [
        (expected * 1e6, _("Prices are for a million tokens.")),
        (cost(read, 0), _("The replies are not paid for.")),
        (cost(read + written, 0), _("Output has a price of its own.")),
        (cost(read, framed), text_alone),
        (cost(read, framed + REPLY_PRIMER * calls), text_alone),
        (cost(read + framed, written), _("A call's input ends just before its reply.")),
    ]
    general = _(
        "Each assistant message is one call, and pays again for every message before it. "
        "Count each text exactly as it is, even an empty one."
    )
    likely = next((cause for wrong, cause in mistakes if math.isclose(seen, wrong)), general)
    if not calls:
        likely = _("Only an assistant message is a reply, and with no reply there was no call.")
    elif given["messages"] is None:
        likely = _("Every call and every message counts, at the same price, however long the chat.")
    elif any(seen == round(expected, places) for places in range(2 if seen else 9, 18)):
        likely = _("Do not round: the fractions of a cent add up.")
    got, due = _told_apart(seen, expected)
    price_in, price_out = price.input, price.output
    fault = _(
        t"It returned {got}; expected {due}, for {read:,} tokens in at ${price_in:g} "
        t"and {written:,} out at ${price_out:g}."
    )
    return f"{fault} {likely}"


def _told_apart(got: float, expected: float) -> tuple[str, str]:
    """Both numbers, with enough digits to differ."""
    digits = next(n for n in range(7, 18) if f"{got:.{n}g}" != f"{expected:.{n}g}")
    return f"{got:.{digits}g}", f"{expected:.{digits}g}"


EXERCISE = Exercise(
    id="conversation_cost",
    name="conversation_cost",
    title="What a conversation costs",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("one call", "one")(right_cost),
        rule("history is paid for again", "many", weight=2)(right_cost),
        rule("only replies are calls", "uneven")(right_cost),
    ),
    hints=(
        "Loop with `enumerate(messages)`, and look only at the assistant's messages.",
        "The reply at position `i` was the answer to the request `messages[:i]`.",
    ),
)
