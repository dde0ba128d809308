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
    "an inverted index, in single precision": """
        def keyword_scores(query, documents):
            index = {}
            for row, document in enumerate(documents):
                for term in terms(document):
                    index.setdefault(term, set()).add(row)
            scores = np.zeros(len(documents), dtype=np.float32)
            for term in index.keys() & terms(query):
                scores[list(index[term])] -= math.log(len(index[term]) / len(documents))
            return tuple(scores)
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
    "removes repeated words before stemming": (
        edit(
            "math.fsum(weight[term] for term in found)",
            "sum(weight[t] for t in terms(' '.join(set(query.lower().split()))) if t in found)",
        ),
        "counts once",
    ),
    "best first": (
        edit(
            "return [math",
            "return sorted([math",
            "found) for found in shared]",
            "found) for found in shared])[::-1]",
        ),
        "order of the documents",
    ),
    "rounds": (
        edit("math.log(len(documents) / n)", "round(math.log(len(documents) / n), 6)"),
        "Do not round",
    ),
    "equal weights count once": (
        edit("(weight[term] for term in found)", "({weight[term] for term in found})"),
        "Each shared term adds",
    ),
    "limits a weight": (
        edit("math.log(len(documents) / n)", "min(5, math.log(len(documents) / n))"),
        "no upper limit",
    ),
    "counts n in the first 1,000 documents": (
        edit("in shared for term", "in shared[:1000] for term"),
        "every document counts",
    ),
    "reads the start of a document": (
        edit("terms(document)", "terms(document)[:1000]"),
        "Every term",
    ),
    "reads the start of the query": (edit("terms(query)", "terms(query)[:32]"), "Every term"),
    "skips short terms": (
        edit("set(terms(query))", "{t for t in terms(query) if len(t) > 1}"),
        "`terms(query)`",
    ),
    "N leaves out documents with no terms": (
        edit("len(documents)", "sum(bool(terms(d)) for d in documents)"),
        "empty documents too",
    ),
    "reads 2,000 characters of the query": (
        edit("terms(query)", "terms(query[:2000])"),
        "a query that has 'kettle'",
    ),
}

CLAUSES = {
    "one score for each document, in their order": ("rare terms weigh more", "best first"),
    "the sum of the weights": ("rare terms weigh more", "counts matches"),
    "or 0 if it shares none": ("rare terms weigh more", "drops the misses"),
    "Use `terms` on both": ("terms, not spellings", "splits on spaces"),
    "Repeating a term": ("repeats count once", "removes repeated words before stemming"),
    "terms that no document holds": ("nothing to match", "an unknown term"),
}
