from autograder.known_answers import edit

SAME = "row[0].lower() == fact.value.lower()"
END = "db.execute(end, (day.isoformat(), *slot))"
UPDATE = "SET valid_to = ? WHERE {current}"

RIGHT = {
    "inserts first, and rolls back by hand": """
        def reconcile_facts(db, user_id, facts, day, turn):
            done = []
            db.execute("BEGIN IMMEDIATE")
            try:
                for fact in facts:
                    rows = db.execute(
                        "SELECT rowid, value FROM facts WHERE valid_to IS NULL AND user_id = ? "
                        "AND attribute = ?", (user_id, fact.attribute)).fetchall()
                    same = any(value.casefold() == fact.value.casefold() for _, value in rows)
                    if same == fact.is_true:
                        done.append("nothing")
                        continue
                    if fact.is_true:
                        db.execute("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?)",
                                   (user_id, fact.attribute, fact.value, str(day), None, turn))
                    for rowid, _ in rows:
                        db.execute("UPDATE facts SET valid_to = ? WHERE rowid = ?", (str(day), rowid))
                    done.append("retract" if same else "replace" if rows else "add")
            except Exception:
                db.rollback()
                raise
            db.commit()
            return done
    """,
    "plans, then writes": """
        def reconcile_facts(db, user_id, facts, day, turn):
            db.row_factory = sqlite3.Row
            mine = db.execute("SELECT * FROM facts WHERE user_id = ? AND valid_to IS NULL", [user_id])
            now, plan, actions = {row["attribute"]: row["value"].upper() for row in mine}, [], []
            for fact in facts:
                old, slot = now.get(fact.attribute), [str(day), user_id, fact.attribute]
                if (old == fact.value.upper()) == fact.is_true:
                    actions.append("nothing")
                    continue
                actions.append("retract" if not fact.is_true else "add" if old is None else "replace")
                plan.append(("UPDATE facts SET valid_to = ? WHERE user_id = ? AND attribute = ? "
                             "AND valid_to IS NULL", slot))
                now[fact.attribute] = fact.value.upper() if fact.is_true else None
                if fact.is_true:
                    plan.append(("INSERT INTO facts (valid_from, user_id, attribute, value, turn) "
                                 "VALUES (?, ?, ?, ?, ?)", [*slot, fact.value, turn]))
            with db:
                for sql, values in plan:
                    db.execute(sql, values)
            return actions
    """,
}

WRONG = {
    "retracts any value": (
        edit("not fact.is_true and same", "not fact.is_true and row"),
        "with the same value",
    ),
    "replaces a repeat": (
        edit("fact.is_true and not same", "fact.is_true"),
        "already has that value",
    ),
    "ends the old and adds nothing": (edit('("replace", "add")', '("add",)'), "lacks the new row"),
    "leaves the old row current": (
        edit('("replace", "retract")', '("retract",)'),
        "`valid_to` None",
    ),
    "denials first": (
        edit("in facts:", "in sorted(facts, key=lambda fact: fact.is_true):"),
        "the action is",
    ),
    "stores small letters": (edit("*slot, fact.value,", "*slot, fact.value.lower(),"), "`value`"),
    "strips the value": (edit("*slot, fact.value,", "*slot, fact.value.strip(),"), "two  spaces"),
    "no source turn": (edit("isoformat(), turn)", "isoformat(), 0)"), "`turn` 0"),
    "deletes the old row": (
        edit(END, 'db.execute(f"DELETE FROM facts WHERE {current}", slot)'),
        "never delete",
    ),
    "ends it a day early": (
        edit(END, "db.execute(end, (str(day - timedelta(1)), *slot))"),
        "has `valid_to`",
    ),
    "ends old rows again": (
        edit(UPDATE, "SET valid_to = ? WHERE user_id = ? AND attribute = ?"),
        "only in this user's current row",
    ),
    "ends everyone's row": (
        edit(UPDATE, "SET valid_to = ? WHERE ? NOTNULL AND attribute = ? AND valid_to IS NULL"),
        "only in this user's current row",
    ),
    "capitals matter": (edit(SAME, "row[0] == fact.value"), "ignore capital letters"),
    "only ASCII capitals": (
        edit(SAME, "row[0].encode().lower() == fact.value.encode().lower()"),
        "ignore capital letters",
    ),
    "part of a value": (edit(SAME, "fact.value.lower() in row[0].lower()"), "another value"),
    "ids as patterns": (edit("user_id = ?", "user_id LIKE ?"), "Other rows do not count"),
    "commits each fact": (
        edit("actions.append(action)", "actions.append(action); db.commit()"),
        "lose both",
    ),
    "commits between the writes": (edit(END, f"{END}; db.commit()"), "lose both"),
    "never commits": (edit("with db:", "if True:"), "not committed"),
    "never rolls back": (
        edit("with db:", "if True:", "return actions", "db.commit(); return actions"),
        "still open",
    ),
    "hides the error": (
        edit("with db:", 'with __import__("contextlib").suppress(sqlite3.Error), db:'),
        "no error came out",
    ),
    "the first hundred facts": (edit("in facts:", "in facts[:100]:"), "one for each fact"),
    "returns one action": (edit("return actions", "return actions[0]"), "Return a list"),
}

CLAUSES = {
    "End that row, and add a new row": ("add and replace", "ends the old and adds nothing"),
    "Has another value, or there is none": ("retract", "retracts any value"),
    "Take the facts in order": ("retract", "denials first"),
    "exactly as given": ("add and replace", "stores small letters"),
    "Change nothing else": ("add and replace", "ends old rows again"),
    "never delete a row": ("add and replace", "deletes the old row"),
    "ignore capital letters": ("the same value again", "capitals matter"),
    "Ids must match exactly": ("many users and messages", "ids as patterns"),
    "Commit all the writes together": ("all writes or none", "commits each fact"),
    "let the error through": ("all writes or none", "hides the error"),
    "no transaction open": ("all writes or none", "never rolls back"),
}
