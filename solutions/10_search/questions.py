from random import Random

from autograder.checking.questions import Numbers, question, shuffled
from autograder.language import _, listed


def _vectors(r: Random) -> Numbers:
    x, y = shuffled(r, r.choice([(3, 4), (5, 12), (8, 15), (7, 24), (9, 40)]))
    return {
        "query": [x, y],
        "documents": shuffled(r, [[10 * y, 10 * x], [2 * x, 2 * y], [-2 * y, 2 * x]]),
    }


@question(
    title="Three cosines",
    hint="Divide each dot product by both lengths. A length is the square root of the sum of the squares.",
    today={"query": [3, 4], "documents": [[40, 30], [6, 8], [-8, 6]]},
    draw=_vectors,
)
def q_search_cosines(query: list[int], documents: list[list[int]]) -> str:
    vectors = listed([f"`{vector}`" for vector in documents])
    return _(
        t"A query's vector is `{query}`. Three documents have the vectors {vectors}. "
        t"What are their cosine similarities to the query? Answer with a list of three numbers, to "
        t"two decimal places."
    )


@question(
    title="A rare term",
    hint="Work out ln(100 / n) for each term. Do repeats count?",
    today={"names": ["A", "B", "C"]},
    draw=lambda r: {"names": r.sample("ABCDEFGH", 3)},
)
def q_search_rare_terms(names: list[str]) -> str:
    a, b, c = (f'`"{name}"`' for name in names)
    return _(
        t"There are 100 documents. “Coffee” is in all of them, “grinder” in 50 and “E2” in 2. The "
        t"query is “coffee grinder E2”. "
        t"Of those terms, document {a} holds “coffee” and “grinder”, nine times each; {b} holds "
        t"“coffee” and “E2”, once each; "
        t"{c} holds only “coffee”, 30 times. List the documents that score above 0, best first."
    )


def _scores(r: Random) -> Numbers:
    pairs = [(0, 0), (1, 1), (0, 1), (1, 0), *r.choice([[(0, 0), (1, 1)], [(0, 1), (1, 0)]])]
    pairs, keyword, cosine = shuffled(r, pairs), r.randint(4, 12), r.choice([0.5, 0.7, 0.9])
    return {
        "keywords": [keyword * high for high, _cosine in pairs],
        "cosines": [cosine if high else 0.1 for _keyword, high in pairs],
    }


@question(
    title="Fused scores",
    hint="Find each list's mean. In both lists, every score is the same distance from it.",
    today={"keywords": [0, 0, 8, 8], "cosines": [0.7, 0.1, 0.7, 0.1]},
    draw=_scores,
)
def q_search_fusion(keywords: list[int], cosines: list[float]) -> str:
    count = len(keywords)
    return _(
        t"{count} documents have the keyword scores `{keywords}` and the cosines `{cosines}`. "
        t"What does `fuse` return, with the deviation from `pstdev`? Answer with a list of {count} "
        t"whole numbers."
    )
