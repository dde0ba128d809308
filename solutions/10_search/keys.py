import math

from autograder.checking.questions import Key
from autograder.language import _


def q_search_cosines(query: list[int], documents: list[list[int]]) -> Key:
    dots = [query[0] * x + query[1] * y for x, y in documents]
    halfway = [dot / math.hypot(*vector) for dot, vector in zip(dots, documents, strict=True)]
    cosines = [round(value / math.hypot(*query), 2) for value in halfway]
    doubled, across = documents[cosines.index(1)], documents[cosines.index(0)]
    return Key(
        cosines,
        _(
            t"Only direction counts. `{doubled}` is the query doubled, so it scores more than a "
            t"far longer vector."
        ),
        [
            (
                dots,
                _("Those are the dot products, which favour long vectors. Divide by both lengths."),
            ),
            (
                [round(1 - cosine, 2) for cosine in cosines],
                _(
                    "Those are distances, 1 minus the similarity. The same direction has a similarity of 1."
                ),
            ),
            (
                [cosine or -1 for cosine in cosines],
                _(
                    t"-1 needs the opposite direction. What is the dot product of `{query}` and `{across}`?"
                ),
            ),
            (
                [round(value, 2) for value in halfway],
                _("Those are divided by the document's length alone. A cosine cannot pass 1."),
            ),
        ],
    )


def q_search_rare_terms(names: list[str]) -> Key:
    a, b, c = names
    return Key(
        [b, a],
        _(
            t"{b} scores ln 50 and {a} scores ln 2. A term that is in every document weighs ln 1, which is 0."
        ),
        [
            (
                [a, b],
                _(
                    "Repeats change nothing. Compare the weight of a term in 50 documents with "
                    "that of a term in 2."
                ),
            ),
            (
                [b, a, c],
                _("The order is right. But what does a term weigh when all 100 documents hold it?"),
            ),
            (
                [c, a, b],
                _(
                    "That ranks by the number of matches. A term counts once, and for more the rarer it is."
                ),
            ),
            (
                [b],
                _(
                    t"{b} comes first, but a term that is in half of the documents still weighs something."
                ),
            ),
        ],
    )


def q_search_fusion(keywords: list[int], cosines: list[float]) -> Key:
    pairs = list(zip(keywords, cosines, strict=True))
    highs = [(keyword == max(keywords)) + (cosine == max(cosines)) for keyword, cosine in pairs]
    return Key(
        [2 * high - 2 for high in highs],
        _(
            "In each list, the z-score of a high score is 1 and that of a low score is -1. "
            "So a small gap in cosine now counts as much as a large gap in keywords."
        ),
        [
            (
                [round(keyword + cosine, 1) for keyword, cosine in pairs],
                _(
                    "Those are the raw scores added, in which the keywords count far more than "
                    "the cosines. Take z-scores first."
                ),
            ),
            (highs, _("That scales each list from 0 to 1. A z-score is negative below the mean.")),
            (
                [high - 1 for high in highs],
                _("That is the mean of the two z-scores. `fuse` returns their sum."),
            ),
        ],
    )
