"""Lesson 05: a window that folds the turns it drops into a running summary."""

from random import Random

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.messages import flatten, system
from solutions.shared.summaries import rules
from solutions.shared.summaries.chats import (
    PROMPT,
    chat,
    named,
    place_of,
    places_in,
    turns_named,
)
from solutions.shared.summaries.watching import Step, mark, watch


def cases(random: Random) -> list[Case]:
    return [
        Case(
            kind,
            f"{turns} turns, `max_turns={limit}`.",
            {"turns": chat(random, turns), "limit": limit},
        )
        for kind, turns, limit in [
            ("window", 12, random.randint(3, 5)),
            ("window", 4, 1),
            ("zero", 3, 0),
        ]
    ]


def _dropped(given: Given, step: Step) -> int:
    """How many turns have left the window before this step."""
    return int(max(0, step["turn"] - 1 - given["limit"]))


def newest_turns(given: Given, steps: list[Step]) -> Finding:
    if fault := rules.starts_empty(steps):
        return fault
    for step in steps:
        due = flatten(given["turns"][_dropped(given, step) : step["turn"] - 1])
        if (sent := rules.history_in(step)) != due:
            cause = "Count whole turns, and send them as they are."
            if given["limit"] == 0:
                cause = "Remember that `turns[-0:]` is the whole list."
            message = (
                f"The request for turn {step['turn']} holds {turns_named(sent)}; it should hold "
                f"{turns_named(due)}, whole. {cause}"
            )
            return rules.shown(given, steps, step, message)
    return None


def pruned_turns(given: Given, steps: list[Step]) -> Finding:
    if fault := rules.summarised(given, steps):
        return fault
    folded: list[int] = []
    for step in steps:
        folded += [turn for call in step["calls"] for turn, _ in places_in(call["messages"])]
        due = given["turns"][: _dropped(given, step)]
        if len(folded) != len(flatten(due)):
            return (
                f"Before turn {step['turn']}, `summarize` had been given {named(folded)}, but "
                f"{turns_named(flatten(due))} had left the window. Give it just those, whole."
            )
        if any(call["turn"] == step["turn"] for call in step["calls"]):
            return "`context` called `summarize`. Call it in `add`, as soon as a turn drops out."
    return None


def running_summary(given: Given, steps: list[Step]) -> Finding:
    summarised = rules.with_latest_summary(steps)
    if not summarised:
        return "No request has a summary, because `summarize` was never called."
    if (first := summarised[0][0]["calls"][0]["summary"]) != "":
        return f'The first call was given {brief(first)} as the summary so far. Start with "".'
    for step, latest in summarised:
        if fault := rules.summary_missing(step, latest, "brief"):
            return rules.shown(given, steps, step, f"The request for turn {step['turn']} {fault}")
        if mark(latest - 1) in rules.beside_history(step):
            return (
                f"The request for turn {step['turn']} holds the old summary as well as the new, "
                "so it grows for ever. The result of `summarize` replaces the summary."
            )
    return rules.summary_not_passed_on(steps)


def well_built(given: Given, steps: list[Step]) -> Finding:
    if fault := rules.well_framed(given, steps):
        return fault
    summarised = [step["turn"] for step, _ in rules.with_latest_summary(steps)]
    for step in steps:
        prompt, *rest = step["request"][:-1]
        after_summary = rest[1:] if step["turn"] in summarised else rest
        if prompt != system(PROMPT) or not all(map(place_of, after_summary)):
            message = (
                f"The request for turn {step['turn']} is not as `with_summary` builds it: the "
                "system prompt unchanged, the summary if there is one, the turns and the question."
            )
            return rules.shown(given, steps, step, message)
    return None


def summary_alone(given: Given, steps: list[Step]) -> Finding:
    return newest_turns(given, steps) or pruned_turns(given, steps) or running_summary(given, steps)


EXERCISE = Exercise(
    id="summary_memory",
    name="SummaryMemory",
    title="A window with a running summary",
    points=3,
    cases=cases,
    drive=watch,
    rules=(
        rule("instructions first, question last", guard=True)(well_built),
        rule("the newest turns stay", "window")(newest_turns),
        rule("pruned turns are summarised, once", "window")(pruned_turns),
        rule("one running summary", "window")(running_summary),
        rule("max_turns=0 leaves the summary alone", "zero")(summary_alone),
    ),
    hints=(
        "Keep a summary, which starts as an empty string, and a list of turns. `context` is one "
        "call of `with_summary`.",
        "In `add`, append the turn. If there are now too many, the oldest one goes to "
        "`summarize` with the summary so far, and the result is the new summary.",
    ),
    off_limits=("memorylab.worked.summary:SummaryMemory",),
)
