from autograder.known_answers import edit

LOCKING = """
def update_state(db, user_id, change):
    with db:
        db.execute("BEGIN IMMEDIATE")
        row = db.execute("SELECT version, body FROM states WHERE user_id = ?", [user_id]).fetchone()
        state = change(json.loads(row[1]) if row else {})
        values = [user_id, row[0] + 1 if row else 1, json.dumps(state)]
        db.execute("REPLACE INTO states VALUES (?, ?, ?)", values)
    return state
"""
CHANGE = "state = change(json.loads(body))"

RIGHT = {
    "holds the write lock throughout": LOCKING,
    "one upsert, and recursion": """
        def update_state(db, user_id, change):
            query = "SELECT version, body FROM states WHERE user_id = ?"
            rows = db.execute(query, [user_id]).fetchall()
            version, state = (rows[0][0], json.loads(rows[0][1])) if rows else (0, {})
            state = change(state)
            saved = db.execute(
                "INSERT INTO states VALUES (?, ?, ?) ON CONFLICT (user_id) DO UPDATE "
                "SET version = excluded.version, body = excluded.body "
                "WHERE version = excluded.version - 1",
                [user_id, version + 1, json.dumps(state)]).rowcount
            db.commit()
            return state if saved else update_state(db, user_id, change)
    """,
    "waits longer after each conflict": edit(
        "    while True:",
        "    import itertools, time\n    for tries in itertools.count():\n"
        "        if tries: time.sleep(min(0.5, 0.01 * 2**tries))",
    ),
    "reads again under the lock": """
        def update_state(db, user_id, change):
            def read():
                return db.execute("SELECT * FROM states WHERE user_id = ?", [user_id]).fetchone()

            while True:
                row = read()
                state = change(json.loads(row[2]) if row else {})
                db.execute("BEGIN IMMEDIATE")
                if read() == row:
                    values = [user_id, row[1] + 1 if row else 1, json.dumps(state)]
                    db.execute("REPLACE INTO states VALUES (?, ?, ?)", values)
                    db.commit()
                    return state
                db.rollback()
    """,
}

WRONG = {
    "the last writer wins": (edit(" AND version = :version", ""), "An update was lost"),
    "`with db` taken for a lock": (
        LOCKING.replace('db.execute("BEGIN IMMEDIATE")', ""),
        "was lost",
    ),
    "ignores a refusal": (edit(".rowcount == 1", ""), "read again"),
    "the first save replaces": (edit("OR IGNORE", "OR REPLACE"), "no row yet. One worker"),
    "the first save may clash": (edit(" OR IGNORE", ""), "A first INSERT can conflict"),
    "tries twice": (edit("while True:", "for _ in range(2):"), "Go round again"),
    "retries with the old state": (
        edit(
            "while True:",
            "state = None\n    while True:",
            CHANGE,
            "state = state or change(json.loads(body))",
        ),
        "apply `change` to the new state",
    ),
    "the version stands still": (edit("version + 1", "version"), "Each save adds 1"),
    "updates everyone": (edit("user_id = :user_id AND ", "", "== 1", ">= 1"), "the row of 'budi'"),
    "never commits": (edit("with db:", "if True:"), "transaction still open"),
    "swallows the error": (
        edit(CHANGE, f"try: {CHANGE}\n        except ValueError: return json.loads(body)"),
        "never reached the caller",
    ),
    "keeps the lock after an error": (
        LOCKING.replace("with db:", "if True:").replace("return", "db.commit(); return"),
        "rolled back on an error",
    ),
    "the id is pasted in": (
        edit("db.execute(query, (user_id,))", "db.execute(query.replace('?', f\"'{user_id}'\"))"),
        "`?` parameters",
    ),
    "gives up after ten tries": (edit("while True:", "for _ in range(10):"), "12 times running"),
    "a plain BEGIN": (LOCKING.replace(" IMMEDIATE", ""), "`BEGIN IMMEDIATE` waits"),
    "skips a save that changes nothing": (
        edit(CHANGE, f"{CHANGE}\n        if version and state == json.loads(body): return state"),
        "changes nothing",
    ),
    "an empty state is no state": (
        edit(CHANGE, f"{CHANGE} or json.loads(body)"),
        "even if that is `{}`",
    ),
    "one empty state for everyone": (
        edit("change(json.loads(body))", "change(json.loads(body) or vars(update_state))"),
        "a new `{}`",
    ),
    "strips the id": (
        edit("    while True:", "    user_id = user_id.strip()\n    while True:"),
        "exact id",
    ),
    "reads with LIKE": (
        edit("user_id = ?", "user_id LIKE ?", "while True:", "for _ in range(2000):"),
        "only in a capital letter",
    ),
    "gives up after a thousand tries": (
        edit("while True:", "for _ in range(1000):"),
        "1,010 times running",
    ),
    "compares the body": (
        edit(
            "version = version + 1",
            "version = :version + 1",
            "AND version = :version",
            "AND body = :old",
            '"version": version,',
            '"version": version, "old": body,',
        ),
        "whoever saved it",
    ),
    "merges the result in": (
        edit("json.dumps(state)", "json.dumps(json.loads(body) | state)"),
        "Store exactly what `change` returns",
    ),
    "drops what is None": (
        edit("json.dumps(state)", "json.dumps({k: v for k, v in state.items() if v is not None})"),
        "`body['address']` is missing",
    ),
    "cuts a long body": (edit("json.dumps(state)", "json.dumps(state)[:10_000]"), "not JSON"),
    "tries again after a KeyError": (
        edit(CHANGE, f"try: {CHANGE}\n        except KeyError: continue"),
        "never reached the caller",
    ),
    "reads its result back": (
        edit(
            "return state",
            "break\n    return json.loads(db.execute(query, [user_id]).fetchone()[1])",
        ),
        "another worker's save",
    ),
    "returns nothing": (edit("return state", "return None"), "Return the state that was saved"),
}

CLAUSES = {
    "or with `{}` if they have no row": ("saves and returns", "one empty state for everyone"),
    "Save what it returns": ("saves and returns", "merges the result in"),
    "commit, and": ("saves and returns", "never commits"),
    "and return that": ("saves and returns", "returns nothing"),
    "each later one adds 1": ("saves and returns", "the version stands still"),
    "even if nothing changed": ("saves and returns", "skips a save that changes nothing"),
    "can hold any text": ("saves and returns", "strips the id"),
    "Lose no update": ("no lost update", "the last writer wins"),
    "never give up": ("keeps trying", "gives up after a thousand tries"),
    "let the error through": ("a refused change saves nothing", "swallows the error"),
    "no transaction open": ("a refused change saves nothing", "keeps the lock after an error"),
}
