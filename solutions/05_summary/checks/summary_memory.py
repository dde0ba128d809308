"""Lesson 05: a window that folds the turns it drops into a running summary."""

from random import Random

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Message, assistant, flatten, system, text_of, user
from solutions.shared import awkward
from solutions.shared.summaries import mixed, rules
from solutions.shared.summaries.chats import PROMPT, chat, place_of, turn_numbers
from solutions.shared.summaries.differences import messages_difference, text_difference
from solutions.shared.summaries.mixed import Action, Moment, by_case
from solutions.shared.summaries.watching import Step, mark, summary_text

from ._label import not_labelled, not_whole


def cases(random: Random) -> list[Case]:
    chats = [
        Case(
            kind,
            _(t"{turns} turns, `max_turns={limit}`."),
            {"turns": chat(random, turns), "limit": limit},
        )
        for kind, turns, limit in [
            ("window", 12, random.randint(3, 5)),
            ("window", 4, 1),
            ("zero", 3, 0),
        ]
    ]
    two = mixed.two_memories("window", _mixed_steps(random), "max_turns", {"a": 2, "b": 1})
    return [*chats, two, _long_chat()]


def _mixed_steps(random: Random) -> list[Action]:
    long = awkward.long_text(Random(0))
    turns = [mixed.GREETING, *mixed.awkward_turns(random), awkward.long_turn(long)]
    turns += [[user("Be brief."), awkward.DEVELOPER, assistant("Yes.")], *awkward.short_turns(2)]
    results = mixed.awkward_summaries()
    steps: list[Action] = []
    for number, turn in enumerate(turns):
        # Each result comes twice, as it does when a turn holds nothing to note.
        result = long if number == len(turns) - 2 else results[number // 2 % len(results)]
        steps.append({"memory": "a", "add": turn, "results": [result]})
        if number % 5 == 0:
            steps.append({"memory": "b", "add": turn, "results": [f"Note {number}."]})
            steps.append({"memory": "b", "ask": " Is it\nhere? ", "results": ["?"]})
        if number % 2 == 0:  # each turn is seen once, and the same question is asked again
            steps.append({"memory": "a", "ask": "Thanks", "results": ["?"]})
    steps.insert(-2, {"memory": "a", "ask": "Is anyone there?", "results": ["?"]})
    return steps


def _long_chat() -> Case:
    limit = 1_010
    count = limit + awkward.PAST_A_HUNDRED
    steps: list[Action] = [
        {"memory": "a", "many": count, "text": "Hi", "results": ["Ok."]},
        {"memory": "a", "ask": "Bye", "results": ["?"]},
    ]
    call = _(t"Memory `a` has `max_turns={limit}`, and is given {count:,} turns.")
    return Case("window", call, {"steps": steps, "limits": {"a": limit}})


def _dropped(given: Given, step: Step) -> int:
    """How many turns have left the window before this step."""
    return int(max(0, step["turn"] - 1 - given["limit"]))


def newest_turns(given: Given, steps: list[Step]) -> Finding:
    if fault := rules.starts_empty(steps):
        return fault
    for step in steps:
        due = flatten(given["turns"][_dropped(given, step) : step["turn"] - 1])
        if (sent := rules.history_in(step)) != due:
            got, expected = turn_numbers(sent), turn_numbers(due)
            fault = _(t"It holds the turns {got}; it should hold {expected}.")
            cause = _("Count whole turns, and send them as they are.")
            if got == expected:
                fault = messages_difference(sent, due)
            if given["limit"] == 0:
                cause = _("Remember that `turns[-0:]` is the whole list.")
            return rules.shown(given, steps, step, f"{fault} {cause}")
    return None


def step_newest_turns(moment: Moment) -> Finding:
    if "ask" not in moment.step or moment.calls:  # a call in `context` is another rule's to name
        return None
    sent, due = moment.request[1:-1], flatten(moment.turns[-moment.limit :])
    if sent and not moment.is_known(sent[0]) and (moment.earlier or sent[1:] == due):
        sent = sent[1:]  # the summary
    if sent == due:
        return None
    cause = mixed.unchanged_is_no_failure(moment.earlier) or _(
        "Send the newest `max_turns` turns of this memory, as they are."
    )
    return rules.in_request(moment, f"{messages_difference(sent, due)} {cause}")


def _called_in_context() -> str:
    return _("`context` called `summarize`. Call it in `add`, as soon as a turn drops out.")


def pruned_turns(given: Given, steps: list[Step]) -> Finding:
    if fault := rules.summarised(given, steps):
        return fault
    folded: list[Message] = []
    for step in steps:
        folded += flatten(call["messages"] for call in step["calls"])
        due = flatten(given["turns"][: _dropped(given, step)])
        if folded != due:
            turn, got, expected = step["turn"], turn_numbers(folded), turn_numbers(due)
            fault = _(
                t"Before turn {turn}, `summarize` had been given the turns {got}, but {expected} "
                t"had left the window."
            )
            fault = messages_difference(folded, due) if got == expected else fault
            return fault + " " + _("Give `summarize` just the turns that leave, whole.")
        if any(call["turn"] == step["turn"] for call in step["calls"]):
            return _called_in_context()
    return None


def step_pruned_turns(moment: Moment) -> Finding:
    if "ask" in moment.step:
        return _called_in_context() if moment.calls else None
    dropped = max(0, len(moment.turns) - moment.limit)
    due = moment.turns[max(0, dropped - moment.step.get("many", 1)) : dropped]
    if (given := [call["messages"] for call in moment.calls]) == due:
        return None
    if flatten(given) == flatten(due):
        return _("`summarize` must be called once for each turn that drops out.")
    code = moment.code
    fault = _(
        t"In {code}, `summarize` must get the turn that drops out, whatever it holds, "
        t"and nothing else."
    )
    return f"{fault} {messages_difference(flatten(given), flatten(due))}"


def running_summary(given: Given, steps: list[Step]) -> Finding:
    summarised = rules.with_latest_summary(steps)
    if not summarised:
        return rules.never_called()
    if (first := rules.calls_in(steps)[0]["summary"]) != "":
        value = brief(first)
        return _(t'The first call was given {value} as the summary so far. Start with "".')
    for step, latest in summarised:
        if fault := rules.summary_missing(step, latest, "brief"):
            return rules.shown(given, steps, step, fault)
        if mark(latest - 1) in rules.beside_history(step):
            fault = _(
                "It holds the old summary as well as the new, so it grows for ever. "
                "The result of `summarize` replaces the summary."
            )
            return rules.shown(given, steps, step, fault)
    return rules.summary_not_passed_on(steps)


def step_running_summary(moment: Moment) -> Finding:
    for call, summary in moment.calls_with_summary():
        if call["summary"] != summary:
            code = moment.code
            fault = _(t"In {code}, `summarize` must get its last result as the summary so far.")
            return f"{fault} {text_difference(str(call['summary']), summary)}"
    summary = mixed.last_result(moment.earlier + moment.calls)
    if "ask" not in moment.step or not summary:
        return None
    note = moment.request[1] if len(moment.request) > 1 else user("")
    return rules.in_request(moment, not_whole(note, summary))


def well_built(given: Given, steps: list[Step]) -> Finding:
    if failure := rules.well_framed(given, steps):
        return failure
    fault: str | None = None
    latest = {step["turn"]: number for step, number in rules.with_latest_summary(steps)}
    for step in steps:
        prompt, *rest = step["request"][:-1]
        number = latest.get(step["turn"], 0)
        if prompt != system(PROMPT) or not all(map(place_of, rest[1:] if number else rest)):
            fault = _(
                "It is not as `with_summary` builds it: the system prompt unchanged, "
                "the summary if there is one, the turns and the question."
            )
        elif rest and mark(number) in text_of(rest[0]):
            fault = not_labelled(rest[0], summary_text("brief", number))
        if fault:
            return rules.shown(given, steps, step, fault)
    return None


def summary_alone(given: Given, steps: list[Step]) -> Finding:
    return newest_turns(given, steps) or pruned_turns(given, steps) or running_summary(given, steps)


EXERCISE = Exercise(
    id="summary_memory",
    name="SummaryMemory",
    title="A window with a running summary",
    points=3,
    cases=cases,
    drive=mixed.drive,
    rules=(
        rule("instructions first, question last", guard=True)(
            by_case(well_built, rules.step_well_framed)
        ),
        rule("the newest turns stay", "window")(by_case(newest_turns, step_newest_turns)),
        rule("pruned turns are summarised, once", "window")(
            by_case(pruned_turns, step_pruned_turns)
        ),
        rule("one running summary", "window")(by_case(running_summary, step_running_summary)),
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
