"""Lesson 06: recent turns word for word, a summary of the rest, and a limit that always holds.

The contract leaves the design open: when to summarise, how much to keep, where the summary goes
and how it is cut. So recent turns and the summary are demanded only where there is ample room.
"""

from itertools import takewhile

from autograder.checking.exercise import Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Message, flatten, system, text_of, user
from memorylab.tokens import count_tokens, message_tokens
from solutions.shared.summaries import mixed, rules
from solutions.shared.summaries.chats import PROMPT, places_in, size, turn_numbers
from solutions.shared.summaries.mixed import by_case
from solutions.shared.summaries.watching import Step, mark

from . import _buffer_steps as each_step
from ._buffer_cases import cases
from ._buffer_steps import AMPLE_ROOM, NEARLY_FULL, SMALL_TURN, WAITING

MESSAGE_OVERHEAD = 15  # tokens, at most, for a message's frame and a label
WAITING_WHEN_CALM = 0.75  # the same, at any point in a chat of short turns with no fault
TURNS_A_CALL = 1.6  # trimming just enough gives about 1; the smallest real batch is 2


def _prompt(given: Given) -> Message:
    return system(given.get("prompt", PROMPT))


def _room(given: Given, step: Step) -> int:
    return int(given["limit"]) - count_tokens([_prompt(given), user(step["question"])])


def _parts(given: Given, step: Step) -> dict[str, int]:
    turns, question = size(rules.history_in(step)), message_tokens(step["request"][-1])
    summary = count_tokens(step["request"]) - turns - question - count_tokens([_prompt(given)])
    return {"turns": turns, "summary": summary, "question": question}


def within_budget(given: Given, steps: list[Step]) -> Finding:
    limit = given["limit"]
    over = [
        (step, excess) for step in steps if (excess := count_tokens(step["request"]) - limit) > 0
    ]
    if not over:
        return None
    step, excess = over[0]
    parts = _parts(given, step)
    # A part that was left out of the count would explain every overflow, not just the first.
    suspects = [name for name in parts if all(_parts(given, s)[name] >= extra for s, extra in over)]
    if max(extra for _step, extra in over) <= MESSAGE_OVERHEAD:
        cause = _(
            "It is only just over. Is the summary counted, with its label and every overhead?"
        )
    elif parts["summary"] > limit / 2 or ("summary" in suspects and "question" not in suspects):
        cause = _("Is the summary counted, and cut when it is too long?")
    elif "question" in suspects and "summary" not in suspects:
        cause = _("Is the question counted? The summary and the turns, even the newest, make way.")
    elif "summary" in suspects:
        cause = _("Is the summary counted, and the question?")
    else:
        cause = _("Turns that do not fit must be left out of the request, even the newest.")
    tokens, (turns, summary, question) = limit + excess, parts.values()
    fault = _(
        t"It takes {tokens:,} tokens; the limit is {limit}. Turns take {turns:,}, "
        t"the summary {summary:,} and the question {question:,}."
    )
    return rules.shown(given, steps, step, f"{fault} {cause}", limit)


def _summarised_at(step: Step) -> set[int]:
    given = flatten(call["messages"] for call in step["calls"] if not call["failed"])
    return {turn for turn, _position in places_in(given)}


def recent_turns(given: Given, steps: list[Step]) -> Finding:
    if fault := rules.starts_empty(steps):
        return fault
    folded: set[int] = set()
    # A turn that can never fit whole may be left out or shortened, as the design prefers.
    huge = {n for n, turn in enumerate(given["turns"], 1) if size(turn) > given["limit"] / 2}
    for previous, step in zip([None, *steps], steps, strict=False):
        folded |= _summarised_at(step)
        before = given["turns"][: step["turn"] - 1]
        due = [turn for n, turn in enumerate(before, 1) if n not in huge]
        sent = [m for m in rules.history_in(step) if places_in([m])[0][0] not in huge]
        count = len({turn for turn, _position in places_in(sent)})
        if sent != flatten(due[len(due) - count :]):
            held = turn_numbers(sent)
            fault = _(
                t"It holds the turns {held}, but not as the newest turns, whole, in order and "
                t"word for word. Is a turn cut in half, skipped, repeated or edited?"
            )
            return rules.shown(given, steps, step, fault)
        small = _room(given, step) * SMALL_TURN
        # A long question may have pushed even the newest turn into the summary.
        pushed_out = previous and previous["turn"] == step["turn"] and len(before) in folded
        if before and not sent and size(before[-1]) <= small and not pushed_out:
            newest, tokens = len(before), size(before[-1])
            fault = _(
                t"It lacks turn {newest}, which takes only {tokens} tokens. Keep the newest turns "
                t"out of the summary, and never let the summary take their room."
            )
            return rules.shown(given, steps, step, fault)
        if (
            count == 1
            and len(before) > 1
            and len(before) - 1 not in folded
            and size(flatten(before[-2:])) <= 2 * small
            and "style" not in given  # a long summary may fairly take its place
        ):
            missing = len(before) - 1
            fault = _(
                t"It lacks turn {missing}, which is in no summary yet and would easily fit. "
                t"Send the recent turns that there is room for, not just the last."
            )
            return rules.shown(given, steps, step, fault)
    return None


def older_turns(given: Given, steps: list[Step]) -> Finding:
    if fault := rules.summarised(given, steps, too_large=given["limit"] / 2):
        return fault
    last = next(step for step in steps if step["turn"] > len(given["turns"]))
    calls = [call for step in steps for call in step["calls"] if not call["failed"]]
    known = set(places_in(rules.history_in(last) + flatten(call["messages"] for call in calls)))
    lost = [m for m in flatten(given["turns"]) if places_in([m])[0] not in known]
    if size(lost) > given["limit"] * WAITING or (given.get("fault") and lost and not calls):
        numbers = turn_numbers(lost)
        return _(
            t"At the end, the turns {numbers} were neither in the request nor in a summary. "
            t"Turns that no longer fit go to `summarize`, and after a failure they go again."
        )
    return None


def batched(given: Given, steps: list[Step]) -> Finding:
    calls = rules.calls_in(steps)
    turns = len({turn for call in calls for turn, _position in places_in(call["messages"])})
    if not calls:
        return _("`summarize` was never called, though the chat is twice as long as the limit.")
    if turns < TURNS_A_CALL * len(calls):
        count = len(calls)
        return _(
            t"`summarize` was called {count} times for {turns} turns, and each call is a wait "
            t"and a cost. Free plenty of room at once, so that several turns need no call."
        )
    folded: set[int] = set()
    for step in steps:
        folded |= _summarised_at(step)
        known = folded | {turn for turn, _position in places_in(rules.history_in(step))}
        waiting = flatten(given["turns"][n - 1] for n in range(1, step["turn"]) if n not in known)
        if size(waiting) > given["limit"] * WAITING_WHEN_CALM:
            now, numbers = step["turn"], turn_numbers(waiting)
            return _(
                t"On turn {now}, the turns {numbers} were neither in the request nor in a summary. "
                t"Summarise sooner: turns that no longer fit are forgotten until then."
            )
    return None


def _crowded(given: Given, step: Step) -> bool:
    """Whether a design may fairly have had no room for the summary in this request."""
    room = _room(given, step)
    return bool(
        room < AMPLE_ROOM
        or size(given["turns"][step["turn"] - 2]) > room / 3
        or count_tokens(step["request"]) >= given["limit"] - NEARLY_FULL
    )


def _crowded_out(steps: list[Step], step: Step, latest: int) -> bool:
    """Whether this summary was sent before, and is still kept afterwards."""
    at = steps.index(step)
    later = [call["summary"] for each in steps[at + 1 :] for call in each["calls"]]
    sent = any(mark(latest) in rules.beside_history(each) for each in steps[:at])
    return sent and mark(latest) in str(later)


def summary_carried(given: Given, steps: list[Step]) -> Finding:
    failed = after_long_question = False
    for step, latest in rules.with_latest_summary(steps):
        failed = step["calls"][-1]["failed"] if step["calls"] else failed
        fault = rules.summary_missing(step, latest, given.get("style", "brief"))
        if fault and not _crowded(given, step):
            if _crowded_out(steps, step, latest):
                fault = _(
                    "It lacks the summary, or part of it, though the memory has it. Set room aside "
                    "for it first: `truncate_to_budget` drops a user message like any old turn."
                )
            elif failed:
                fault = _(
                    "It has lost the summary. A failed call must leave the last good one in place."
                )
            elif after_long_question:
                fault = each_step.lost_to_long_question()
            return rules.shown(given, steps, step, fault)
        after_long_question = _room(given, step) < NEARLY_FULL
    # A design may cut a long summary for good when a request is short of room.
    return rules.summary_not_passed_on([*takewhile(lambda s: _room(given, s) >= AMPLE_ROOM, steps)])


def summary_sent(given: Given, steps: list[Step]) -> Finding:
    if not rules.with_latest_summary(steps):
        return rules.never_called()
    return summary_carried(given, steps)


def survives(given: Given, steps: list[Step]) -> Finding:
    for step in steps:
        if any("overloaded" in text_of(message) for message in step["request"]):
            fault = _("It holds the error's text. That is no summary.")
            return rules.shown(given, steps, step, fault)
    return summary_carried(given, steps) or older_turns(given, steps) or within_budget(given, steps)


EXERCISE = Exercise(
    id="summary_buffer_memory",
    name="SummaryBufferMemory",
    title="A summary buffer",
    points=4,
    cases=cases,
    drive=mixed.drive,
    rules=(
        rule("instructions first, question last", guard=True)(
            by_case(rules.well_framed, rules.step_well_framed)
        ),
        rule(
            "within budget",
            "healthy",
            "steady",
            "no room",
            guard=True,
            weight=2,
            if_crash="The prompt and the question fit here, so the rest must give way to them.",
        )(by_case(within_budget, each_step.within_budget)),
        rule("recent turns word for word", guard=True)(
            by_case(recent_turns, each_step.recent_turns)
        ),
        rule("older turns summarised in order, once", "healthy", "steady")(
            by_case(older_turns, each_step.older_turns)
        ),
        rule("summarised in batches", "steady")(batched),
        rule("the request carries the summary", "healthy", "steady")(
            by_case(summary_sent, each_step.summary_carried)
        ),
        rule(
            "survives a summariser that raises",
            "raises",
            if_crash="Catch any `Exception` from `summarize`, keep the turns, and carry on.",
        )(by_case(survives, each_step.survives)),
        rule("survives an empty summary", "empty")(by_case(survives, each_step.survives)),
    ),
    hints=(
        "Keep two things: the summary, and every turn that it does not cover yet. Let `add` do "
        "the summarising and `context` do the fitting, and write `context` first.",
        "In `context`, work out what the prompt and the question leave. Give the summary at most "
        "a third of that with `clip_text`, label included, and let `truncate_to_budget` choose "
        "the turns. It returns a new list, so the turns that it leaves out are still yours.",
        "In `add`, split the turns with `high` at half of the room and `low` at a quarter. Call "
        "`summarize` on the old ones inside `try`. Only when it has returned some text do you "
        "replace the summary and delete those turns.",
    ),
    off_limits=("memorylab.worked.summary_buffer:SummaryBufferMemory",),
)
