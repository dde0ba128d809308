"""The learner's test is graded on which of these windows it passes and fails."""

from functools import partial
from random import Random
from typing import Any

from autograder.checking.driving import describe
from autograder.checking.exercise import Case, Exercise, Finding, Given, Rule, rule
from memorylab.messages import Message, Turn, flatten, system, user
from solutions.shared.verbatim import newest

# Each rule's faulty windows, with what a test must do in order to catch them.
FAULTS = {
    "catches too many turns": {
        "never forgets": "Assert that a request holds no more than `max_turns` earlier turns.",
        "keeps one turn too many": "Assert the exact number of turns, and not a rough limit.",
    },
    "catches the wrong turns": {
        "keeps the oldest turns": "Assert which turns are there, and not only how many.",
    },
    "catches broken turns": {
        "counts messages": "Use turns with tool calls, and assert that each turn is whole.",
        "strips the tool calls": "Compare whole messages, and not only their text.",
    },
    "catches a wrong system prompt": {
        "loses the system prompt": "Assert that it is still first once the window is full.",
        "sends another system prompt": "Compare the whole message, and not only its role.",
    },
    "catches a wrong question": {
        "leaves out the question": "Assert that the question is the last message.",
        "sends another question": "Compare the whole message, and not only its role.",
    },
    "catches a single slip": {
        "slips once, at turn 13": "Assert inside the loop, on every request.",
        "slips once, at turn 2": "Assert while the window is still filling, too.",
        "slips once, at turn 20": "Send all 20 turns.",
    },
}
RIGHT = ("right", "right, and returns copies")


class _Window:
    def __init__(self, fault: str, system_prompt: str, max_turns: int) -> None:
        self._fault, self._system_prompt, self._max_turns = fault, system_prompt, max_turns
        self._turns: list[Turn] = []

    def add(self, turn: Turn) -> None:
        self._turns.append(list(turn))

    def context(self, question: str) -> list[Message]:
        fault, turns, count = self._fault, self._turns, self._max_turns
        if fault == "keeps one turn too many":
            count += 1
        history = {
            "never forgets": flatten(turns),
            "keeps the oldest turns": flatten(turns[:count]),
            "counts messages": flatten(turns)[-2 * count :],
            f"slips once, at turn {len(turns) + 1}": flatten(newest(turns, count)[1:]),
        }.get(fault, flatten(newest(turns, count)))
        if fault == "strips the tool calls":
            history = [{"role": m["role"], "content": m["content"]} for m in history]
        first = system(
            "Be rude." if fault == "sends another system prompt" else self._system_prompt
        )
        last = user("Pardon me?" if fault == "sends another question" else question)
        request = [first, *history, last]
        if fault == "loses the system prompt" and len(turns) > count:
            return request[1:]
        if fault == "leaves out the question":
            return request[:-1]
        return [dict(message) for message in request] if fault == RIGHT[1] else request


def cases(random: Random) -> list[Case]:
    windows = [*RIGHT, *(fault for faults in FAULTS.values() for fault in faults)]
    return [Case("line-up", "", {"windows": random.sample(windows, len(windows))})]


def drive(answer: Any, windows: list[str]) -> dict[str, str | None]:
    """How the test failed on each window, or None where it passed."""
    failures: dict[str, str | None] = {}
    for window in windows:
        try:
            answer(partial(_Window, window))
            failures[window] = None
        except NotImplementedError, KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest.fail raises outside Exception
            failures[window] = describe(error)
    return failures


@rule("passes a right window", guard=True)
def passes_right(given: Given, seen: Any) -> Finding:
    if failure := next(filter(None, (seen[window] for window in RIGHT)), None):
        return (
            f"Your test fails a right window, with {failure}. Before the window is full it holds "
            "fewer turns, and a turn with tool calls has more than two messages."
        )
    return None


def catches(name: str) -> Rule:
    def judge(given: Given, seen: Any) -> Finding:
        for fault, advice in FAULTS[name].items():
            if not seen[fault]:
                return f"Your test passes a window that {fault}. {advice}"
        return passes_right.judge(given, seen)  # a test that fails everything catches nothing

    return Rule(name, judge)


EXERCISE = Exercise(
    id="twenty_turn_test",
    name="test_twenty_turns",
    title="The 20-turn check, as your own test",
    points=3,
    cases=cases,
    drive=drive,
    rules=(passes_right, *map(catches, FAULTS)),
    hints=(
        'Loop over `conversation(20).turns`. Ask for `context(turn[0]["content"])`, then `add(turn)`.',
        "Work out the whole request that you expect, and compare with one `assert request == expected`.",
        "Before turn `i` (from 0), a window of 4 should hold `turns[max(0, i - 4) : i]`.",
    ),
)
