"""The learner's test is graded on which of these windows it passes and fails."""

from functools import partial
from random import Random
from typing import Any

from autograder.checking.driving import describe
from autograder.checking.exercise import Case, Exercise, Finding, Given, Rule, rule
from autograder.rules.verbatim import newest
from memorylab.messages import Message, Turn, flatten, system, user

# Each fault, with what a test must do in order to catch it.
FAULTS = {
    "never forgets": "Assert that a request holds no more than `max_turns` earlier turns.",
    "keeps one turn too many": "Assert the exact number of turns, and not a rough limit.",
    "keeps the oldest turns": "Assert which turns are there, and not only how many.",
    "loses the system prompt": "Assert that the system prompt is still first once the window is full.",
    "leaves out the question": "Assert that the question is the last message.",
    "counts messages": "Use turns with tool calls, and assert that each turn is whole.",
    "slips once, at turn 13": "Assert inside the loop, on every request.",
    "slips once, at turn 20": "Send all 20 turns.",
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
        if fault in ("keeps one turn too many", f"slips once, at turn {len(turns) + 1}"):
            count += 1
        history = {
            "never forgets": flatten(turns),
            "keeps the oldest turns": flatten(turns[:count]),
            "counts messages": flatten(turns)[-2 * count :],
        }.get(fault, flatten(newest(turns, count)))
        request = [system(self._system_prompt), *history, user(question)]
        if fault == "loses the system prompt" and len(turns) > count:
            return request[1:]
        if fault == "leaves out the question":
            return request[:-1]
        return [dict(message) for message in request] if fault == RIGHT[1] else request


def cases(random: Random) -> list[Case]:
    windows = [*RIGHT, *FAULTS]
    return [Case("line-up", "", {"windows": random.sample(windows, len(windows))})]


def drive(answer: Any, windows: list[str]) -> dict[str, str | None]:
    """How the test failed on each window, or None where it passed."""
    failures: dict[str, str | None] = {}
    for window in windows:
        try:
            answer(partial(_Window, window))
            failures[window] = None
        except (NotImplementedError, KeyboardInterrupt):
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


def catches(fault: str) -> Rule:
    def judge(given: Given, seen: Any) -> Finding:
        if not seen[fault]:
            return f"Your test passes a window that {fault}. {FAULTS[fault]}"
        return passes_right.judge(given, seen)  # a test that fails everything catches nothing

    return Rule(f"catches: {fault}", judge)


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
