from random import Random

from autograder.checking.questions import Numbers, question, shuffled
from autograder.language import _


def _distances(r: Random) -> Numbers:
    hundredths = [r.randint(2, 18), r.randint(42, 58), r.randint(82, 98), r.randint(105, 160)]
    return {"distances": [each / 100 for each in hundredths], "floor": r.choice([0.2, 0.3, 0.4])}


@question(
    title="Distances and a floor",
    hint="Turn each distance into a similarity first.",
    today={"distances": [0.1, 0.45, 0.8, 1.2], "floor": 0.3},
    draw=_distances,
)
def q_chroma_distances(distances: list[float], floor: float) -> str:
    return _(
        t"A query returns four of Maya's memories, at the cosine distances `{distances}`. The "
        t"floor is a similarity of {floor}. "
        t"List the **distances** of those that `recall` keeps."
    )


def _ranking(r: Random) -> Numbers:
    k = r.randint(5, 7)
    near, far = r.choice([(near, far) for near in range(k) for far in range(1, k - near)])

    def stretch(hers: int) -> list[str]:
        return shuffled(r, ["Maya"] * hers + r.choices(["Dewi", "Budi"], k=k - hers))

    return {"owners": stretch(near) + stretch(far), "k": k}


@question(
    title="Where the filter goes",
    hint="After: take the first `k`, then keep hers. Inside: keep hers, then take up to `k`.",
    today={"owners": ["Dewi", "Budi", "Maya", "Dewi", "Dewi", "Maya", "Budi", "Maya"], "k": 4},
    draw=_ranking,
)
def q_chroma_filter(owners: list[str], k: int) -> str:
    names = ", ".join(owners)
    return _(
        t"From nearest to farthest, the records belong to {names}. Maya asks, with `k={k}` and no floor. "
        t"How many memories does she get if the filter comes after the search, and how many if it "
        t"is inside? Answer with a list of two numbers."
    )


@question(
    title="Ids from hash()",
    hint="For each upsert, ask whether its id is one that the collection already holds.",
    today={"names": ["Maya", "Dewi", "Budi"]},
    draw=lambda r: {"names": r.sample(["Maya", "Dewi", "Budi", "Sari", "Tom", "Rina", "Agus"], 3)},
)
def q_chroma_ids(names: list[str]) -> str:
    first, second, third = names
    return _(
        t"A colleague upserts with the id `str(hash(text))`. {first} says “I like Gayo.” twice, "
        t"and then {second} says it. "
        t"The server restarts, and {third} says it. Who owns a record now? Answer with a list of "
        t"names, one for each record."
    )
