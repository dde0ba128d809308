from autograder.known_answers import edit

SLOT = "[user_id, subject, attribute]"

RIGHT = {
    "deletes by metadata, then adds": """
        def update_fact(collection, user_id, subject, attribute, text):
            about = {"user_id": user_id, "subject": subject, "attribute": attribute}
            collection.delete(where={"$and": [{key: value} for key, value in about.items()]})
            collection.add([uuid.uuid4().hex], embed([text]), [about], [text])
    """,
    "updates in place": """
        def update_fact(collection, user_id, subject, attribute, text):
            key = repr((user_id, subject, attribute))
            write = collection.update if collection.get(key)["ids"] else collection.add
            write(ids=key, embeddings=embed([text]), documents=text, metadatas={"user_id": user_id})
    """,
}
WRONG = {
    "old and new both stay": (
        edit(SLOT, "[user_id, subject, attribute, text]"),
        "The slot, not the text",
    ),
    "add keeps the old": (edit("upsert", "add"), "`add` ignores"),
    "the sister moves too": (edit(SLOT, "[user_id, attribute]"), "another subject"),
    "one fact a subject": (edit(SLOT, "[user_id, subject]"), "another attribute"),
    "one slot for all users": (edit(SLOT, "[subject, attribute]"), "another user"),
    "ids from hash()": (
        edit(f"json.dumps({SLOT})", f"str(hash(tuple({SLOT})))"),
        "`hash()` changes",
    ),
    "deletes what resembles it": (
        edit(
            "    collection.upsert(",
            '    collection.delete(where={"user_id": user_id}, where_document={"$contains": "living"})\n'
            "    collection.upsert(",
        ),
        "in no slot",
    ),
    "a filter without $and": (
        edit(
            "    collection.upsert(",
            '    collection.delete(where={"a": 1, "b": 2})\n    collection.upsert(',
        ),
        "$and",
    ),
    "parts joined by an underscore": (
        edit(f"json.dumps({SLOT})", f'"_".join({SLOT})'),
        "read alike",
    ),
    "one record for a text in two slots": (
        """
        def update_fact(collection, user_id, subject, attribute, text):
            about = {"user_id": user_id, "subject": subject, "attribute": attribute}
            collection.delete(where={"$and": [{key: value} for key, value in about.items()]})
            collection.upsert(json.dumps([user_id, text]), embed([text]), about, text)
        """,
        "the same text",
    ),
}
