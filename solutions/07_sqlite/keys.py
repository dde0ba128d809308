from itertools import accumulate

from autograder.checking.questions import Key, choice_key
from autograder.language import _, listed


def q_safe_limits(sizes: list[int]) -> Key:
    whole, rows = [*accumulate(reversed(sizes))], sum(sizes)
    totals = listed(whole)
    return Key(
        whole,
        _(
            t"Counting from the newest end, turns are complete after {totals} rows. Every other "
            t"limit cuts one."
        ),
        [
            (
                [*accumulate(sizes)],
                _("Those count from the oldest turn. The query takes the newest rows."),
            ),
            (
                [*range(2, rows + 1, 2)],
                _(
                    "That would need every turn to have two messages. One with a tool call has more."
                ),
            ),
            (whole[:-1], _(t"A limit of {rows} loads all the turns, and each is whole.")),
            (
                sorted(set(sizes)),
                _("Those are the turns' sizes. Add them up as you go back from the newest."),
            ),
        ],
        any_order=True,
    )


def q_rows_after_crash(sizes: list[int], failing: int) -> Key:
    committed = sum(sizes[:-1])
    return Key(
        committed,
        _(
            "Each turn is a transaction. The earlier turns were committed, and the last turn's "
            "rows were rolled back."
        ),
        [
            (
                committed + failing - 1,
                _(
                    "That needs a commit after each message. Here the error rolls back the rows "
                    "of its own turn."
                ),
            ),
            (0, _("That needs one transaction around everything. Here each turn has its own.")),
            (
                sum(sizes) - 1,
                _(
                    "The loop does not skip the bad message: the error leaves the block, which rolls back."
                ),
            ),
            (
                sum(sizes),
                _("The last turn never finished, so its transaction was never committed."),
            ),
        ],
    )


def q_shared_link(order: list[int]) -> Key:
    return choice_key(
        order,
        right=3,
        reasons=[
            _("Budi did not guess: he was given the id. No length helps once it is in a link."),
            _(
                "That proves the conversation exists, and Maya's does. Anyone with the id would get in."
            ),
            _("Nothing changes between the two statements. The check asks the wrong question."),
            _("Only a row with both ids shows that this user owns this conversation."),
            _("An index makes the same check faster, and Budi still passes it."),
        ],
    )
