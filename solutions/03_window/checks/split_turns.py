from itertools import pairwise
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Failure, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Message, Turn, assistant, flatten, is_instruction, system, user
from memorylab.widgets.transcript import draw_messages
from solutions.shared import awkward, scenarios
from solutions.shared.differences import difference
from solutions.shared.requests import as_messages, explaining_append_and_extend


class Split(TypedDict):
    count: int
    turns: list[Turn]  # without the first `filler`
    changed: bool


def cases(random: Random) -> list[Case]:
    def case(kind: str, call: str, messages: list[Message], filler: int = 0) -> Case:
        return Case(kind, call, {"messages": messages, "filler": filler})

    plain, tools = scenarios.plain_turns(random, 4), scenarios.shop_turns(random, 9)
    note = {"role": "developer", "content": "The customer is signed in."}
    noted = [system("Be brief."), *plain[0], note, plain[1][0], system("Hurry."), plain[1][1]]
    greeting = [*scenarios.GREETING, assistant("Gayo is 10% off today.")]
    question, *tool_use = tools[2]
    in_tool_use = [
        question,
        tool_use[0],
        system("Hurry."),
        tool_use[1],
        system("Hurry."),
        *tool_use[2:],
        system(""),
    ]
    repeated = flatten(scenarios.repetitive_turns(random))
    unusual = [
        user("Hi"),
        *flatten(scenarios.awkward_turns()),
        user("Hi"),
        user("Hi") | {"timestamp": "09:41"},
    ]
    long_turn = [user("Go on."), *(assistant(f"a{n}") for n in range(awkward.PAST_A_HUNDRED))]
    return [
        case(
            "plain", _("With questions and answers only:"), flatten(plain[: random.randint(2, 4)])
        ),
        case("plain", _("With repeated messages:"), repeated),
        case("tools", _("With tool calls:"), flatten([tools[1], tools[2], tools[8], tools[3]])),
        case("instructions", _("With system and developer messages:"), noted),
        case("greeting", _("With a greeting:"), [system("Be kind."), greeting[0], *plain[0]]),
        case("greeting", _("With a greeting of two messages:"), greeting + plain[0]),
        case(
            "edges", _("With two user messages in a row:"), [user("Hi"), *plain[1], user("Hello?")]
        ),
        case("edges", _("With empty texts:"), [user(""), assistant(""), *plain[0]]),
        case("edges", _("With no messages:"), []),
        case("edges", _("With only a system message:"), [system("Be brief.")]),
        case("tools", _("With instructions inside a tool call, and last:"), in_tool_use),
        case("greeting", _("With a greeting alone:"), greeting),
        case("greeting", _("With a tool call in the greeting:"), [*tool_use, *plain[0]]),
        case(
            "greeting",
            _("With an instruction inside the greeting:"),
            [greeting[0], system("Hurry."), greeting[1], *plain[0]],
        ),
        case("edges", _("With the same question twice in a row:"), [user("Hi"), user("Hi")]),
        scenarios.messages_case("edges", _("With unusual messages:"), unusual, filler=0),
        case("edges", _("In a very long chat:"), long_turn, filler=awkward.PAST_A_THOUSAND),
    ]


def drive(answer: Any, messages: list[Message], filler: int) -> Split:
    stored = [*flatten(awkward.short_turns(filler)), *snapshot(messages)]
    with explaining_append_and_extend():
        turns = answer(stored)
    if not isinstance(turns, list) or not all(isinstance(turn, list) for turn in turns):
        shown = brief(turns)
        fault = _(t"`split_turns` returned {shown}, not a list of lists of messages.")
        if isinstance(turns, list) and any(isinstance(turn, dict) for turn in turns):
            fault += " " + _("Add each turn as one list, with `append`: `extend` takes it apart.")
        raise WrongResult(fault)
    return {
        "count": len(turns),
        "turns": [as_messages(turn, "split_turns") for turn in turns[filler:]],
        "changed": stored[2 * filler :] != messages,
    }


def right_turns(given: Given, seen: Split) -> Finding:
    spoken = [message for message in given["messages"] if not is_instruction(message)]
    starts = [i for i, message in enumerate(spoken) if i == 0 or message["role"] == "user"]
    expected = [spoken[start:end] for start, end in pairwise([*starts, len(spoken)])]
    turns, returned = seen["turns"], flatten(seen["turns"])
    if turns == expected:
        return None
    count, total = seen["count"], given["filler"] + len(expected)
    if given["filler"] and count != total:
        return _(
            t"The number of turns is {count:,}; expected {total:,}. "
            t"Does your code limit the number of turns, or the length of one?"
        )
    if any(map(is_instruction, returned)):
        likely = _("System and developer messages belong to no turn: leave both out.")
    elif [] in turns:
        likely = _("One of the turns is empty.")
    elif returned == flatten(expected[:-1]) and "user" in (m["role"] for m in expected[-1]):
        likely = _("The last turn is missing. Is it added once the loop ends?")
    elif (
        spoken and spoken[0]["role"] != "user" and (returned == spoken or spoken[0] not in returned)
    ):
        likely = _(
            "Whatever comes before the first user message is one turn of its own, "
            "and each user message starts a new one."
        )
    elif returned != spoken:
        likely = (
            f"{_('A message is missing, changed or misplaced.')} {difference(returned, spoken)}"
        )
    else:
        likely = _(
            "A turn starts at each user message and nowhere else, however long that makes it."
        )
    got, due = [*map(len, turns)], [*map(len, expected)]
    if got != due:
        likely = f"{_(t'The turns have {got} messages; expected {due}.')} {likely}"
    headline = _("The messages that it was given")
    return Failure(likely, lambda: draw_messages(given["messages"], headline))


@rule("input unchanged", guard=True)
def unchanged(given: Given, seen: Split) -> Finding:
    return (
        _("It changed the list that it was given, or a message in it.") if seen["changed"] else None
    )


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
    off_limits=("memorylab.worked.window:split_turns", "memorylab.histories.turns:split_turns"),
)
