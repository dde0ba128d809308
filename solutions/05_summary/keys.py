from autograder.checking.questions import Key, choice_key
from autograder.language import _


def q_summary_rewrites(added: int, max_turns: int) -> Key:
    calls = added - max_turns
    kept = round(100 * 0.95**calls)
    return Key(
        calls,
        _(
            t"Turns 1 to {calls} each left the window in a call of their own, and each call "
            t"rewrote the whole summary. "
            t"If a call keeps a fact 95 times in 100, {calls} calls in a row keep it only {kept} "
            t"times in 100."
        ),
        [
            (
                1,
                _(
                    "One call reads turn 1, but every later call writes the whole summary again, "
                    "and may drop the name."
                ),
            ),
            (added, _("Nothing is summarised until the window is past its limit.")),
            (
                calls + 1,
                _(
                    t"Turn {max_turns} fills the window without passing the limit, so the first "
                    t"call comes with the next turn."
                ),
            ),
            (
                calls - 1,
                _("The call that first takes the name from turn 1 has to get it right as well."),
            ),
            (
                max_turns,
                _(
                    "That is the number of turns still in the window. Count those that have left it."
                ),
            ),
        ],
    )


def q_summary_reach(added: int, max_turns: int) -> Key:
    summarised = added - max_turns
    window = [*range(summarised + 1, added + 1)]
    return Key(
        [summarised, *window],
        _(
            t"The summary so far is never passed in, so each call replaces it with a summary of one turn. "
            t"That leaves turn {summarised} in the summary, and the later turns in the window."
        ),
        [
            (
                [*range(1, added + 1)],
                _(
                    "That is what a running summary would give. Does this call ever see the summary so far?"
                ),
            ),
            (
                window,
                _(
                    "Those are in the window, but the summary is not empty. What was the last call given?"
                ),
            ),
            (
                [1, *window],
                _(
                    "Each call's result replaces the summary, so it is the last call that counts, "
                    "not the first."
                ),
            ),
            (
                [summarised],
                _("That is the summary. The request also holds the turns in the window."),
            ),
        ],
        any_order=True,
    )


def q_summary_cut_off(order: list[int]) -> Key:
    return choice_key(
        order,
        right=2,
        reasons=[
            _("The model was already keeping the budget: it had started that very sentence."),
            _(
                "That only delays it. A long enough chat still fills the summary, and it is cut "
                "in the same place."
            ),
            _(
                "A word takes more than one token, so 150 words cannot fit in 100 tokens, and the "
                "cap cuts off the end, where the newest facts are. A word limit well under the "
                'cap lets the model choose what to drop. `finish_reason == "length"` tells you '
                "when the cap has cut."
            ),
            _(
                "The model may then plan a longer summary, but the reply still ends after 100 tokens."
            ),
        ],
    )
