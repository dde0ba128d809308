from autograder.known_answers import edit

NEWEST = "AND turn > (SELECT max(turn) FROM messages WHERE conversation_id = :id) - :max_turns"
ORDER = "ORDER BY turn, position"

RIGHT = {
    "a query for each turn": """
        def newest_turns(db, conversation_id, max_turns):
            query = "SELECT max(turn) FROM messages WHERE conversation_id = ?"
            last = db.execute(query, (conversation_id,)).fetchone()[0] or 0
            query = "SELECT body FROM messages WHERE conversation_id = ? AND turn = ?"
            query += " ORDER BY position"
            return [
                [json.loads(body) for (body,) in db.execute(query, (conversation_id, number))]
                for number in range(max(1, last - max_turns + 1), last + 1)
            ]
    """,
    "walks backwards and stops early": """
        from itertools import groupby, islice

        def newest_turns(db, conversation_id, max_turns):
            rows = db.execute(
                "SELECT turn, body FROM messages WHERE conversation_id = ? "
                "ORDER BY turn DESC, position DESC", [conversation_id])
            groups = islice(groupby(rows, key=lambda row: row[0]), max_turns)
            return [[json.loads(body) for _, body in group][::-1] for _, group in groups][::-1]
    """,
    "a subquery of distinct turns": edit(
        NEWEST,
        "AND turn IN (SELECT DISTINCT turn FROM messages WHERE conversation_id = :id "
        "ORDER BY turn DESC LIMIT :max_turns)",
    ),
    "pages of a hundred turns": """
        def newest_turns(db, conversation_id, max_turns):
            found, below = [], float("inf")
            while len(found) < max_turns:
                page = db.execute(
                    "SELECT DISTINCT turn FROM messages WHERE conversation_id = ? AND turn < ? "
                    "ORDER BY turn DESC LIMIT ?",
                    (conversation_id, below, min(100, max_turns - len(found)))).fetchall()
                if not page:
                    break
                found += page
                below = page[-1][0]
            query = "SELECT position, body FROM messages WHERE conversation_id = ? AND turn = ?"
            return [
                [json.loads(body) for _, body in sorted(db.execute(query, (conversation_id, n)))]
                for n, in reversed(found)
            ]
    """,
}

WRONG = {
    "newest first": (edit(ORDER, "ORDER BY turn DESC, position"), "newest first"),
    "the oldest turns": (edit(NEWEST, "AND turn <= :max_turns"), "oldest turns"),
    "one too many": (edit("turn > (", "turn >= ("), "off by one"),
    "a limit on rows": (
        edit(
            NEWEST,
            "",
            ORDER,
            "ORDER BY turn DESC, position DESC LIMIT 2 * :max_turns",
            "in rows:",
            "in reversed(rows.fetchall()):",
        ),
        "cuts a turn in half",
    ),
    "a flat list": (edit("list(turns.values())", "sum(turns.values(), [])"), "grouped by turn"),
    "every conversation": (edit("WHERE conversation_id = :id\n", "WHERE 1\n"), "conversation's id"),
    "the id is pasted in": (
        edit('"""\n        SELECT', 'f"""\n        SELECT', "= :id\n", "= '{conversation_id}'\n"),
        "never pasted into SQL",
    ),
    "reads everything": (
        edit(NEWEST, "", "values())", "values())[-max_turns:] if max_turns else []"),
        "cuts it in Python",
    ),
    "slices from minus zero": (
        edit(NEWEST, "", "values())", "values())[-max_turns:]"),
        "Zero means none",
    ),
    "the course's own": ("from memorylab.worked.queries import newest_turns", "course's own"),
    "the last turn of any conversation": (
        edit("FROM messages WHERE conversation_id = :id)", "FROM messages)"),
        "this conversation's own",
    ),
    "the order of insertion": (edit(ORDER, "ORDER BY rowid"), "ordered by their position"),
    "ten rows a turn at most": (
        edit(
            ORDER,
            "ORDER BY turn DESC, position DESC LIMIT 10 * :max_turns",
            "in rows:",
            "in rows.fetchall()[::-1]:",
        ),
        "cuts a turn in half",
    ),
    "a cap of its own": (edit(": max_turns}", ": min(max_turns, 100)}"), "capped"),
    "tidies the id": (
        edit(": conversation_id,", ": conversation_id.strip(),"),
        "conversation's id",
    ),
    "an empty id is no id": (
        edit(": conversation_id,", ": conversation_id or None,"),
        "just as it was given",
    ),
    "merges equal messages": (edit("SELECT turn, body", "SELECT DISTINCT turn, body"), "merged"),
    "a thousand rows at most": (edit(ORDER, f"{ORDER} LIMIT 1000"), "capped"),
    "a cap worked out": (edit(": max_turns}", ": min(max_turns, 2**10)}"), "capped"),
    "ignores capitals": (edit("= :id\n", "= :id COLLATE NOCASE\n"), "capital letter"),
    "the last turn of a similar id": (edit("= :id)", "LIKE :id)"), "just as it was given"),
    "drops empty values": (
        edit("json.loads(body)", "{k: v for k, v in json.loads(body).items() if v != ''}"),
        "keys = ['role']",
    ),
    "a new turn at each question": (
        edit(
            "turns.setdefault(number, [])",
            "turns.setdefault(len(turns) + ('\"user\"' in body or not turns), [])",
        ),
        "cuts a turn in half",
    ),
    "None when there is nothing": (edit("values())", "values()) or None"), "but got `None`"),
    "does not decode": (edit("json.loads(body)", "body"), "decoded from JSON"),
}

CLAUSES = {
    "oldest first": ("newest turns, oldest first", "newest first"),
    "Each is a whole turn": ("whole turns, unchanged", "merges equal messages"),
    "If it has fewer, return them all": ("leaves no turn out", "a thousand rows at most"),
    "`max_turns=0`": ("newest turns, oldest first", "slices from minus zero"),
    "The id can be any text": ("text stays text", "ignores capitals"),
    "The work must not grow": ("loads only what it needs", "reads everything"),
}
