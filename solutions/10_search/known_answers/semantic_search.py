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
}
