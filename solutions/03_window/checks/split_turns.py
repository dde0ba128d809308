from itertools import pairwise
from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Failure, Finding, Given, rule
from memorylab.messages import Message, assistant, flatten, is_instruction, system, user
from memorylab.widgets.transcript import draw_messages
from solutions.shared import scenarios
from solutions.shared.requests import as_messages


def cases(random: Random) -> list[Case]:
    plain, tools = scenarios.plain_turns(random, 4), scenarios.shop_turns(random, 9)
    note = {"role": "developer", "content": "The customer is signed in."}
    noted = [system("Be brief."), *plain[0], note, plain[1][0], system("Hurry."), plain[1][1]]
    greeting = [*scenarios.GREETING, assistant("Gayo is 10% off today.")]
    situations = [
        ("plain", "With questions and answers only:", flatten(plain[: random.randint(2, 4)])),
        ("plain", "With repeated messages:", flatten(scenarios.repetitive_turns(random))),
        ("tools", "With tool calls:", flatten([tools[1], tools[2], tools[8], tools[3]])),
        ("instructions", "With system and developer messages:", noted),
        ("greeting", "With an opening greeting:", [system("Be kind."), greeting[0], *plain[0]]),
        ("greeting", "With a greeting of two messages:", greeting + plain[0]),
        ("edges", "With two user messages in a row:", [user("Hi"), *plain[1], user("Hello?")]),
        ("edges", "With empty texts:", [user(""), assistant(""), *plain[0]]),
        ("edges", "With no messages:", []),
        ("edges", "With only a system message:", [system("Be brief.")]),
    ]
    return [Case(kind, call, {"messages": messages}) for kind, call, messages in situations]


def drive(answer: Any, messages: list[Message]) -> dict[str, Any]:
    turns = answer(messages)
    if not isinstance(turns, list) or not all(isinstance(turn, list) for turn in turns):
        raise WrongResult(
            f"`split_turns` returned {brief(turns)}, not a list of lists of messages."
        )
    return {"turns": [as_messages(turn, "split_turns") for turn in turns], "input": messages}


def right_turns(given: Given, seen: Any) -> Finding:
    spoken = [message for message in given["messages"] if not is_instruction(message)]
    starts = [i for i, message in enumerate(spoken) if i == 0 or message["role"] == "user"]
    expected = [spoken[start:end] for start, end in pairwise([*starts, len(spoken)])]
    turns, returned = seen["turns"], flatten(seen["turns"])
    if turns == expected:
        return None
    if any(map(is_instruction, returned)):
        likely = "System and developer messages belong to no turn: leave both out."
    elif [] in turns:
        likely = "One of the turns is empty."
    elif returned == flatten(expected[:-1]):
        likely = "The last turn is missing. Is it added once the loop ends?"
    elif spoken[0]["role"] != "user":
        likely = "Whatever comes before the first user message is one turn of its own."
    elif returned != spoken:
        likely = "Some messages are missing, repeated or out of order."
    else:
        likely = "A turn starts at each user message and nowhere else, however long that makes it."
    return Failure(
        f"The turns have {[*map(len, turns)]} messages; expected {[*map(len, expected)]}. {likely}",
        lambda: draw_messages(given["messages"], "The messages that it was given"),
    )


@rule("input unchanged", guard=True)
def unchanged(given: Given, seen: Any) -> Finding:
    return None if seen["input"] == given["messages"] else "It changed the list that it was given."


EXERCISE = Exercise(
    id="split_turns",
    name="split_turns",
    title="Split messages into turns",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("questions and answers", "plain")(right_turns),
        rule("tool calls", "tools")(right_turns),
        rule("instructions left out", "instructions")(right_turns),
        rule("a greeting", "greeting", if_crash="At a greeting, no turn is open yet.")(right_turns),
        rule("unanswered and empty", "edges", if_crash="There may be no turn at all.")(right_turns),
        unchanged,
    ),
    hints=(
        "Loop over the messages once, and skip those for which `is_instruction(message)` is true.",
        "Each message either opens a new turn or joins the last one, `turns[-1]`.",
        "A new turn opens at a user message, and also when `turns` is still empty.",
    ),
    off_limits=("memorylab.worked.window:split_turns",),
)
