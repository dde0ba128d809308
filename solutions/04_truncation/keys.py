from autograder.checking.questions import Key
from autograder.language import _


def q_no_gap(instructions: int, sizes: list[int], budget: int) -> Key:
    large = sizes.index(max(sizes)) + 1
    older, newer = [*range(1, large)], [*range(large + 1, len(sizes) + 1)]
    gap = _(t"That leaves a gap. Once turn {large} does not fit, no older turn may stay.")
    used = instructions + sizes[-1]
    return Key(
        newer,
        _(
            t"Turn {large} does not fit. Older turns would, but the model would think that they "
            t"came just before the newer ones."
        ),
        [
            (older + newer, gap),
            (older[-1:] + newer, gap),
            (older, _("Those are the oldest. Truncation keeps the newest turns.")),
            (
                newer[-1:],
                _(
                    t"There is room for more: the instructions and the newest turn use only {used} "
                    t"of the {budget}."
                ),
            ),
        ],
        any_order=True,
    )


def q_smallest_budget(instructions: int, sizes: list[int]) -> Key:
    least = instructions + sizes[-1]
    return Key(
        least,
        _("The instructions and the newest turn must both be sent, and an exact fit is allowed."),
        [
            (
                instructions,
                _("That holds the instructions, but the newest turn is the one to be answered."),
            ),
            (least + 3, _(t"The {instructions} already includes the request's own 3 tokens.")),
            (least + 1, _("An exact fit is allowed.")),
            (
                instructions + sizes[0],
                _("That adds the oldest turn. The one that must stay is the newest."),
            ),
            (
                instructions + max(sizes),
                _("The largest turn may be dropped like any other. Only the newest must stay."),
            ),
        ],
    )


def q_next_trim(max_tokens: int, trim_to: int, request: int, growth: int) -> Key:
    cached = (max_tokens - trim_to) // growth
    full = request + cached
    return Key(
        full + 1,
        _(
            t"Request {full} is exactly {max_tokens:,} tokens, which is allowed. So {cached} "
            t"requests in a row reuse the cache."
        ),
        [
            (
                full,
                _(
                    t"Request {full} is exactly {max_tokens:,} tokens. Trimming starts only above "
                    t"`max_tokens`."
                ),
            ),
            (
                request + 1,
                _("Passing `trim_to` does nothing. Only passing `max_tokens` starts a trim."),
            ),
            (cached + 1, _("That is how many requests later it comes. Which request is that?")),
        ],
    )
