from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Failure, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Turn, assistant, flatten, system, user
from memorylab.tokens import count_tokens, message_tokens
from memorylab.widgets.context import XRay
from solutions.shared import awkward, scenarios
from solutions.shared.requests import explaining_append_and_extend


def request_sizes(system_prompt: str, turns: list[Turn]) -> list[int]:
    so_far, sizes = count_tokens([system(system_prompt)]), []
    for turn in turns:
        sizes.append(so_far + message_tokens(turn[0]))
        so_far += sum(map(message_tokens, turn))
    return sizes


def _chat(turns: list[Turn] | None) -> list[Turn]:
    """None is the long chat. Most of its messages come late, so that it is quick to count."""
    if turns is not None:
        return turns
    replies = [assistant(scenarios.MANY_TOKENS) for _number in range(awkward.PAST_A_THOUSAND)]
    return [*([user(f"q{n}")] for n in range(210)), [user("Go on."), *replies], [user("Thanks.")]]


def _case(
    kind: str, window: int, reply_room: int, prompt: str, turns: list[Turn] | None, about: str = ""
) -> Case:
    given = {"system_prompt": prompt, "turns": turns, "window": window, "reply_room": reply_room}
    call = _(t"With window={window} and reply_room={reply_room}:")
    return Case(kind, f"{about} {call}".strip(), given)


def cases(random: Random) -> list[Case]:
    prompt, turns = scenarios.system_prompt(random), scenarios.shop_turns(random, 14)
    sizes = request_sizes(prompt, turns)
    middle, room = random.choice(sizes[4:8] + sizes[9:12]), random.randint(50, 80)
    repeats = scenarios.repetitive_turns(random)

    def case(kind: str, window: int, reply_room: int, turns: list[Turn] = turns) -> Case:
        return _case(kind, window, reply_room, prompt, turns)

    return [
        case("no room", sizes[1] - 5, 0),
        case("no room", middle - 1, 0),
        case("room", 200, 50),
        case("room", middle + room - 1, room),
        case("exact", middle + room, room),
        case("exact", sizes[-1] + room - 1, room),
        case("exact", sizes[0] + room - 1, room),
        case("exact", sizes[2] + room, room),  # turn 3 calls a tool, after its request is sent
        case("exact", request_sizes(prompt, repeats)[3] - 1, 0, repeats),
        case("fits", sizes[-1] + room, room),
        case("fits", 1000, room, turns=[]),
        case("fits", 5, room, turns=[]),
        case("exact", 0, 0),
        case("exact", 1000, 1001),
        case("exact", sizes[1], 0),
        *_awkward_cases(),
    ]


def _awkward_cases() -> list[Case]:
    """In each chat, the last request is one token over or just fits."""
    shapes = [*scenarios.awkward_turns(), [user("Hi"), awkward.DEVELOPER, assistant("Hello.")]]
    ending = [[user("Hi"), assistant("Hello.")], [user("")]]
    chats: list[tuple[str, list[Turn] | None, str]] = [
        (
            " Be brief. \n\n ",
            [*shapes, [awkward.QUESTION_IN_PARTS]],
            _("The chat has names, lists of parts, and empty or unusual texts."),
        ),
        ("", ending, _("The system prompt and the last question are empty texts.")),
        ("Be brief.", [[user(f" {scenarios.LONG_TEXT} ")]], _("The only question is very long.")),
        ("Be brief.", None, _("The chat is very long.")),
    ]
    found = []
    for prompt, turns, about in chats:
        window = request_sizes(prompt, _chat(turns))[-1] + 200_000
        found.append(_case("exact", window - 1, 200_000, prompt, turns, about))
        if turns:
            found.append(_case("fits", window, 200_000, prompt, turns, about))
    return found


def drive(
    answer: Any, system_prompt: str, turns: list[Turn] | None, window: int, reply_room: int
) -> int | None:
    with explaining_append_and_extend():
        turn = answer(system_prompt, _chat(turns), window, reply_room)
    if turn is None:
        return None
    if isinstance(turn, bool) or not hasattr(turn, "__index__"):
        shown = brief(turn)
        raise WrongResult(_(t"`first_overflow` returned {shown}, not a turn's number or None."))
    return int(turn)


def right_turn(given: Given, seen: int | None) -> Finding:
    prompt, turns = given["system_prompt"], _chat(given["turns"])
    sizes, window, room = request_sizes(prompt, turns), given["window"], given["reply_room"]

    def first_over(limit: int) -> int | None:
        return next((turn for turn, size in enumerate(sizes, 1) if size > limit), None)

    expected = first_over(window - room)
    if seen == expected:
        return None
    turn = expected or seen
    if turn is None or not 0 < turn <= len(sizes):
        return _(t"It returned {seen}, but every request fits. Return None then.")
    if seen is None and expected == len(sizes) and sizes[-1] == window - room + 1:
        likely = _(
            "Is the last turn measured too, with every earlier message as it is, "
            "and with room kept for the reply?"
        )
    elif room and seen == first_over(window):
        likely = _("Is room kept for the reply?")
    elif seen is not None and seen == first_over(window - room - 1):
        turn, likely = seen, _("A request that fills the window exactly still fits.")
        if len(turns[seen - 1]) > 2:
            likely += " " + _("The turn's own tool calls come later.")
    elif seen is not None and (expected is None or seen == expected - 1):
        likely = _(
            "Turns count from 1, and a turn's request holds its question but not yet its answer."
        )
    else:
        likely = _("Count the system prompt, every message of the earlier turns, and the question.")
    size = sizes[turn - 1]
    needed = size + room
    fault = _(
        t"It returned {seen}; the answer is {expected}. "
        t"Turn {turn} needs {size} + {room} = {needed} tokens."
    )

    def draw() -> str:
        requests = [[system(prompt), *flatten(turns[:n]), t[0]] for n, t in enumerate(turns)]
        return XRay(turns, requests).draw(turn, max(0, window - room))

    return Failure(f"{fault} {likely}", draw)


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
