"""The learner's test is graded on which windows it passes and fails."""

from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import describe
from autograder.checking.exercise import Case, Exercise, Finding, Given, Judge, rule
from autograder.language import _

from ._windows import RIGHT, Change, Window, faults


class Results(TypedDict):
    failed: list[str]  # the windows that the test failed
    false_alarm: str  # how it failed a right one, if it did
    sizes: list[int]  # each `max_turns` that it asked for


def cases(random: Random) -> list[Case]:
    windows = [*RIGHT, *faults()]
    return [Case("windows", "", {"windows": random.sample(windows, len(windows))})]


def drive(answer: Any, windows: list[str]) -> Results:
    changes = RIGHT | {name: fault.change for name, fault in faults().items()}
    failed, false_alarm, sizes = [], "", set()

    def maker(change: Change) -> Any:
        def make_memory(system_prompt: str, max_turns: int) -> Window:
            sizes.add(int(max_turns))
            return Window(change, system_prompt, max_turns)

        return make_memory

    for window in windows:
        try:
            answer(maker(changes[window]))
        except NotImplementedError, KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest.fail raises outside Exception
            failed.append(window)
            if window in RIGHT:
                false_alarm = describe(error)
    return {"failed": failed, "false_alarm": false_alarm, "sizes": sorted(sizes)}


@rule("passes a right window", guard=True)
def passes_right(given: Given, seen: Results) -> Finding:
    if error := seen["false_alarm"]:
        return _(
            t"Your test fails a right window, with {error}. Before the window is full it holds "
            t"fewer turns, and a turn with tool calls has more than two messages."
        )
    return None


def catches(kind: str) -> Judge:
    def judge(given: Given, seen: Results) -> Finding:
        for name, fault in faults().items():
            if fault.kind == kind and name not in seen["failed"]:
                return fault.finding
        return passes_right.judge(given, seen)  # a test that fails everything catches nothing

    return judge


@rule("catches too many turns")
def catches_too_many(given: Given, seen: Results) -> Finding:
    if (sizes := seen["sizes"]) and not any(2 <= size <= 10 for size in sizes):
        size = sizes[0]
        return _(t"Your test uses max_turns={size}. Choose one from 2 to 10.")
    return catches("too many")(given, seen)


EXERCISE = Exercise(
    id="twenty_turn_test",
    name="test_twenty_turns",
    title="The 20-turn check, as your own test",
    points=3,
    cases=cases,
    drive=drive,
    rules=(
        passes_right,
        catches_too_many,
        rule("catches the wrong turns")(catches("wrong turns")),
        rule("catches broken turns")(catches("broken turns")),
        rule("catches a wrong system prompt")(catches("prompt")),
        rule("catches a wrong question")(catches("question")),
        rule("catches a single slip")(catches("slip")),
    ),
    hints=(
        'Loop over `conversation(20).turns`. Ask for `context(turn[0]["content"])`, then `add(turn)`.',
        "Work out the whole request that you expect, and compare with one `assert request == expected`.",
        "Before turn `i` (from 0), a window of 4 should hold `turns[max(0, i - 4) : i]`.",
    ),
)
