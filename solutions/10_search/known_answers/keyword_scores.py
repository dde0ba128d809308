from autograder.known_answers import edit

RIGHT = {
    "term by term": """
        def keyword_scores(query, documents):
            scores = [0] * len(documents)
            for term in set(terms(query)):
                rows = [i for i, document in enumerate(documents) if term in terms(document)]
                for row in rows:
                    scores[row] += math.log(len(documents)) - math.log(len(rows))
            return scores
    """,
    "a matrix": """
        def keyword_scores(query, documents):
            wanted = sorted(set(terms(query)))
            held = np.array([[t in terms(d) for t in wanted] for d in documents], dtype=float)
            held = held.reshape(len(documents), len(wanted))
            return held @ np.log(max(1, len(documents)) / np.maximum(held.sum(axis=0), 1))
    """,
}
WRONG = {
    "counts matches": (edit("math.log(len(documents) / n)", "1"), "A rare term should weigh more"),
    "base 10": (edit("math.log(", "math.log10("), "math.log(N / n)"),
    "splits on spaces": (
        edit("terms(query)", "query.split()", "terms(document)", "document.split()"),
        "not with the raw text",
    ),
    "substrings": (
        edit(
            "wanted.intersection(terms(document))", "{t for t in wanted if t in document.lower()}"
        ),
        "not with the raw text",
    ),
    "repeats count": (
        edit("wanted.intersection(terms(document))", "[t for t in terms(document) if t in wanted]"),
        "counts once",
    ),
    "repeats in the query count": (
        edit("math.fsum(weight[term] for", "math.fsum(weight[term] * terms(query).count(term) for"),
        "counts once",
    ),
    "an unknown term": (
        edit("for term, n in holders.items()", "for term in wanted for n in [holders[term]]"),
        "in no document at all",
    ),
    "drops the misses": (
        edit("found) for found in shared]", "found) for found in shared if found]"),
        "Every document gets a score",
    ),
}
