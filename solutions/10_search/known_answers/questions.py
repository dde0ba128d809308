"""Each answer, found in another way than its key finds it."""

import numpy as np

from memorylab.worked.search import cosine_similarity, fuse, keyword_scores


def q_search_cosines(query, documents):
    return [
        round(cosine_similarity(np.array(query), np.array(document)), 2) for document in documents
    ]


def q_search_rare_terms(names):
    others = ["coffee grinder"] * 49 + ["coffee E2"] + ["coffee"] * 47
    scores = keyword_scores(
        "coffee grinder E2", ["coffee grinder " * 9, "coffee E2", "coffee " * 30, *others]
    )
    return [
        name for score, name in sorted(zip(scores, names, strict=False), reverse=True) if score > 0
    ]


def q_search_fusion(keywords, cosines):
    return [round(score) for score in fuse(keywords, cosines)]
