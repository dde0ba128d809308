from autograder.known_answers import edit

KEY = "PRIMARY KEY (conversation_id, id)"
CHECK = "self._check_owner(user_id, conversation_id)\n        "

ROW_A_MESSAGE = """
class PostgresHistory:
    def __init__(self, url):
        self.db = psycopg.connect(url)
        self.db.execute('''
            CREATE TABLE IF NOT EXISTS chats (id text PRIMARY KEY, owner text);
            CREATE TABLE IF NOT EXISTS messages (
                id serial PRIMARY KEY, chat text, turn int, body json);
            CREATE INDEX IF NOT EXISTS by_turn ON messages (chat, turn)''')
        self.db.commit()

    def create(self, user_id):
        chat = str(uuid.uuid4())
        with self.db.transaction():
            self.db.execute("INSERT INTO chats VALUES (%s, %s)", [chat, user_id])
        return chat

    def last_turn(self, user_id, chat, lock=""):
        query = "SELECT FROM chats WHERE id = %s AND owner = %s" + lock
        if not self.db.execute(query, [chat, user_id]).rowcount:
            raise LookupError(chat)
        query = "SELECT max(turn) FROM messages WHERE chat = %s"
        return self.db.execute(query, [chat]).fetchone()[0] or 0

    def append(self, user_id, chat, turn):
        with self.db.transaction():
            number = self.last_turn(user_id, chat, " FOR UPDATE") + 1
            rows = [(chat, number, json.dumps(message)) for message in turn]
            self.db.cursor().executemany(
                "INSERT INTO messages (chat, turn, body) VALUES (%s, %s, %s)", rows)

    def load(self, user_id, chat, max_turns):
        with self.db.transaction():  # load
            first = self.last_turn(user_id, chat) - max_turns
            query = "SELECT json_agg(body ORDER BY id) FROM messages"
            query += " WHERE chat = %s AND turn > %s GROUP BY turn ORDER BY turn"
            return [turn for turn, in self.db.execute(query, [chat, first])]

    def close(self):
        self.db.close()
"""

RIGHT = {
    "a row a message, under a row lock": ROW_A_MESSAGE,
    "a subquery of distinct turns": ROW_A_MESSAGE.replace(
        "turn > %s",
        "turn IN (SELECT DISTINCT turn FROM messages WHERE chat = %s ORDER BY turn DESC LIMIT %s)",
    ).replace("[chat, first]", "[chat, chat, max_turns]"),
    "a join, with a separate index": edit(
        f"{KEY}\n                )",
        "PRIMARY KEY (id)); CREATE INDEX IF NOT EXISTS newest ON turns (conversation_id, id DESC)",
        "FROM turns WHERE conversation_id = %s ORDER BY id",
        "FROM turns t JOIN conversations c ON c.id = conversation_id WHERE c.id = %s ORDER BY t.id",
    ),
    "a counter in the conversation's row": edit(
        "user_id text NOT NULL",
        "user_id text NOT NULL, turns int DEFAULT 0",
        "id bigint GENERATED ALWAYS AS IDENTITY",
        "id int",
        '"INSERT INTO turns (conversation_id, body) VALUES (%s, %s)"',
        '"WITH c AS (UPDATE conversations SET turns = turns + 1 WHERE id = %s RETURNING *) '
        'INSERT INTO turns SELECT id, turns, %s FROM c"',
    ),
}

WRONG = {
    "newest first": (edit("reversed(rows)", "rows"), "newest first"),
    "jsonb": (
        edit("body text", "body jsonb", "SELECT body", "SELECT body::text"),
        "refuses U+0000",
    ),
    "drops U+0000": (
        edit("json.dumps(turn)", r'json.dumps(turn).replace("\\u0000", "")'),
        "text untouched",
    ),
    "anyone may append": (edit(f"{CHECK}statement", "statement"), "`append('shop:budi'"),
    "ids of type uuid": (
        edit("id text PRIMARY", "id uuid PRIMARY", "conversation_id text", "conversation_id uuid"),
        "compare it as text",
    ),
    "no index on the conversation": (edit(KEY, "PRIMARY KEY (id)"), "With no index"),
    "an index that cannot sort": (
        edit(
            f",\n                    {KEY}\n                )",
            "); CREATE INDEX IF NOT EXISTS c ON turns (conversation_id)",
        ),
        "the conversation and then the turn",
    ),
    "numbers a turn with no lock": (ROW_A_MESSAGE.replace(" FOR UPDATE", ""), "mixed together"),
    "a read opens a transaction that swallows the next write": (
        ROW_A_MESSAGE.replace("with self.db.transaction():  # load", "if True:"),
        "transaction still open",
    ),
    "never closes": (edit("self.db.close()", "pass"), "still open after"),
    "an index in the wrong order": (
        edit(KEY, "PRIMARY KEY (id, conversation_id)"),
        "the conversation and then the turn",
    ),
    "counts back through identity numbers": (
        edit(
            "ORDER BY id DESC LIMIT %s",
            "AND id > (SELECT max(id) FROM turns) - %s ORDER BY id DESC",
        ),
        "with no gaps",
    ),
    "the body is in the index": (edit(KEY, f"{KEY} INCLUDE (body)"), "outside any index"),
    "cannot be opened twice": (edit("IF NOT EXISTS turns", "turns"), "IF NOT EXISTS?"),
    "each connection takes a block of numbers": (
        edit("AS IDENTITY", "AS IDENTITY (CACHE 20)"),
        "take numbers in blocks",
    ),
    "a column of limited length": (edit("body text", "body varchar(65535)"), "no limit on its"),
    "five hundred turns at most": (edit("LIMIT %s", "LIMIT least(%s, 500)"), "capped"),
    "ignores capitals": (edit("AND user_id = %s", "AND lower(user_id) = lower(%s)"), "capital"),
    "a temporary table": (
        edit(
            "TABLE IF NOT EXISTS turns",
            "TEMP TABLE IF NOT EXISTS turns",
            " REFERENCES conversations ON DELETE CASCADE",
            "",
        ),
        "Of 3 turns, 0 came back",
    ),
    "removes the escape of U+0000": (
        edit("json.loads(body)", r'json.loads(body.replace("\\\\u0000", "\\u0000"))'),
        "text untouched",
    ),
    "a counter that runs out": (edit("id bigint", "id smallint"), "32,767"),
}

CLAUSES = {
    "Keep the same history contract": ("two writers", "each connection takes a block of numbers"),
    "may hold your tables already": ("survives a restart", "cannot be opened twice"),
    "Messages can be long": ("whole turns, unchanged", "a column of limited length"),
    "can contain U+0000": ("text stays text", "jsonb"),
    "Without an index": ("loads only what it needs", "no index on the conversation"),
}
