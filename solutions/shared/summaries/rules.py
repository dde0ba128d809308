"""What every memory with a running summary owes, judged on the steps that `watch` records."""

from itertools import takewhile

from autograder.checking.driving import brief
from autograder.checking.exercise import Failure, Finding, Given
from memorylab.messages import Message, Turn, flatten, is_instruction, text_of, user
from solutions.shared.memories import at_turn
from solutions.shared.summaries.chats import PROMPT, Place, place_of, places_in, size
from solutions.shared.summaries.watching import Step, mark, summary_text


def shown(
    given: Given, steps: list[Step], step: Step, message: str, limit: int | None = None
) -> Failure:
    """A failure with the X-ray of this step."""
    by_turn = {each["turn"]: each["request"] for each in [*reversed(steps), step]}
    requests = [by_turn.get(turn, []) for turn in range(1, max(by_turn) + 1)]
    return at_turn(given, {"requests": requests}, step["turn"], message, limit)


def framing(request: list[Message], prompt: str, question: str) -> str | None:
    """What is wrong with a request's beginning and end, if anything."""
    if not any(prompt in text_of(message) for message in takewhile(is_instruction, request)):
        return (
            "does not begin with the system prompt. It comes first in every request, and is "
            "never cut or summarised. Is each request a new list?"
        )
    if request[-1] != user(question):
        return f"ends with {brief(request[-1])}, but the question comes last, word for word."
    flags = [is_instruction(message) for message in request]
    if flags != sorted(flags, reverse=True):
        return "has an instruction after the conversation has begun. Put the summary before it."
    return None


def well_framed(given: Given, steps: list[Step]) -> Finding:
    for step in steps:
        if fault := framing(step["request"], given.get("prompt", PROMPT), step["question"]):
            return shown(given, steps, step, f"The request for turn {step['turn']} {fault}")
    return None


def history_in(step: Step) -> list[Message]:
    return [message for message in step["request"][:-1] if place_of(message)]


def starts_empty(steps: list[Step]) -> str | None:
    if steps[0]["turn"] == 1 and history_in(steps[0]):
        return (
            "A new memory's first request holds turns from another chat. A list made in the class "
            "body is shared by every memory, so make it in `__init__`."
        )
    return None


def beside_history(step: Step) -> str:
    """The text of a request apart from its turns: the system prompt and the summary."""
    return "\n".join(text_of(m) for m in step["request"][:-1] if not place_of(m))


def summarised(given: Given, steps: list[Step], too_large: float = float("inf")) -> str | None:
    """Whether the successful calls were given the chat from its start, in order and once.

    A turn over `too_large` tokens may have been shortened on its way.
    """
    turns: list[Turn] = given["turns"]
    expected, sizes = places_in(flatten(turns)), [size(turn) for turn in turns]
    done = 0
    for call in (call for step in steps for call in step["calls"]):
        where = f"On turn {call['turn']}, `summarize` was given"
        if not call["messages"]:
            return f"{where} no messages. Call it only when there are turns to fold in."
        places = places_in(call["messages"])
        for place, due in zip(places, [*expected[done:], (0, 0)], strict=False):
            if place != due:
                return f"{where} {_out_of_order(place, due, places, expected[:done], given)}"
        for message in call["messages"]:
            if (at := place_of(message)) and sizes[at[0] - 1] <= too_large:
                original = turns[at[0] - 1][at[1] - 1]
                if text_of(original) not in text_of(message):
                    return f"{where} turn {at[0]} with its text changed. Pass it on as it is."
        done += 0 if call["failed"] else len(places)
    return None


def _out_of_order(
    place: Place, due: Place, batch: list[Place], done: list[Place], given: Given
) -> str:
    if place in done or batch.count(place) > 1:
        return (
            f"turn {place[0]} again, though the summary already covers it. "
            "Are turns removed once they have been summarised?"
        )
    if due in batch:
        return f"turn {place[0]} before turn {due[0]}. The oldest message comes first."
    skipped = f"turn {due[0]}" if due[1] == 1 else f"message {due[1]} of turn {due[0]}"
    cause = (
        "Let go of turns only after `summarize` has returned some text."
        if given.get("fault") and due[1] == 1
        else "Whatever leaves the memory must go through `summarize`, tool messages included."
    )
    return f"turn {place[0]}, but {skipped} is in no summary yet, so it is lost. {cause}"


def summary_missing(step: Step, latest: int, style: str) -> str | None:
    """How a request fails to carry the result of call number `latest`, if it does."""
    text = beside_history(step)
    if mark(latest) not in text:
        if any(mark(earlier) in text for earlier in range(latest)):
            return "carries an old summary and none of the newest. Each result replaces the last."
        if style != "brief":
            return (
                "has no trace of the summary. If it is too long, send as much as there is room for."
            )
        return "has no trace of the summary. Is the result of `summarize` kept, and then sent?"
    if style == "brief" and text.count(mark(latest)) < summary_text(style, latest).count("memo"):
        return "carries only part of a summary of two lines, though there is room for it all."
    return None


def summary_not_passed_on(steps: list[Step]) -> str | None:
    latest = 0
    for call in (call for step in steps for call in step["calls"]):
        offered = f"{call['summary']} {[m for m in call['messages'] if not place_of(m)]}"
        if latest and mark(latest) not in offered:
            return (
                f"On turn {call['turn']}, `summarize` was given {brief(call['summary'])} as the "
                "summary so far. Give it its own last result, or what that held is forgotten."
            )
        latest = latest if call["failed"] else call["number"]
    return None


def with_latest_summary(steps: list[Step]) -> list[tuple[Step, int]]:
    """Each step that follows a successful call, with the number of the last such call."""
    pairs, latest = [], 0
    for step in steps:
        latest = max([latest] + [call["number"] for call in step["calls"] if not call["failed"]])
        if latest:
            pairs.append((step, latest))
    return pairs
