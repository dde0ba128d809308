from autograder.checking.questions import Key
from autograder.language import _


def q_buffer_total(first: int, growth: int, count: int) -> Key:
    sizes = [first + growth * done for done in range(count)]
    added, last = " + ".join(map(str, sizes)), sizes[-1]
    return Key(
        sum(sizes),
        _(
            t"{added}. The chat itself is only {last} tokens long: the rest is the same turns, sent again."
        ),
        [
            (
                last,
                _("That is the last request alone. Those before it were sent and paid for too."),
            ),
            (
                last + growth,
                _(
                    "That is the size of the next request. The question asks for the requests so "
                    "far, added up."
                ),
            ),
            (
                first * count,
                _(
                    t"That would be {count} requests of {first}. Each one is {growth} larger than "
                    t"the one before."
                ),
            ),
            (
                sum(sizes) + growth * count,
                _(
                    t"That starts one turn too late. The first request is {first} tokens, with no "
                    t"earlier turn in it."
                ),
            ),
        ],
    )


def q_buffer_refused(first: int, growth: int, window: int, reply: int) -> Key:
    fits, size = (window - reply - first) // growth + 1, window - reply
    return Key(
        fits + 1,
        _(
            t"Turn {fits} sends {size:,} tokens, which with {reply} for the reply fills the window "
            t"exactly. The next turn sends more."
        ),
        [
            (
                fits,
                _(
                    t"Turn {fits} needs exactly {window:,} tokens, and a request that fills the "
                    t"window exactly still fits."
                ),
            ),
            (
                (window - first) // growth + 2,
                _(
                    t"That is where the request alone passes {window:,}. The reply needs its "
                    t"{reply} tokens too."
                ),
            ),
            (
                fits + 2,
                _(
                    t"An earlier turn already fails. Turn n sends {first} + {growth} × (n − 1) tokens."
                ),
            ),
        ],
    )


def q_buffer_bug(request: int) -> Key:
    done = request - 1
    return Key(
        3 * done + 2,
        _(
            t"`context` stores the question and `add` stores it again, so each finished turn "
            t"leaves three messages: 1 + 3 × {done} + 1."
        ),
        [
            (
                2 * done + 2,
                _(
                    "That is what a right buffer sends. This one stores each question in both methods."
                ),
            ),
            (
                3 * done + 1,
                _("Nearly. Have you counted the system message, and the new question itself?"),
            ),
            (
                3 * done + 4,
                _("That is the list after this turn was added. The request is sent before that."),
            ),
        ],
    )
