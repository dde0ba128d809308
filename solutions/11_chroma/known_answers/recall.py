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
}
