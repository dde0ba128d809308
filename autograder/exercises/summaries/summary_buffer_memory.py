"""Lesson 06: recent turns word for word, a summary of the rest, and a limit that always holds.

The contract leaves the design open: when to summarise, how much to keep, where the summary goes
and how it is cut. So recent turns and the summary are demanded only where there is ample room.
"""

from random import Random

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.exercises.summaries import _rules
from autograder.exercises.summaries._chats import (
    PROMPT,
    chat,
    padded,
    places_in,
    size,
    turns_named,
)
from autograder.exercises.summaries._watching import Step, watch
from memorylab.messages import Turn, assistant, flatten, system, text_of, user
from memorylab.tokens import count_tokens, message_tokens

SMALL_TURN = 1 / 6  # of the room beside the prompt and the question: any design can keep it
NEARLY_FULL = 45  # tokens left, too few to insist on a summary with its label
WAITING = 1.5  # times the limit: how much may wait for a batch, neither sent nor summarised
TURNS_A_CALL = 1.6  # trimming just enough gives about 1; the smallest real batch is 2


def cases(random: Random) -> list[Case]:
    def case(kind: str, story: str, turns: list[Turn], limit: int, **script: object) -> Case:
        return Case(
            kind, f"{story}, `max_tokens={limit}`.", {"turns": turns, "limit": limit} | script
        )

    def limit() -> int:
        return random.randint(560, 640)

    def faulty(fault: str, story: str, **when: object) -> Case:
        return case(fault, story, chat(random, 40), limit(), fault=fault, restored=8, **when)

    def ever_longer_questions(limit: int) -> Given:
        room = limit - count_tokens([system(PROMPT)])
        sizes = [20, room // 2, room * 3 // 4, room - 60, room - 40, room]
        *questions, brimful = (padded(user("Read this:"), tokens)["content"] for tokens in sizes)
        return {"last_questions": questions, "brimful_question": brimful}

    roomy, tight, awkward_limit = limit(), random.randint(220, 260), limit()
    awkward = chat(random, 28)
    awkward[0] = [assistant("[1.1] Welcome to Senja Coffee! How can I help?")]
    awkward[13][2] = padded(awkward[13][2], awkward_limit + 50)
    awkward[20][0] = padded(awkward[20][0], awkward_limit // 2)
    return [
        case("healthy", "The 20-turn check", chat(random, 20), 500),
        case("steady", "48 short turns", chat(random, 48, plain=True), 800, restored=18),
        case(
            "healthy",
            "Each summary is longer than the limit, and the last questions are long",
            chat(random, 22),
            roomy,
            style="verbose",
            **ever_longer_questions(roomy),
        ),
        case(
            "healthy",
            "Each summary is longer than the one before, and the last questions are long",
            chat(random, 20),
            tight,
            style="growing",
            **ever_longer_questions(tight),
        ),
        case(
            "healthy",
            "Turn 14 has a tool result larger than the limit, and turn 21 a long question",
            awkward,
            awkward_limit,
            restored=12,
        ),
        faulty("raises", "`summarize` raises on its first and third calls", on_calls=[1, 3]),
        faulty(
            "raises",
            "`summarize` is verbose, and raises from turn 16 to turn 26",
            on_turns=list(range(16, 27)),
            style="verbose",
        ),
        faulty("empty", '`summarize` returns "" on its second call', on_calls=[2]),
    ]


def _room(given: Given, step: Step) -> int:
    return int(given["limit"]) - count_tokens([system(PROMPT), user(step["question"])])


def within_budget(given: Given, steps: list[Step]) -> Finding:
    for step in steps:
        if (sent := count_tokens(step["request"])) <= given["limit"]:
            continue
        turns, question = size(_rules.history_in(step)), message_tokens(step["request"][-1])
        summary = sent - turns - question - count_tokens([system(PROMPT)])
        if summary > given["limit"] / 2:
            cause = f"The summary takes {summary} of them. Is it counted, and cut when too long?"
        elif question > given["limit"] / 4:
            cause = f"The question takes {question} of them. Do the turns and summary make way?"
        elif given.get("fault"):
            cause = f"Turns take {turns}. Those that wait for a summary need not all be sent."
        elif turns > given["limit"]:
            cause = f"Turns take {turns}. One that cannot fit must be left out, even the newest."
        else:
            cause = (
                f"Turns take {turns}, the summary {summary} and the question {question}. "
                "Is the whole request counted, the summary and its label included?"
            )
        message = (
            f"Turn {step['turn']} sent {sent:,} tokens; the limit is {given['limit']}. {cause}"
        )
        return _rules.shown(given, steps, step, message, given["limit"])
    return None


def recent_turns(given: Given, steps: list[Step]) -> Finding:
    # A turn that can never fit whole may be left out or shortened, as the design prefers.
    huge = {n for n, turn in enumerate(given["turns"], 1) if size(turn) > given["limit"] / 2}
    for step in steps:
        before = given["turns"][: step["turn"] - 1]
        due = [turn for n, turn in enumerate(before, 1) if n not in huge]
        sent = [m for m in _rules.history_in(step) if places_in([m])[0][0] not in huge]
        count = len({turn for turn, _ in places_in(sent)})
        where = f"The request for turn {step['turn']}"
        if sent != flatten(due[len(due) - count :]):
            return _rules.shown(
                given,
                steps,
                step,
                f"{where} holds {turns_named(sent)}, but not as the newest turns, whole, in order "
                "and word for word. Is a turn cut in half, skipped, repeated or edited?",
            )
        if before and not sent and size(before[-1]) <= _room(given, step) * SMALL_TURN:
            return _rules.shown(
                given,
                steps,
                step,
                f"{where} lacks turn {len(before)}, which takes only {size(before[-1])} tokens. "
                "Keep the newest turns out of the summary, and never let it crowd them out.",
            )
    return None


def older_turns(given: Given, steps: list[Step]) -> Finding:
    if fault := _rules.summarised(given, steps, too_large=given["limit"] / 2):
        return fault
    last = next(step for step in steps if step["turn"] > len(given["turns"]))
    calls = [call for step in steps for call in step["calls"] if not call["failed"]]
    known = set(places_in(_rules.history_in(last) + flatten(call["messages"] for call in calls)))
    lost = [m for m in flatten(given["turns"]) if places_in([m])[0] not in known]
    if size(lost) > given["limit"] * WAITING or (given.get("fault") and lost and not calls):
        return (
            f"At the end, {turns_named(lost)} were neither in the request nor in a summary. "
            "Turns that no longer fit go to `summarize`, and after a failure they go again."
        )
    return None


def batched(given: Given, steps: list[Step]) -> Finding:
    calls = [call for step in steps for call in step["calls"]]
    turns = len({turn for call in calls for turn, _ in places_in(call["messages"])})
    if not calls:
        return "`summarize` was never called, though the chat is twice as long as the limit."
    if turns < TURNS_A_CALL * len(calls):
        return (
            f"`summarize` was called {len(calls)} times for {turns} turns, and each call is a "
            "wait and a cost. Free plenty of room at once, so that several turns pass in peace."
        )
    return None


def summary_carried(given: Given, steps: list[Step]) -> Finding:
    failed = False
    for step, latest in _rules.with_latest_summary(steps):
        failed = step["calls"][-1]["failed"] if step["calls"] else failed
        room = _room(given, step)
        crowded = room < 400 or size(given["turns"][step["turn"] - 2]) > room / 3
        fault = _rules.summary_missing(step, latest, given.get("style", "brief"))
        if fault and not crowded and count_tokens(step["request"]) < given["limit"] - NEARLY_FULL:
            if failed:
                fault = "has lost the summary. A failed call must leave the last good one in place."
            return _rules.shown(given, steps, step, f"The request for turn {step['turn']} {fault}")
    return _rules.summary_not_passed_on(steps)


def summary_sent(given: Given, steps: list[Step]) -> Finding:
    if not _rules.with_latest_summary(steps):
        return "No request has a summary, because `summarize` was never called."
    return summary_carried(given, steps)


def survives(given: Given, steps: list[Step]) -> Finding:
    for step in steps:
        if any("overloaded" in text_of(message) for message in step["request"]):
            return (
                f"The request for turn {step['turn']} holds the error's text. That is no summary."
            )
    return summary_carried(given, steps) or older_turns(given, steps) or within_budget(given, steps)


EXERCISE = Exercise(
    id="summary_buffer_memory",
    name="SummaryBufferMemory",
    title="A summary buffer",
    points=4,
    cases=cases,
    drive=watch,
    rules=(
        rule("instructions first, question last", guard=True)(_rules.well_framed),
        rule(
            "within budget",
            "healthy",
            "steady",
            guard=True,
            if_crash="The prompt and the question fit here, so the rest must give way to them.",
        )(within_budget),
        rule("recent turns word for word", guard=True)(recent_turns),
        rule("older turns summarised in order, once", "healthy", "steady")(older_turns),
        rule("summarised in batches", "steady")(batched),
        rule("the request carries the summary", "healthy", "steady")(summary_sent),
        rule(
            "survives a summariser that raises",
            "raises",
            if_crash="Catch any `Exception` from `summarize`, keep the turns, and carry on.",
        )(survives),
        rule("survives an empty summary", "empty")(survives),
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
