from autograder.checking.questions import Key, choice_key
from autograder.language import _


def q_refused_changes(changes: list[str | int]) -> Key:
    steps = [number for number, change in enumerate(changes, 1) if isinstance(change, str)]
    early, ask, empty, given, pay, removed = steps
    refused = [early, empty, removed]
    return Key(
        refused,
        _(
            "The whole state is checked after every change, so nothing that its step relies on "
            "can be taken away."
        ),
        [
            (
                [early],
                _(
                    "The rules hold whichever field changes. What do the steps `address` and "
                    "`payment` rely on?"
                ),
            ),
            (
                [early, empty],
                _(t"At change {removed} the step is `payment`. What does that step need?"),
            ),
            (
                [early, removed],
                _(t"After change {ask} the step is `address`, which needs an item."),
            ),
            (
                [*refused, changes.index(20) + 1],
                _("The limits are included, so a quantity of 20 is allowed."),
            ),
            (
                [*refused, pay],
                _(
                    t"Change {empty} was refused, so the item is still there, and change {given} "
                    t"gave an address."
                ),
            ),
            (
                [*refused, ask],
                _(
                    "The step `address` is where the address is asked for, so it needs only an item."
                ),
            ),
        ],
        any_order=True,
    )


def q_version_and_calls(version: int) -> Key:
    final = version + 3
    return Key(
        [final, 6],
        _(
            t"Three saves take {version} to {final}. `change` ran once for A, twice for B and "
            t"three times for C."
        ),
        [
            (
                [final, 3],
                _("A refused worker must call `change` again, on the state that it has just read."),
            ),
            ([final, 5], _("C was refused twice, so it called `change` three times.")),
            ([version + 6, 6], _("A refused save changes nothing, not even the version.")),
            (
                [version + 1, 3],
                _(
                    "That is the lost update. Here the refused workers try again, and each one saves."
                ),
            ),
            ([6, final], _("The other way round: the version first, then the calls.")),
        ],
    )


def q_vanishing_phone(order: list[int]) -> Key:
    return choice_key(
        order,
        right=1,
        reasons=[
            _(
                "The test and the write are one statement, so only one worker can pass it for a version."
            ),
            _(
                "The retry passes the version test with a stale state. It must read the state "
                "again and repeat the change."
            ),
            _("The other worker did save: that is why the first attempt was refused."),
            _("A state with no phone number is valid, so validation would let it through."),
            _(
                "That version can only be too old, and the loop does refresh it. What does it not refresh?"
            ),
        ],
    )
