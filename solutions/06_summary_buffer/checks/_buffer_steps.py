"""What a summary buffer of any design owes after each step of a mixed sequence."""

from autograder.checking.driving import brief
from autograder.checking.exercise import Finding
from autograder.language import _
from memorylab.messages import Message, flatten, system, text_of, user
from memorylab.tokens import count_tokens, text_tokens
from solutions.shared.summaries import rules
from solutions.shared.summaries.chats import size
from solutions.shared.summaries.differences import messages_difference, text_difference
from solutions.shared.summaries.mixed import Call, Moment, last_result, unchanged_is_no_failure

SMALL_TURN = 1 / 10  # of the room beside the prompt and the question: any design can keep it
AMPLE_ROOM = 400  # tokens beside the prompt and the question
NEARLY_FULL = 45  # tokens left, too few to insist on a summary with its label
WAITING = 1.5  # times the limit: how much may wait for a batch, neither sent nor summarised
SHORT_SUMMARY = 36  # tokens: with ample room, no design needs to cut it
# A design that waits longer after each failure makes fewer calls than this in any outage here.
MANY_FAILURES = 20


def _chat_in(messages: list[Message], moment: Moment) -> list[Message]:
    """The messages that some memory was given. A design may add others, such as its summary."""
    return [message for message in messages if moment.is_known(message)]


def _summarised(calls: list[Call], moment: Moment) -> list[Message]:
    return _chat_in(flatten(call["messages"] for call in calls if call["result"]), moment)


def _room(moment: Moment) -> int:
    return moment.limit - count_tokens([system(moment.prompt), user(moment.step["ask"])])


def within_budget(moment: Moment) -> Finding:
    tokens, limit = count_tokens(moment.request), moment.limit
    if tokens <= limit:
        return None
    fault = _(
        t"It takes {tokens:,} tokens; this memory's limit is {limit}. Measure the whole request "
        t"with `count_tokens`: one character can take several tokens."
    )
    return rules.in_request(moment, fault)


def recent_turns(moment: Moment) -> Finding:
    if "ask" not in moment.step:
        return None
    sent = _chat_in(moment.request[:-1], moment)
    count = int(bool(moment.turns) and size(moment.turns[-1]) <= _room(moment) * SMALL_TURN)
    due = flatten(moment.turns[-1:] * count)
    while len(due) < len(sent) and count < len(moment.turns):
        count += 1
        due[:0] = moment.turns[-count]
    if sent == due:
        return None
    # From the newest back, and with any changed message, so that the difference is the true one.
    whole = moment.request[:-1][::-1][: max(len(sent), len(due)) + 1]
    difference = messages_difference(whole, flatten(moment.turns)[::-1][: len(whole) + 1])
    cause = _("Send this memory's newest turns word for word, whole and with no gap.")
    return rules.in_request(moment, f"{difference} {cause}")


def older_turns(moment: Moment) -> Finding:
    if not (moment.calls or moment.request):
        return None
    chat, calls, code = flatten(moment.turns), list(moment.earlier), moment.code
    done = len(_summarised(calls, moment))
    for call in moment.calls:
        if not call["messages"]:
            return rules.no_messages()
        given = _chat_in(call["messages"], moment)
        if given != chat[done : done + len(given)]:
            fault = _(
                t"In {code}, `summarize` must get the oldest turns that are in no summary yet."
            )
            return f"{fault} {_not_the_next(call, calls, chat, done)}"
        done += len(given) if call["result"] else 0
        calls.append(call)
    if moment.request and all(call["result"] for call in calls):
        waiting = size(chat[done : len(chat) - len(_chat_in(moment.request[:-1], moment))])
        if waiting > moment.limit * WAITING:
            return _(
                t"At {code}, turns of {waiting:,} tokens were neither in the request nor in a "
                t"summary. Turns that no longer fit go to `summarize`."
            )
    return None


def _not_the_next(call: Call, earlier: list[Call], chat: list[Message], done: int) -> str:
    first = call["messages"][0]
    if first in chat[:done] and chat[done : done + 1] != [first]:
        message = brief(first)
        fault = _(t"It was given {message} again, though the summary already covers it.")
        cause = _("Delete each batch as soon as its own call has returned some text.")
        return f"{fault} {unchanged_is_no_failure(earlier) or cause}"
    due = chat[done : done + len(call["messages"]) + 1]
    if first in chat[done + 1 :] and first != due[0]:
        message = brief(due[0])
        return _(
            t"The message {message} is in no summary yet, so it is lost. Keep every turn, "
            t"however many wait, until `summarize` has returned some text for it."
        )
    return messages_difference(call["messages"], due)


def _holds(text: str, summary: str) -> bool:
    return " ".join(summary.split()) in " ".join(text.split())


def lost_to_long_question() -> str:
    return _(
        "It has lost the summary to the long question before it. Cut the copy that you "
        "send, and leave the one that you keep."
    )


def summary_carried(moment: Moment) -> Finding:
    if moment.limit < AMPLE_ROOM:
        return None
    for call, summary in moment.calls_with_summary():
        others = [text_of(m) for m in call["messages"] if not moment.is_known(m)]
        offered = " ".join([str(call["summary"]), *others])
        if text_tokens(summary) <= SHORT_SUMMARY and not _holds(offered, summary):
            code, difference = moment.code, text_difference(str(call["summary"]), summary)
            fault = _(
                t"In {code}, `summarize` must get the last good result as the summary so far."
            )
            return f"{fault} {difference}"
    summary = last_result(moment.earlier + moment.calls)
    has_room = moment.request and count_tokens(moment.request) < moment.limit - NEARLY_FULL
    if has_room and _room(moment) > moment.limit / 2 and text_tokens(summary) <= SHORT_SUMMARY:
        text = " ".join(text_of(m) for m in moment.request[:-1] if not moment.is_known(m))
        if not _holds(text, summary):
            fault = _("It lacks the last good summary, or part of it, though there is room for it.")
            if moment.step.get("after_long_question"):
                fault = lost_to_long_question()
            difference = text_difference(text[max(0, text.find(summary[:5])) :], summary)
            return rules.in_request(moment, f"{fault} {difference}")
    return None


def _tries_again(moment: Moment) -> Finding:
    calls = moment.earlier + moment.calls
    if moment.step.get("recovered") and len(calls) >= MANY_FAILURES and not last_result(calls):
        count = len(calls)
        return _(
            t"After {count} failures, `summarize` was never called again. "
            t"However long it has failed, offer the turns again."
        )
    return None


def survives(moment: Moment) -> Finding:
    return (
        older_turns(moment)
        or summary_carried(moment)
        or within_budget(moment)
        or _tries_again(moment)
    )
