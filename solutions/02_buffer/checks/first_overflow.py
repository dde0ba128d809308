from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Failure, Finding, Given, rule
from memorylab.messages import Turn, flatten, system
from memorylab.tokens import count_tokens
from memorylab.trace import Request
from memorylab.widgets.context import XRay
from solutions.shared import scenarios


def requests_of(system_prompt: str, turns: list[Turn]) -> list[Request]:
    return [[system(system_prompt), *flatten(turns[:n]), turn[0]] for n, turn in enumerate(turns)]


def cases(random: Random) -> list[Case]:
    prompt, turns = scenarios.system_prompt(random), scenarios.shop_turns(random, 14)
    sizes = [*map(count_tokens, requests_of(prompt, turns))]
    middle, room = random.choice(sizes[4:8] + sizes[9:12]), random.randint(50, 80)

    repeats = scenarios.repetitive_turns(random)

    def case(kind: str, window: int, reply_room: int, turns: list[Turn] = turns) -> Case:
        given = {
            "system_prompt": prompt,
            "turns": turns,
            "window": window,
            "reply_room": reply_room,
        }
        return Case(kind, f"With window={window} and reply_room={reply_room}:", given)

    return [
        case("no room", sizes[1] - 5, 0),
        case("no room", middle - 1, 0),
        case("room", 200, 50),
        case("room", middle + room - 1, room),
        case("exact", middle + room, room),
        case("exact", sizes[-1] + room - 1, room),
        case("exact", sizes[0] + room - 1, room),
        case("exact", sizes[2] + room, room),  # turn 3 calls a tool, after its request is sent
        case("exact", count_tokens(requests_of(prompt, repeats)[3]) - 1, 0, repeats),
        case("fits", sizes[-1] + room, room),
        case("fits", 1000, room, turns=[]),
    ]


def drive(answer: Any, system_prompt: str, turns: list[Turn], window: int, reply_room: int) -> Any:
    turn = answer(system_prompt, turns, window, reply_room)
    if turn is not None and type(turn) is not int:
        raise WrongResult(f"`first_overflow` returned {brief(turn)}, not a turn's number or None.")
    return turn


def right_turn(given: Given, seen: Any) -> Finding:
    requests = requests_of(given["system_prompt"], given["turns"])
    sizes, window, room = [*map(count_tokens, requests)], given["window"], given["reply_room"]

    def first_over(limit: int) -> int | None:
        return next((turn for turn, size in enumerate(sizes, 1) if size > limit), None)

    expected = first_over(window - room)
    if seen == expected:
        return None
    if expected is None and not (seen and 0 < seen <= len(sizes)):
        return f"It returned {seen}, but every request fits. Return None then."
    turn = expected or seen
    if seen is None and expected == len(sizes) and sizes[-1] == window - room + 1:
        likely = "Is the last turn measured too, with room kept for the reply?"
    elif room and seen == first_over(window):
        likely = "Is room kept for the reply?"
    elif seen == first_over(window - room - 1):
        turn, likely = seen, "A request that fills the window exactly still fits."
        likely += " The turn's own tool calls come later." * (len(given["turns"][seen - 1]) > 2)
    elif seen is not None and (expected is None or seen == expected - 1):
        likely = (
            "Turns count from 1, and a turn's request holds its question but not yet its answer."
        )
    else:
        likely = "Count the system prompt, every message of the earlier turns, and the question."
    needs = f"Turn {turn} needs {sizes[turn - 1]} + {room} = {sizes[turn - 1] + room} tokens."
    return Failure(
        f"It returned {seen}; the answer is {expected}. {needs} {likely}",
        lambda: XRay(given["turns"], requests).draw(turn, window - room),
    )


EXERCISE = Exercise(
    id="first_overflow",
    name="first_overflow",
    title="The turn that overflows",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("finds the turn", "no room")(right_turn),
        rule("room for the reply", "room")(right_turn),
        rule("to the token", "exact")(right_turn),
        rule("None when all fits", "fits", guard=True)(right_turn),
    ),
    hints=(
        "Keep a list that starts with the system message, and loop with `enumerate(turns, start=1)`.",
        "A turn's question is `turn[0]`. Measure the list plus that question, then add the whole turn.",
        "The test is `count_tokens(request) + reply_room > window`.",
    ),
)
