from autograder.checking.questions import Key
from autograder.language import _


def q_trigger_calls(size: int, high: int, low: int, added: int) -> Key:
    full, stay = high // size, low // size
    first, every, one_mark = full + 1, full + 1 - stay, added - full

    def calls(first: int, every: int) -> int:
        return len(range(first, added + 1, every))

    return Key(
        calls(first, every),
        _(
            t"Turn {first} takes the total above `high`, and {stay} turns stay. After that, there "
            t"is a call every {every} turns. "
            t"With one mark at {high}, there would be {one_mark} calls."
        ),
        [
            (
                one_mark,
                _(
                    "That is what trimming just enough would cost. Each call here cuts down to `low`."
                ),
            ),
            (
                calls(full, every - 1),
                _(t"Exactly {high} tokens is not above `high`, so {full} turns cause no call."),
            ),
            (
                calls(first, first),
                _("The turns do not start again from nothing: as many as fit in `low` stay."),
            ),
        ],
    )


def q_trigger_retry(size: int, high: int, low: int) -> Key:
    stay, failed_at = low // size, high // size + 1
    offered = failed_at - stay
    return Key(
        [*range(1, offered + 2)],
        _(
            t"The call at turn {failed_at} was given turns 1 to {offered}, and failed, so they all stayed. "
            t"The next turn splits them again: the newest {stay} fit in `low`, and all the others are old."
        ),
        [
            (
                [*range(1, offered + 1)],
                _(
                    t"Those went to the call that failed. One more turn has been added since, and "
                    t"only {stay} fit in `low`."
                ),
            ),
            (
                [offered + 1],
                _("A failed call summarises nothing, so its turns must be offered again."),
            ),
            (
                [*range(offered + 1, 2 * offered + 1)],
                _("That would follow if the failed call's turns had been thrown away."),
            ),
            (
                [*range(1, failed_at + 2)],
                _("The newest turns that fit in `low` stay word for word."),
            ),
        ],
        any_order=True,
    )


def q_summary_uncounted(limit: int, size: int, prompt: int, summary: int, question: int) -> Key:
    kept, extra = limit // size, prompt + summary + question
    recent = kept * size
    return Key(
        recent + extra,
        _(
            t"It drops one message at a time, so {kept} stay, in {recent} tokens, and the oldest "
            t"is a reply with no question. "
            t"The prompt, the summary and the question are all added to that, and the summary has no limit."
        ),
        [
            (
                limit,
                _("That is the limit, but it is not a limit on the request. What does it count?"),
            ),
            (recent, _("Those are the recent messages. What else does a request hold?")),
            (
                recent + prompt + question,
                _("The summary is sent too, though this class does not count it."),
            ),
            (
                recent + summary,
                _(
                    "The system prompt and the question are sent too, and the class never sees them."
                ),
            ),
            (
                recent - size + extra,
                _("Your memory keeps whole turns, but this class cuts between messages."),
            ),
            (
                limit + extra,
                _("The recent messages do not fill the limit exactly. How many of them fit?"),
            ),
            (
                24 * size + extra,
                _("Messages that do not fit in the limit have gone into the summary."),
            ),
        ],
    )
