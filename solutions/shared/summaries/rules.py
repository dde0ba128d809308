"""What every memory with a running summary owes, judged on the steps that `watch` records."""

from itertools import takewhile

from autograder.checking.driving import brief
from autograder.checking.exercise import Failure, Finding, Given
from autograder.language import _
from memorylab.messages import Message, Turn, flatten, is_instruction, text_of, user
from memorylab.widgets.context import XRay
from solutions.shared.summaries.chats import PROMPT, Place, place_of, places_in, size
from solutions.shared.summaries.differences import messages_difference
from solutions.shared.summaries.mixed import Moment
from solutions.shared.summaries.watching import Call, Step, mark, summary_text


def shown(
    given: Given, steps: list[Step], step: Step, message: str, limit: int | None = None
) -> Failure:
    """A failure with the X-ray of this step."""
    by_turn = {each["turn"]: each["request"] for each in [*reversed(steps), step]}
    requests = [by_turn.get(turn, []) for turn in range(1, max(by_turn) + 1)]
    turn = step["turn"]
    return Failure(
        _(t"Look at the request for turn {turn}.") + " " + message,
        lambda: XRay(given["turns"], requests, "tokens").draw(turn, limit),
    )


def in_request(moment: Moment, message: str | None) -> str | None:
    code = moment.code
    return message and _(t"Look at the request from {code}.") + " " + message


def framing(request: list[Message], prompt: str, question: str) -> str | None:
    """What is wrong with a request's beginning and end, if anything."""
    if not any(prompt in text_of(message) for message in takewhile(is_instruction, request)):
        return _(
            "It does not begin with the system prompt. That comes first in every request, and is "
            "never cut, changed or summarised. Is each request a new list, and each memory's "
            "prompt its own?"
        )
    if request[-1] != user(question):
        difference = messages_difference(request[-1:], [user(question)])
        return _("The question must come last, word for word.") + " " + difference
    return None


def well_framed(given: Given, steps: list[Step]) -> Finding:
    for step in steps:
        fault = framing(step["request"], given.get("prompt", PROMPT), step["question"])
        flags = [is_instruction(message) for message in step["request"]]
        if not fault and flags != sorted(flags, reverse=True):
            fault = _("It has an instruction after the chat has begun. Put the summary before it.")
        if fault:
            return shown(given, steps, step, fault)
    return None


def step_well_framed(moment: Moment) -> Finding:
    if "ask" not in moment.step:
        return None
    return in_request(moment, framing(moment.request, moment.prompt, moment.step["ask"]))


def history_in(step: Step) -> list[Message]:
    return [message for message in step["request"][:-1] if place_of(message)]


def calls_in(steps: list[Step]) -> list[Call]:
    return [call for step in steps for call in step["calls"]]


def starts_empty(steps: list[Step]) -> str | None:
    if steps[0]["turn"] == 1 and history_in(steps[0]):
        return _(
            "A new memory's first request holds turns from another chat. A list made in the class "
            "body is shared by every memory, so make it in `__init__`."
        )
    return None


def beside_history(step: Step) -> str:
    """The text of a request apart from its turns: the system prompt and the summary."""
    return "\n".join(text_of(m) for m in step["request"][:-1] if not place_of(m))


def no_messages() -> str:
    return _("`summarize` was given no messages. Call it only when there are turns to summarise.")


def summarised(given: Given, steps: list[Step], too_large: float = float("inf")) -> str | None:
    """Whether the successful calls were given the chat from its start, in order and once.

    A turn over `too_large` tokens may have been shortened on its way.
    """
    turns: list[Turn] = given["turns"]
    expected, sizes = places_in(flatten(turns)), [size(turn) for turn in turns]
    done = 0
    for call in calls_in(steps):
        if not call["messages"]:
            return no_messages()
        places, now = places_in(call["messages"]), call["turn"]
        for place, due in zip(places, [*expected[done:], None], strict=False):
            if place != due:
                return _out_of_order(now, place, due, places, expected[:done], given)
        for message in call["messages"]:
            if (at := place_of(message)) and sizes[at[0] - 1] <= too_large:
                turn, original = at[0], turns[at[0] - 1][at[1] - 1]
                if text_of(original) not in text_of(message):
                    fault = _(t"`summarize` must get turn {turn} as it is.")
                    return f"{fault} {messages_difference([message], [original])}"
        done += 0 if call["failed"] else len(places)
    return None


def _out_of_order(
    now: int, place: Place, due: Place | None, batch: list[Place], done: list[Place], given: Given
) -> str:
    turn = place[0]
    if due is None or place in done or batch.count(place) > 1:
        return _(
            t"On turn {now}, `summarize` was given turn {turn} again, though the summary already "
            t"covers it. Are turns removed once they have been summarised?"
        )
    older, position = due
    if due in batch:
        return _(
            t"On turn {now}, `summarize` was given turn {turn} before turn {older}. "
            t"The oldest message comes first."
        )
    fault = _(
        t"On turn {now}, `summarize` was given turn {turn}, but message {position} of "
        t"turn {older} is in no summary yet, so it is lost."
    )
    if given.get("fault") and position == 1:
        return fault + " " + _("Delete turns only after `summarize` has returned some text.")
    return (
        fault
        + " "
        + _("Whatever leaves the memory must go through `summarize`, tool messages included.")
    )


def summary_missing(step: Step, latest: int, style: str) -> str | None:
    """How a request fails to carry the result of call number `latest`, if it does."""
    text = beside_history(step)
    if mark(latest) not in text:
        if any(mark(earlier) in text for earlier in range(latest)):
            return _("It has an old summary and none of the newest. Each result replaces the last.")
        if style != "brief":
            return _("It has no trace of the summary. If that is too long, send as much as fits.")
        return _(
            "It has no trace of the summary. Is the result of `summarize` kept, and then sent?"
        )
    if style == "brief" and text.count(mark(latest)) < summary_text(style, latest).count("memo"):
        return _("It has only part of a summary of two lines, though there is room for it all.")
    return None


def summary_not_passed_on(steps: list[Step]) -> str | None:
    latest = 0
    for call in calls_in(steps):
        offered = f"{call['summary']} {[m for m in call['messages'] if not place_of(m)]}"
        if latest and mark(latest) not in offered:
            turn, summary = call["turn"], brief(call["summary"])
            return _(
                t"On turn {turn}, `summarize` was given {summary} as the summary so far. "
                t"Give it its own last result, or what that held is forgotten."
            )
        latest = latest if call["failed"] else call["number"]
    return None


def never_called() -> str:
    return _("No request has a summary, because `summarize` was never called.")


def with_latest_summary(steps: list[Step]) -> list[tuple[Step, int]]:
    """Each step that follows a successful call, with the number of the last such call."""
    pairs, latest = [], 0
    for step in steps:
        latest = max([latest] + [call["number"] for call in step["calls"] if not call["failed"]])
        if latest:
            pairs.append((step, latest))
    return pairs
