from autograder.known_answers import edit

CONVERSATIONS = 'db.execute("DELETE FROM conversations WHERE user_id = ?", [user_id])'

RIGHT = {
    "collects the ids first": """
        def forget_user(records, user_id):
            if user_id in records.keys:
                del records.keys[user_id]
            if ids := records.collection.get(where={"user_id": {"$eq": user_id}})["ids"]:
                records.collection.delete(ids)
            db = records.db
            rows = db.execute("SELECT id FROM conversations WHERE user_id = ?", (user_id,)).fetchall()
            db.executemany("DELETE FROM conversations WHERE id = ?", rows)
            for table in ("summaries", "messages"):
                db.executemany(f"DELETE FROM {table} WHERE conversation_id = ?", rows)
            db.execute("DELETE FROM states WHERE user_id = :id", {"id": user_id})
            db.commit()
    """,
    "sweeps up the orphans": edit(
        "conversation_id IN (SELECT id FROM conversations WHERE user_id = ?)",
        "conversation_id NOT IN (SELECT id FROM conversations WHERE user_id != ?)",
    ),
}
WRONG = {
    "conversations first": (
        edit("as db:", f"as db:\n        {CONVERSATIONS}"),
        "before the conversations",
    ),
    "only one conversation": (
        edit("conversation_id IN", "conversation_id ="),
        "all of their conversations",
    ),
    "leaves the summaries": (
        edit("DELETE FROM summaries", "SELECT * FROM summaries"),
        "summaries still hold",
    ),
    "leaves the state": (edit("DELETE FROM states", "SELECT * FROM states"), "states still hold"),
    "leaves the vectors": (edit("collection.delete", "collection.get"), "vectors still hold"),
    "leaves the key": (edit("keys.pop", "keys.get"), "keys still hold"),
    "similar ids": (
        edit("states WHERE user_id = ?", "states WHERE user_id LIKE ?"),
        "someone else's",
    ),
    "everyone's keys": (edit("keys.pop(user_id, None)", "keys.clear()"), "someone else's"),
    "whoever mentions them": (
        edit(
            "    records.keys",
            '    records.collection.delete(where_document={"$contains": user_id})\n    records.keys',
        ),
        "someone else's",
    ),
    "no commit": (edit("with records.db as db:", "if db := records.db:"), "not committed"),
    "fails the second time": (edit("pop(user_id, None)", "pop(user_id)"), "already be gone"),
    "pastes the id": (
        edit(
            CONVERSATIONS, "db.execute(f\"DELETE FROM conversations WHERE user_id = '{user_id}'\")"
        ),
        "`?` parameter",
    ),
    "gives up without a conversation": (
        edit(
            CONVERSATIONS,
            f"if not {CONVERSATIONS}.rowcount:\n            return",
        ),
        "only vectors and a key",
    ),
    "gives up without a key": (
        edit(
            "    with records.db",
            "    if user_id not in records.keys:\n        return\n    with records.db",
        ),
        "has no key",
    ),
    "a new dict of keys": (
        edit(
            "keys.pop(user_id, None)",
            "keys = {u: k for u, k in records.keys.items() if u != user_id}",
        ),
        "in place",
    ),
}
