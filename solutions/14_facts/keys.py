from datetime import date

from autograder.checking.questions import Key
from autograder.language import _


def q_fact_actions(first: str, said: list[tuple[str, bool]]) -> Key:
    current: str | None = first
    actions = []
    for city, is_true in said:
        if is_true == (city == current):
            actions.append("nothing")
        else:
            actions.append(("replace" if current else "add") if is_true else "retract")
            current = city if is_true else None

    def instead(right: str, is_true: bool, wrong: str) -> list[str]:
        pairs = zip(actions, said, strict=True)
        return [wrong if (a, fact[1]) == (right, is_true) else a for a, fact in pairs]

    return Key(
        actions,
        _(
            "Only a new true value, or a denial of the current value, changes the table. After a "
            "retraction there is no current row, so the next city is added."
        ),
        [
            (
                instead("nothing", False, "retract"),
                _("A fact that is not true ends the current row only if it has the same value."),
            ),
            (
                instead("add", True, "replace"),
                _("After a retraction there is no current row. What is there to replace?"),
            ),
            (
                instead("nothing", True, "replace"),
                _("One message repeats the current city. Does the table need to change?"),
            ),
            (
                instead("replace", True, "add"),
                _("When another city is current, its row must end too. Which action does both?"),
            ),
        ],
    )


def q_days_valid(left: int, back: int) -> Key:
    before, after = left - 1, 32 - back
    return Key(
        before + after,
        _(
            t"The first row covers 1 to {before} March. The last row covers {back} to 31 March. "
            t"Each day belongs to exactly one row."
        ),
        [
            (
                before + after + 1,
                _(t"A row is not true on its `valid_to`. Which row has {left} March?"),
            ),
            (before + after - 1, _(t"A row is true on its `valid_from`, so {back} March counts.")),
            (before, _("She came back. A row whose `valid_to` is `NULL` is still true.")),
            (after, _("The first row has ended, but it was true for part of March.")),
        ],
    )


def q_which_weekday(said: int, weekday: int, read: int) -> Key:
    early, late = (
        day + ((weekday - date(2027, 6, day).weekday()) % 7 or 7) for day in (said, read)
    )
    return Key(
        [early, late],
        _(
            t"Tom meant {early} June. Bot B counts from the wrong day, and its answer changes "
            t"every week."
        ),
        [
            ([early, early], _(t"Bot B has only the words, and counts from {read} June.")),
            ([late, early], _("Give bot A's day first.")),
            (
                [early + 7, late + 7],
                _("The rule takes the first such weekday, even if it is in the same week."),
            ),
            (
                [early, late - 7],
                _(t"Bot B's day must be 1 to 7 days after {read} June."),
            ),
        ],
    )
