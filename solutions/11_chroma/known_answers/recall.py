from autograder.known_answers import edit

WHERE = ', where={"user_id": user_id}'

RIGHT = {
    "an explicit $eq": """
        def recall(collection, user_id, query, k, floor):
            found = collection.query(
                query_embeddings=embed([query]), n_results=k + 1, where={"user_id": {"$eq": user_id}}
            )
            pairs = zip(found["documents"][0][:k], found["distances"][0])
            return [text for text, distance in pairs if distance <= 1 - floor]
    """,
    "ranks the user's records itself": """
        def recall(collection, user_id, query, k, floor):
            mine = collection.get(where={"user_id": str(user_id)}, include=["documents", "embeddings"])
            scores = [vector @ embed([query])[0] for vector in mine["embeddings"]]
            ranked = sorted(zip(scores, mine["documents"]), reverse=True)
            return [text for score, text in ranked[:k] if score >= floor]
    """,
    "counts the user's records first, and allows for float32": """
        def recall(collection, user_id, query, k, floor):
            if isinstance(user_id, dict):
                return []
            ids = collection.get(where={"user_id": user_id}, include=[])["ids"]
            if not (k and ids):
                return []
            found = collection.query(embed([query]), ids=ids, n_results=min(k, len(ids)))
            pairs = sorted(zip(found["distances"][0], found["documents"][0]))
            return [text for distance, text in pairs if 1 - distance >= floor - 1e-6]
    """,
}

WRONG = {
    "no user filter": (edit(WHERE, ""), "another user's memory"),
    "filters after the top k": (
        edit(WHERE, "", ">= floor]", '>= floor and text.startswith(user_id + "\'")]'),
        "Filter inside the search",
    ),
    "fetches a hundred, then filters": (
        edit("k" + WHERE, "100", ">= floor]", '>= floor and text.startswith(user_id + "\'")][:k]'),
        "Filter inside the search",
    ),
    "distance read as similarity": (
        edit("1 - distance >=", "distance >="),
        "Chroma returns distances",
    ),
    "the floor read as a distance": (edit("1 - distance >=", "distance <="), "greatest distance"),
    "no floor": (edit(" if 1 - distance >= floor", ""), "below the floor"),
    "farthest first": (edit(">= floor]", ">= floor][::-1]"), "comes first"),
    "ignores k": (edit("n_results=k, ", ""), "more than k"),
    "k of 0": (edit("k == 0", "k < 0"), "Return early"),
    "a dict as the user": (edit("not isinstance(user_id, str)", "False"), "matches everyone"),
    "nested": (edit("[text for text", "[[text] for text"), "nests its results"),
    "above the floor only": (edit(">= floor", "> floor"), "equal to the floor is kept"),
    "a floor of 0 is no floor": (
        edit("if 1 - distance", "if not floor or 1 - distance"),
        "still a floor",
    ),
    "a blank user is everyone": (edit(WHERE, f"{WHERE} if user_id else None"), "Always filter"),
    "asks an empty collection for 0": (
        edit("n_results=k", "n_results=min(k, collection.count())"),
        "may be empty",
    ),
    "ranks only the first hundred": (
        edit(WHERE, f'{WHERE}, ids=collection.get(limit=100{WHERE})["ids"] or None'),
        "it was stored last",
    ),
    "at most a hundred": (edit("n_results=k", "n_results=min(k, 100)"), "is 100; expected 101"),
    "rounds the similarity": (edit("1 - distance >=", "round(1 - distance, 4) >="), "Do not round"),
    "no similarity below 0": (
        edit("1 - distance >= floor", "(max(0, 1 - distance) if floor else 1 - distance) >= floor"),
        "still a floor",
    ),
    "one text for each distance": (
        edit("in nearest if", "in {d: (t, d) for t, d in nearest}.values() if"),
        "Some are missing",
    ),
    "strips the id": (edit('"user_id": user_id', '"user_id": user_id.strip()'), "on the exact id"),
    "cuts the texts": (edit("[text for text", "[text[:10_000] for text"), "each text whole"),
    "refuses only $ne": (edit("not isinstance(user_id, str)", '"$ne" in user_id'), "$in"),
    "remembers its answers": (
        edit(
            "def recall",
            "SEEN = {}\ndef recall",
            "found = collection",
            "found = SEEN.setdefault((collection.id, user_id, query, k), collection",
            "user_id})",
            "user_id}))",
        ),
        "Search afresh",
    ),
    "embeds 2,000 characters of the query": (edit("[query]", "[query[:2000]]"), "long"),
}

CLAUSES = {
    "a list of texts": ("nearest first", "nested"),
    "the most similar to `query` first": ("nearest first", "farthest first"),
    "this user's nearest `k`": ("nearest first", "ranks only the first hundred"),
    "however many closer ones": ("this user's alone", "filters after the top k"),
    "the collection may be empty": ("any k", "asks an empty collection for 0"),
    "is below `floor`": ("a floor on similarity", "rounds the similarity"),
    "`k` may be 0": ("any k", "k of 0"),
    "that is a dict": ("a dict is nobody", "a dict as the user"),
}
