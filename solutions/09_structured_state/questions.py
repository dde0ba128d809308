from random import Random

from autograder.checking.questions import Numbers, options, question, shuffled
from autograder.language import _

CHANGES: list[str | int] = ["pay", "ask address", "empty", "give address", "pay", "no address"]


def _changes(r: Random) -> Numbers:
    """A number is a change of quantity."""
    changes = CHANGES.copy()
    for quantity in [20, *r.sample(range(2, 20), r.randint(1, 2))]:
        changes.insert(r.randint(0, len(changes)), quantity)
    return {"changes": changes}


@question(
    title="Which changes are refused",
    hint="Write down the step, cart and address after each change. A refused change leaves them "
    "as they were.",
    today={"changes": [*CHANGES[:5], 20, CHANGES[5]]},
    draw=_changes,
)
def q_refused_changes(changes: list[str | int]) -> str:
    words: dict[str | int, str] = {
        "pay": _("Set the step to `payment`."),
        "ask address": _("Set the step to `address`."),
        "empty": _("Empty the cart."),
        "give address": _("Set the address to “Jl. Braga 12”."),
        "no address": _("Set the address to `None`."),
    }
    lines = [words.get(change) or _(t"Set the item's quantity to {change}.") for change in changes]
    steps = "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))
    return _(
        t"A checkout is at the step `cart`, with one item and no address. The model proposes these "
        t"changes in order. "
        t"Each is applied to the saved state, and saved only if the result is a valid `CheckoutState`. "
        t"Which are refused? Answer with a list of their numbers.\n\n{steps}"
    )


@question(
    title="Versions and retries",
    hint="Only a save that succeeds raises the version, but every read is followed by a call.",
    today={"version": 4},
    draw=lambda r: {"version": r.randint(4, 80)},
)
def q_version_and_calls(version: int) -> str:
    return _(
        t"A state is at version {version}. Three workers each make one change with optimistic "
        t"locking, and all three read version {version}. "
        t"A saves. B and C are refused, and both read again. B saves. C is refused, reads again and saves. "
        t"What is the final version, and how many times was `change` called in all? Answer with a "
        t"list of the two."
    )


LOOP = """```python
version, state = load()
state["address"] = address
while not save(state, version):
    version, _ = load()
```"""


@question(
    title="A retry that loses an update",
    hint="Another worker saves the phone number after the first `load`. What does the second `save` write?",
    today={"order": [0, 1, 2, 3, 4]},
    draw=lambda r: {"order": shuffled(r, range(5))},
)
def q_vanishing_phone(order: list[int]) -> str:
    causes = options(
        order,
        [
            _("Two workers can both pass the version test in the same instant."),
            _("The retry pairs the new version with the old copy of the state."),
            _("The loop does not pause, so the other worker never gets to save."),
            _("The state is saved without first passing through its validator."),
            _("The first `load` is outside the loop, so its version is too new."),
        ],
    )
    return _(
        t"In this loop, `save` writes only if the version still matches. Yet Maya's phone number "
        t"sometimes disappears "
        t"just after she gives her address. Why? Answer with a letter, such as `'a'`.\n\n{LOOP}\n\n{causes}"
    )
