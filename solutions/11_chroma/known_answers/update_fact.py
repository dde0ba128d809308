from autograder.known_answers import edit

SLOT = "[user_id, subject, attribute]"
BY_METADATA = """
def update_fact(collection, user_id, subject, attribute, text):
    about = {"user_id": user_id, "subject": subject, "attribute": attribute}
    collection.delete(where={"$and": [{key: value} for key, value in about.items()]})
    collection.upsert(NEW_ID, embed([text]), about, text)
"""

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
    "looks through the user's records": """
        def update_fact(collection, user_id, subject, attribute, text):
            slot, theirs = json.dumps([subject, attribute]), collection.get(where={"user_id": user_id})
            ids = [i for i, m in zip(theirs["ids"], theirs["metadatas"]) if m.get("slot") == slot]
            about = {"user_id": user_id, "slot": slot}
            collection.upsert(ids or [str(uuid.uuid1())], embed([text]), [about], [text])
    """,
}

WRONG = {
    "old and new both stay": (
        edit(SLOT, "[user_id, subject, attribute, text]"),
        "The slot, not the text",
    ),
    "add keeps the old": (edit("upsert", "add"), "`add` ignores"),
    "the sister moves too": (edit(SLOT, "[user_id, attribute]"), "another `subject`"),
    "one fact a subject": (edit(SLOT, "[user_id, subject]"), "another `attribute`"),
    "one slot for all users": (edit(SLOT, "[subject, attribute]"), "another `user_id`"),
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
    "lower-cases the names": (
        edit(SLOT, "[user_id, subject.lower(), attribute.lower()]"),
        "only in case",
    ),
    "parts joined by a rare mark": (
        edit(f"json.dumps({SLOT})", r'json.dumps([user_id, subject + "\x1f" + attribute])'),
        r"Joined by '\x1f'",
    ),
    "a short digest": (edit(".hexdigest()", ".hexdigest()[:8]"), "Keep the whole digest"),
    "keeps the ids in a dict": (
        edit(
            "def update_fact",
            "IDS = {}\ndef update_fact",
            "ids=[slot]",
            "ids=[IDS.setdefault(slot, uuid.uuid4().hex)]",
        ),
        "A restart empties your variables",
    ),
    "ids from a counter": (
        "COUNTER = iter(range(10**6))\n" + BY_METADATA.replace("NEW_ID", "str(next(COUNTER))"),
        "counter of ids",
    ),
    "the id of `remember`": (
        BY_METADATA.replace(
            "NEW_ID", "hashlib.sha256(json.dumps([user_id, text]).encode()).hexdigest()"
        ),
        "from `remember`",
    ),
    "looks through the first hundred": (
        """
        def update_fact(collection, user_id, subject, attribute, text):
            slot = json.dumps([subject, attribute])
            theirs = collection.get(where={"user_id": user_id}, limit=100)
            ids = [i for i, m in zip(theirs["ids"], theirs["metadatas"]) if m.get("slot") == slot]
            about = {"user_id": user_id, "slot": slot}
            collection.upsert(ids or [uuid.uuid4().hex], embed([text]), [about], [text])
        """,
        "however many records",
    ),
    "cuts the document": (edit("documents=[text]", "documents=[text[:10_000]]"), "the whole text"),
    "no owner": (edit('{"user_id": user_id}', '{"user": user_id}'), '"user_id"'),
    "a short digest of the user, then a whole one of the slot": (
        edit(
            "json.dumps([user_id, subject, attribute]).encode()).hexdigest()",
            "user_id.encode()).hexdigest()[:8] + "
            "hashlib.sha256(json.dumps([subject, attribute]).encode()).hexdigest()",
        ),
        "Keep the whole digest",
    ),
}

CLAUSES = {
    "in a record like those of `remember`": ("a whole record", "cuts the document"),
    "replaces the fact stored earlier": ("the new value replaces the old", "add keeps the old"),
    "has restarted since": ("and after a restart", "keeps the ids in a dict"),
    "holds one record": ("the new value replaces the old", "old and new both stay"),
    "other users'": ("other facts stay", "one slot for all users"),
    "other subjects'": ("other facts stay", "the sister moves too"),
    "other attributes'": ("other facts stay", "one fact a subject"),
    "those from `remember`": ("other facts stay", "the id of `remember`"),
    "their text is the same": ("other facts stay", "one record for a text in two slots"),
    "whatever characters": ("other facts stay", "parts joined by a rare mark"),
}
