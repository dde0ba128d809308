import math
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import Message, flatten, system, user
from memorylab.prices import Price
from memorylab.tokens import count_tokens, message_tokens, text_tokens
from solutions.shared import scenarios


def cases(random: Random) -> list[Case]:
    prompt, turns = system(scenarios.system_prompt(random)), scenarios.plain_turns(random, 6)
    price = {
        "input": random.randint(11, 40) / 10,
        "cached_input": 0.3,
        "output": random.randint(8, 15),
    }
    uneven = [prompt, *scenarios.GREETING, user("Hi"), *turns[0], user("Hello?")]
    situations = [
        ("one", "For one question and its answer:", [prompt, *turns[0]]),
        ("many", "For six turns:", [prompt, *flatten(turns)]),
        ("many", "For a chat with repeated messages:", flatten(scenarios.repetitive_turns(random))),
        ("uneven", "With a greeting, and unanswered questions:", uneven),
        ("uneven", "With two greetings, and no system message:", scenarios.GREETING * 2),
        ("uneven", "Before the first reply:", [prompt, user("Hello?")]),
    ]
    return [Case(kind, call, {"messages": chat, "price": price}) for kind, call, chat in situations]


def drive(answer: Any, messages: list[Message], price: dict[str, Any]) -> float:
    cost = answer(messages, Price(**price))
    if not isinstance(cost, int | float):
        raise WrongResult(f"`conversation_cost` returned {brief(cost)}, not a number of dollars.")
    return cost


def right_cost(given: Given, seen: Any) -> Finding:
    messages, price = given["messages"], Price(**given["price"])
    replies = {i: message for i, message in enumerate(messages) if message["role"] == "assistant"}
    read = sum(count_tokens(messages[:i]) for i in replies)
    written = sum(text_tokens(reply["content"]) for reply in replies.values())
    framed = sum(map(message_tokens, replies.values()))

    def matches(read: float, written: float) -> bool:
        cost = (read * price.input + written * price.output) / 1e6
        return math.isclose(seen, cost, rel_tol=1e-9, abs_tol=1e-15)

    if matches(read, written):
        return None
    mistakes = [
        (read * 1e6, written * 1e6, "Prices are for a million tokens."),
        (read, 0, "The replies are not paid for."),
        (read + written, 0, "Output has a price of its own."),
        (read, framed, "Output is the reply's text alone: use `text_tokens`."),
        (read, framed + 3 * len(replies), "Output is the reply's text alone: use `text_tokens`."),
        (read + framed, written, "A call's input ends just before its reply."),
    ]
    general = "Each assistant message is one call, and pays again for every message before it."
    likely = next((cause for *tokens, cause in mistakes if matches(*tokens)), general)
    expected = (read * price.input + written * price.output) / 1e6
    if seen and any(seen == round(expected, places) for places in range(9)):
        likely = "Do not round: the fractions of a cent add up."
    return (
        f"It returned {seen:.7g}; expected {expected:.7g}, for {read} tokens in at ${price.input} "
        f"and {written} out at ${price.output}. {likely}"
    )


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
