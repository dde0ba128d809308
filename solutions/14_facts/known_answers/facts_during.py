from autograder.known_answers import edit

RIGHT = {
    "filters in Python": """
        def facts_during(db, user_id, attribute, first, last):
            db.row_factory = sqlite3.Row
            found = []
            for row in sorted(db.execute("SELECT * FROM facts"), key=lambda row: row["valid_from"]):
                start = date.fromisoformat(row["valid_from"])
                final = date.fromisoformat(row["valid_to"] or "9999-01-01") - timedelta(1)
                is_asked = (row["user_id"], row["attribute"]) == (user_id, attribute)
                if is_asked and max(start, first) <= min(final, last):
                    found.append((row["value"], row["turn"]))
            return found
    """,
    "a far end for current rows": """
        def facts_during(db, user_id, attribute, first, last):
            return list(db.execute(
                "SELECT value, turn FROM facts WHERE user_id = ? AND attribute = ? AND "
                "max(valid_from, ?) < min(coalesce(valid_to, '9999'), ?) ORDER BY valid_from",
                (user_id, attribute, str(first), str(last + timedelta(1))),
            ))
    """,
}

WRONG = {
    "leaves out the last day": (edit("valid_from <= ?", "valid_from < ?"), "starts on `last`"),
    "true on valid_to": (edit("valid_to > ?", "valid_to >= ?"), "not true on that day"),
    "keeps an empty period": (edit(" AND valid_to > valid_from", ""), "never true"),
    "forgets NULL": (edit("valid_to IS NULL OR ", ""), "has no end"),
    "current rows end soon": (
        edit("valid_to IS NULL OR", "valid_to IS NULL AND ?4 < '2040' OR", "> ? AND", "> ?4 AND"),
        "has no end",
    ),
    "only the first day": (edit("last.isoformat()", "first.isoformat()"), "One day in common"),
    "no brackets": (
        edit("AND (valid_to IS", "AND valid_to IS", "valid_from))", "valid_from)"),
        "does not belong",
    ),
    "any user": (edit("user_id = ?", "? IS NOT NULL"), "another user's"),
    "any attribute": (edit("attribute = ?", "? IS NOT NULL"), "another attribute"),
    "ids as patterns": (edit("user_id = ?", "user_id LIKE ?"), "another user's"),
    "the table's order": (edit("ORDER BY valid_from", ""), "Sort by `valid_from`"),
    "by turn": (edit("BY valid_from", "BY turn"), "Sort by `valid_from`"),
    "drops repeats": (edit("SELECT", "SELECT DISTINCT"), "even if two pairs are equal"),
    "a limit": (edit("BY valid_from", "BY valid_from LIMIT 1000"), "Return every row"),
    "values alone": (edit("value, turn FROM", "value FROM"), "`(value, turn)` pairs"),
    "the turn first": (edit("value, turn FROM", "turn, value FROM"), "then its `turn`"),
}

CLAUSES = {
    "at least one day": ("rows in the period", "only the first day"),
    "Both `first` and `last` are included": ("first and last days", "leaves out the last day"),
    "may be in the future": ("current rows", "current rows end soon"),
    "but not on `valid_to`": ("first and last days", "true on valid_to"),
    "was never true": ("first and last days", "keeps an empty period"),
    "A current row is true": ("current rows", "forgets NULL"),
    "exactly this `user_id`": ("one user and attribute", "ids as patterns"),
    "earliest `valid_from` first": ("every row in order", "by turn"),
}
