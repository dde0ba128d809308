from autograder.known_answers import edit

INSERT = 'self.db.executemany("INSERT INTO items (session_id, item) VALUES (?, ?)", rows)'
ONE = 'self.db.execute("INSERT INTO items (session_id, item) VALUES (?, ?)", row)'
ADD = f"with self.db:\n            {INSERT}"
CLEAR = '"DELETE FROM items WHERE session_id = ?", (self.session_id,)'
RIGHT = {
    "slices in Python, and reads in a thread": """
        import asyncio

        class AgentSession:
            def __init__(self, db, session_id):
                self.db, self.session_id = db, session_id

            def rows(self):
                query = "SELECT id, item FROM items WHERE session_id = ? ORDER BY id"
                return self.db.execute(query, [self.session_id]).fetchall()

            async def add_items(self, items):
                try:
                    for item in items:
                        row = [self.session_id, json.dumps(item, ensure_ascii=False, sort_keys=True)]
                        self.db.execute("INSERT INTO items VALUES (NULL, ?, ?)", row)
                except Exception:
                    self.db.rollback()
                    raise
                self.db.commit()

            async def get_items(self, limit=None):
                items = [json.loads(text) for _, text in await asyncio.to_thread(self.rows)]
                return items[::-1][:limit][::-1]

            async def pop_item(self):
                for number, text in self.rows()[-1:]:
                    self.db.execute("DELETE FROM items WHERE id = ?", [number])
                    self.db.commit()
                    return json.loads(text)

            async def clear_session(self):
                while await self.pop_item() is not None:
                    pass
    """,
    "inserts one at a time": edit(INSERT, f"for row in rows:\n                {ONE}"),
}
WRONG = {
    "drops repeats": (edit(", rows)", ", dict.fromkeys(rows))"), "each item that this session has"),
    "only messages": (edit("in items]", 'in items if "role" in item]'), "each item"),
    "newest first": (edit("reversed(rows)", "rows"), "oldest first"),
    "zero means all": (edit("-1 if limit is None else limit", "limit or -1"), "limit of 0"),
    "a default limit": (edit("-1 if limit", "1000 if limit"), "expected 1100"),
    "pops the oldest": (edit("max(id)", "min(id)"), "the newest item of this session"),
    "pops from nothing": (edit(" if row else None", ""), "may be empty"),
    "clears everyone": (edit(CLEAR, '"DELETE FROM items"'), "only the right rows"),
    "clears by pattern": (edit(CLEAR, CLEAR.replace("= ?", "LIKE ?")), "only the right rows"),
    "lowers the id": (edit("= session_id", "= session_id.lower()"), "wrong result"),
    "never commits a clear": (
        edit(f"with self.db:\n            self.db.execute({CLEAR})", f"self.db.execute({CLEAR})"),
        "still open",
    ),
    "commits each row": (
        edit(ADD, f"for row in rows:\n            with self.db:\n                {ONE}"),
        "none of them may stay",
    ),
    "saves anything": (edit("dumps(item)", "dumps(item, default=str)"), "Let that error through"),
    "its own table": (
        edit(
            "self.db = db",
            "self.db = sqlite3.connect(':memory:')\n        self.db.execute(ITEMS_TABLE)",
        ),
        "wrong result",
    ),
    "not async": (edit("async def get_items", "def get_items"), "`async def`"),
}
CLAUSES = {
    "adds the items at the end": ("items come back as they were", "drops repeats"),
    "With a `limit`": ("the newest up to a limit", "zero means all"),
    "removes the newest item": ("pop and clear", "pops the oldest"),
    "Many sessions share": ("sessions stay apart", "clears everyone"),
    "one row for each item": ("the items are in the table", "its own table"),
    "Commit each change": ("each change is committed", "never commits a clear"),
    "all of its items or none": ("all or none", "commits each row"),
}
