from autograder.checking.questions import Key
from autograder.language import _


def q_chroma_distances(distances: list[float], floor: float) -> Key:
    similarities, greatest = [round(1 - distance, 2) for distance in distances], round(1 - floor, 2)
    return Key(
        distances[:2],
        _(
            t"The similarities are `{similarities}`. A floor of {floor} is a greatest distance of {greatest}."
        ),
        [
            (
                distances[1:],
                _("That reads distances as similarities, and throws away the best match."),
            ),
            (
                distances[:1],
                _(
                    t"That keeps distances under {floor}. The floor is on the similarity, which is "
                    t"1 minus the distance."
                ),
            ),
            (
                similarities[:2],
                _(
                    "Those are the right memories' similarities. The question asks for their distances."
                ),
            ),
        ],
        any_order=True,
    )


def q_chroma_filter(owners: list[str], k: int) -> Key:
    near, hers = owners[:k].count("Maya"), owners.count("Maya")
    return Key(
        [near, hers],
        _(
            t"The nearest {k} hold {near} of hers. A search among her own records finds all that "
            t"she has: {hers}."
        ),
        [
            ([near, k], _("`k` is the most that she can get. How many records does she have?")),
            (
                [hers, hers],
                _(
                    t"A filter that comes afterwards sees only the {k} records that the search returned."
                ),
            ),
            (
                [hers, near],
                _(
                    "Those are the other way round. Which filter lets other customers use up her places?"
                ),
            ),
        ],
    )


def q_chroma_ids(names: list[str]) -> Key:
    first, second, third = names
    return Key(
        [second, third],
        _(
            t"The id ignores the user, so the upsert for {second} replaced the record of {first}. "
            t"The restart changed the hash, so {third} has a second record."
        ),
        [
            (
                [third],
                _(
                    "That needs the id to survive the restart. Python salts `hash` afresh in each process."
                ),
            ),
            (
                [first, third],
                _(
                    "That is what `add` would leave. `upsert` replaces the record, metadata and all."
                ),
            ),
            (names, _("That is what should happen. But the id is made from the text alone.")),
            (
                [first, *names],
                _("Within one process, the same text has the same hash, and so the same id."),
            ),
        ],
        any_order=True,
    )
