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
    "commits each step, and deletes vectors a page at a time": """
        def forget_user(records, user_id):
            def run(statement, value):
                with records.db:
                    return records.db.execute(statement, [value]).fetchall()

            for (chat,) in run("SELECT id FROM conversations WHERE user_id = ?", user_id):
                run("DELETE FROM summaries WHERE conversation_id = ?", chat)
                run("DELETE FROM messages WHERE conversation_id = ?", chat)
                run("DELETE FROM conversations WHERE id = ?", chat)
            run("DELETE FROM states WHERE user_id = ?", user_id)
            while ids := records.collection.get(where={"user_id": user_id}, limit=50)["ids"]:
                records.collection.delete(ids)
            records.keys.pop(user_id, None)
    """,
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
        "only in `vectors`, `keys`",
    ),
    "gives up without a key": (
        edit(
            "    with records.db",
            "    if user_id not in records.keys:\n        return\n    with records.db",
        ),
        "only in `messages`, `summaries`, `conversations`, `states`, `vectors`.",
    ),
    "a new dict of keys": (
        edit(
            "keys.pop(user_id, None)",
            "keys = {u: k for u, k in records.keys.items() if u != user_id}",
        ),
        "in place",
    ),
    "commits only after a conversation": (
        edit(
            "with records.db as db:",
            "if db := records.db:",
            CONVERSATIONS,
            f"had = {CONVERSATIONS}.rowcount",
            "    records.collection",
            "    if had: db.commit()\n    records.collection",
        ),
        "not committed",
    ),
    "finds conversations through their messages": (
        edit(
            "    with records.db as db:",
            '    joined = "SELECT id FROM conversations JOIN messages ON id = conversation_id"\n'
            '    ids = records.db.execute(f"{joined} WHERE user_id = ?", [user_id]).fetchall()\n'
            "    with records.db as db:",
            CONVERSATIONS,
            'db.executemany("DELETE FROM conversations WHERE id = ?", ids)',
        ),
        "only in `summaries`, `conversations`",
    ),
    "commits the conversations first": (
        """
        def forget_user(records, user_id):
            with records.db as db:
                ids = db.execute("DELETE FROM conversations WHERE user_id = ? RETURNING id", [user_id])
                ids = ids.fetchall()
            with db:
                for table in ("messages", "summaries"):
                    db.executemany(f"DELETE FROM {table} WHERE conversation_id = ?", ids)
                db.execute("DELETE FROM states WHERE user_id = ?", [user_id])
            records.collection.delete(where={"user_id": user_id})
            records.keys.pop(user_id, None)
        """,
        "Do not commit its delete first",
    ),
    "the first thousand conversations": (
        edit('user_id = ?)"', 'user_id = ? LIMIT 1000)"'),
        "no limit",
    ),
    "the first hundred vectors": (
        edit(
            'records.collection.delete(where={"user_id": user_id})',
            'if ids := records.collection.get(where={"user_id": user_id}, limit=100)["ids"]:\n'
            "        records.collection.delete(ids)",
        ),
        "no limit",
    ),
    "strips the id of the key": (edit("pop(user_id,", "pop(user_id.strip(),"), "someone else's"),
    "keys that start with the id": (
        edit(
            "records.keys.pop(user_id, None)",
            'for owner in [u for u in records.keys if u.split(":")[0] == user_id]:\n'
            "        del records.keys[owner]",
        ),
        "someone else's",
    ),
}

CLAUSES = {
    "Remove this user's conversations, messages, summaries": (
        "history and summaries",
        "leaves the summaries",
    ),
    "state, vectors and key": ("state, vectors and key", "leaves the vectors"),
    "several conversations": ("history and summaries", "only one conversation"),
    "Commit the change": ("committed", "commits only after a conversation"),
    "even if their id is similar": ("everyone else stays", "similar ids"),
    "they mention this user": ("everyone else stays", "whoever mentions them"),
    "may hold any character": ("any id", "pastes the id"),
    "may hold nothing of theirs": ("safe to repeat", "fails the second time"),
    "again after a crash": ("finishes after a crash", "commits the conversations first"),
}
