from autograder.checking.questions import Key
from autograder.language import _


def q_capstone_grants(room: int, working: int, semantic: int, episodic: int) -> Key:
    quarter, spare = room // 4, room // 2 - working
    return Key(
        [working, quarter + spare, quarter],
        _(
            t"The shares give {working}, {quarter} and {quarter}. The {spare} tokens that working "
            t"memory left go to the first layer that can use them."
        ),
        [
            (
                [working, quarter, quarter],
                _(
                    t"Those are the shares alone, and {spare} tokens are not used. Who is offered them first?"
                ),
            ),
            (
                [working, room - working, 0],
                _(
                    "That serves each layer fully, in order. Episodic memory is promised its "
                    "share before anyone gets more."
                ),
            ),
            (
                [working, room - working - episodic, episodic],
                _(
                    "Semantic recall comes before episodic memory, and it can use every spare token."
                ),
            ),
            (
                [room // 2, quarter, quarter],
                _(t"Working memory needs only {working}. No layer gets more than it needs."),
            ),
            (
                [working, quarter + spare // 2, quarter + spare // 2],
                _("Spare tokens are offered in order, not divided."),
            ),
        ],
    )


def q_capstone_lending(scores: list[int]) -> Key:
    def lent(shares: dict[int, float]) -> list[float]:
        """shares: by how many steps after the lender the receiver stands."""
        places = range(len(scores))
        return [
            sum(scores[lender] * shares.get(place - lender, 0) for lender in places)
            for place in places
        ]

    return Key(
        lent({-2: 0.25, -1: 0.5, 0: 1, 1: 0.5, 2: 0.25}),
        _(
            "Each match lends half of its score to each side, and a quarter two steps away. "
            "So a message that matched nothing can now rank high."
        ),
        [
            (
                lent({0: 1, 1: 0.5, 2: 0.25}),
                _("That lends forwards only. A match lends to the messages before it too."),
            ),
            (
                lent({-1: 0.5, 0: 1, 1: 0.5}),
                _("That uses the first share alone. A match also lends two steps away."),
            ),
            (
                lent({-2: 0.25, -1: 0.5, 1: 0.5, 2: 0.25}),
                _("Those are the loans. A lender also keeps its own score."),
            ),
        ],
    )


def q_capstone_broken_layer(asked: list[str]) -> Key:
    def numbers(*kinds: str) -> list[int]:
        return [number for number, kind in enumerate(asked, 1) if kind in kinds]

    return Key(
        numbers("code", "abroad", "returns"),
        _(
            "The old message and the shop's documents both arrive through the index. The offer is "
            "in the newest turn, which needs no search."
        ),
        [
            (
                numbers("code"),
                _(
                    "The gate code is lost, but not only that. How does a help article reach a request?"
                ),
            ),
            (
                numbers("abroad", "returns"),
                _(
                    "The documents are lost, but not only those. March is in no summary and in no "
                    "recent turn."
                ),
            ),
            (
                numbers(*asked),
                _(
                    "The two grinders were offered in the newest turn, and working memory sends "
                    "that without a search."
                ),
            ),
            (
                numbers("second", "names", "first"),
                _("That is what it can still answer: working memory holds the offer."),
            ),
        ],
        any_order=True,
    )
