from autograder.checking.questions import Key
from autograder.language import _


def q_window_length(max_turns: int, sizes: list[int]) -> Key:
    kept, added = sum(sizes[-max_turns:]), " + ".join(map(str, sizes[-max_turns:]))
    return Key(
        kept + 2,
        _(t"The system message, the newest {max_turns} turns ({added} messages) and the question."),
        [
            (
                2 * max_turns + 2,
                _(
                    "That assumes two messages a turn. A window keeps whole turns, however long they are."
                ),
            ),
            (
                kept,
                _("Those are the turns. The request also has the system message and the question."),
            ),
            (kept + 1, _("Either the system message or the question is missing.")),
            (max_turns + 2, _("That counts messages. `max_turns` counts turns.")),
        ],
    )


def q_window_forgets(turn: int, max_turns: int) -> Key:
    last, newest = turn + max_turns, turn + max_turns - 1
    return Key(
        last,
        _(
            t"Request {last} holds turns {turn} to {newest}. In the next request, the address has gone."
        ),
        [
            (
                newest,
                _(
                    "That counts the new question as one of the window's turns. It is not "
                    "finished, so it is extra."
                ),
            ),
            (last + 1, _("That is the first request without the address.")),
            (
                turn + 1,
                _(
                    "That is the first request that remembers it. The window then moves one turn at a time."
                ),
            ),
        ],
    )


def q_window_bug(added: int, limits: list[int]) -> Key:
    small, middle, large = limits
    too_many = _(t"Only {added} turns were added, so it cannot hold more than that.")
    return Key(
        [small - 1, middle - 1, added],
        _(
            "It drops a turn as soon as it is full, so it keeps one too few. A test that asks "
            "only for “at most `max_turns`” would never notice."
        ),
        [
            (
                [small, middle, added],
                _(
                    "That is what the colleague meant. Look at `>=`: what happens when the list "
                    "is exactly full?"
                ),
            ),
            ([small - 1, middle - 1, large - 1], too_many),
            (limits, too_many),
            (
                [small - 1, middle - 1, added - 1],
                _(
                    t"With `max_turns={large}` the list never reaches the limit, so nothing is dropped."
                ),
            ),
        ],
    )
