from autograder.checking.questions import Key
from autograder.language import _


def q_turns_after_race(held: int, workers: list[str]) -> Key:
    _first, last, between = workers
    return Key(
        held + 1,
        _(
            t"{last} read {held} turns and wrote last, so its copy replaced the turns that the "
            t"other two had added."
        ),
        [
            (
                held + 3,
                _(
                    "That is what appending in one step would give. Here each write replaces the "
                    "whole string."
                ),
            ),
            (
                held + 2,
                _(
                    t"It held that many once {between} had written. Then {last} wrote the copy "
                    t"that it read at the start."
                ),
            ),
            (held, _("Every write succeeds, so the last writer's own turn is kept.")),
        ],
    )


def q_expiry_minutes(ttl: int, first: int, second: int) -> Key:
    end = second + ttl
    return Key(
        [ttl, end],
        _(
            t"The owner's key keeps its first TTL and goes at {ttl}. The list was renewed at "
            t"{second}, so it stays until {end}, but nobody can read it."
        ),
        [
            (
                [end, end],
                _(
                    "That needs both keys renewed. Nothing has touched the owner's key since minute 0."
                ),
            ),
            (
                [ttl, ttl],
                _("Keys expire one by one. The list was renewed, and outlives its owner."),
            ),
            ([ttl, first + ttl], _(t"The list was renewed again at minute {second}.")),
            (
                [end, ttl],
                _("The other way round: first when `load` fails, then when the list goes."),
            ),
            (
                [ttl, first + 2 * ttl],
                _(
                    t"Renewing sets the TTL back to {ttl} minutes. It does not add {ttl} to what is left."
                ),
            ),
        ],
    )


def q_ids_loaded(ids: list[int]) -> Key:
    third, newest = ids[-3], ids[-1]
    return Key(
        ids[-2:],
        _(
            "Other conversations took the numbers between, so subtracting loads too few. Use "
            "ORDER BY and LIMIT."
        ),
        [
            (ids[-3:], _(t"Those are the three that were wanted. Does {third} pass the test?")),
            (
                [*range(newest - 2, newest + 1)],
                _("One of those rows belongs to another conversation."),
            ),
            (
                [*range(newest - 3, newest + 1)],
                _("Only Maya's rows are selected, and her ids have gaps."),
            ),
        ],
        any_order=True,
    )
