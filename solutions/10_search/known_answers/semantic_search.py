from autograder.known_answers import edit

RIGHT = {
    "filters, then a heap": """
        import heapq

        def semantic_search(query, vectors, k, floor):
            [asked] = embed([query])
            scored = [(float(row @ asked), i) for i, row in enumerate(vectors)]
            return [i for score, i in heapq.nlargest(k, (s for s in scored if s[0] >= floor))]
    """,
    "NumPy throughout": """
        def semantic_search(query, vectors, k, floor):
            scores = (vectors * embed([query])).sum(axis=1)
            order = scores.argsort()[::-1]
            return order[scores[order] >= floor][:k]
    """,
    "the full cosine, and the best row again and again": """
        def semantic_search(query, vectors, k, floor):
            asked = embed([query.strip()])[0]
            scores = vectors @ asked / (np.linalg.norm(vectors, axis=1) * np.linalg.norm(asked))
            rows = []
            while len(rows) < min(k, len(scores)) and scores.max() >= floor:
                rows.append(scores.argmax())
                scores[rows[-1]] = -np.inf
            return rows
    """,
    "by distance": """
        def semantic_search(query, vectors, k, floor):
            squares = ((vectors - embed([query])) ** 2).sum(axis=1)
            near = np.flatnonzero(squares <= 2 - 2 * floor)
            return sorted(near, key=squares.__getitem__)[:k]
    """,
}
WRONG = {
    "distance read as similarity": (
        edit("= vectors @", "= 1 - vectors @"),
        "highest similarity comes first",
    ),
    "lowest first": (edit("-similarities", "similarities"), "highest similarity comes first"),
    "no floor": (edit(" if similarities[row] >= floor", ""), "below the floor"),
    "above the floor only": (edit(">= floor", "> floor"), "equal to the floor is kept"),
    "minus zero": (
        edit("np.argsort(-similarities)[:k]", "np.argsort(similarities)[-k:][::-1]"),
        "[-0:]",
    ),
    "ignores k": (edit("[:k]", ""), "more than k"),
    "finds rows by score": (
        edit("int(row) for", "list(similarities).index(similarities[row]) for"),
        "returned twice",
    ),
    "returns scores": (edit("int(row) for", "similarities[row] for"), "row numbers"),
    "places among the filtered rows": (
        edit(
            "    nearest =", "    similarities = similarities[similarities >= floor]\n    nearest ="
        ),
        "rows' own numbers",
    ),
    "counts rows from 1": (edit("int(row) for", "int(row) + 1 for"), "The first row is 0"),
    "no rows": (edit("    nearest =", "    similarities.max()\n    nearest ="), "or none"),
    "sorts rounded similarities": (edit("-similarities)", "-similarities.round(6))"), "do not tie"),
    "nearly the floor is enough": (edit(">= floor", ">= floor - 1e-6"), "just below the floor"),
    "no negative similarity": (edit(">= floor", ">= max(floor, 0)"), "too few"),
    "keeps every tie": (
        edit(
            "[:k]", "[: k and (similarities >= min(np.sort(similarities)[-k:], default=0)).sum()]"
        ),
        "more than k",
    ),
    "searches 1,000 rows": (edit("vectors @", "vectors[:1000] @"), "expected length 1,100"),
    "returns at most 100": (edit("[:k]", "[: min(k, 100)]"), "too few"),
    "cuts the query": (edit("[query]", "[query[:512]]"), "whole query"),
    "spoils the vectors": (
        edit("    nearest =", "    vectors *= 0\n    nearest ="),
        "changed `vectors`",
    ),
    "embeds 2,000 characters of the query": (edit("[query]", "[query[:2000]]"), "another query"),
}

CLAUSES = {
    "a list of the row numbers": ("nearest first", "returns scores"),
    "The most similar comes first": ("nearest first", "lowest first"),
    "Ties may come in any order": ("nearest first", "finds rows by score"),
    "Return the best `k`": ("nearest first", "keeps every tie"),
    "is `floor` or more": ("a floor", "above the floor only"),
    "`k` may be 0": ("any k", "minus zero"),
    "may have no rows": ("any k", "no rows"),
}
