from autograder.known_answers import edit

LOCK = 'self.db.execute("BEGIN IMMEDIATE")'
INSERT = 'self.db.execute("INSERT INTO messages VALUES (?, ?, ?, ?)", row)'
LOAD = "queries.newest_turns(self.db, conversation_id, max_turns)"
CHECK = "self._check_owner(user_id, conversation_id)\n        "
ASK_OWNER = "self.db.execute(query, (conversation_id, user_id)).fetchone()"
NEW_ID = "conversation_id = uuid.uuid4().hex"
CLASS = "class SQLiteHistory:"
INIT = "    def __init__("

ROW_A_TURN = """
from contextlib import closing
from sqlite3 import connect

class SQLiteHistory:
    def __init__(self, path):
        self.path = path
        self.run("CREATE TABLE IF NOT EXISTS chats (id INTEGER PRIMARY KEY, owner TEXT)")
        self.run("CREATE TABLE IF NOT EXISTS turns (id INTEGER PRIMARY KEY, chat INT, body TEXT)")
        self.run("CREATE INDEX IF NOT EXISTS by_chat ON turns (chat)")

    def run(self, sql, *values):
        with closing(connect(self.path)) as db, db:
            return db.execute(sql, values).fetchall()

    def create(self, user_id):
        return str(self.run("INSERT INTO chats (owner) VALUES (?) RETURNING id", user_id)[0][0])

    def own(self, user_id, chat):
        if self.run("SELECT owner FROM chats WHERE id = ?", chat) != [(user_id,)]:
            raise KeyError(chat)

    def append(self, user_id, chat, turn):
        self.own(user_id, chat)
        self.run("INSERT INTO turns (chat, body) VALUES (?, ?)", chat, json.dumps(turn))

    def load(self, user_id, chat, n):
        self.own(user_id, chat)
        rows = self.run("SELECT body FROM turns WHERE chat = ? ORDER BY id DESC LIMIT ?", chat, n)
        return [json.loads(body) for body, in rows[::-1]]

    def close(self):
        pass
"""


def remembering_owners(setup, owners):
    """The turns go in the database, but who owns them does not."""
    return edit(
        CLASS, f"{setup}\n{CLASS}",
        NEW_ID, f"{NEW_ID}; {owners}[conversation_id] = user_id",
        ASK_OWNER, f"{owners}.get(conversation_id) == user_id",
    )  # fmt: skip


def with_ids(setup, new_id):
    return edit(CLASS, f"{setup}\n{CLASS}", "uuid.uuid4().hex", new_id)


RIGHT = {
    "a row a turn, and a connection a call": ROW_A_TURN,
    "write-ahead log, explicit rollback": edit(
        "sqlite3.connect(path)",
        'sqlite3.connect(path, isolation_level=None); self.db.execute("PRAGMA journal_mode = WAL")',
    ),
    "a cache of owners, which never change": edit(
        CLASS,
        f"OWNED = set()\n{CLASS}",
        f"if not {ASK_OWNER}:",
        f"if (user_id, conversation_id) in OWNED or {ASK_OWNER}:\n"
        "            OWNED.add((user_id, conversation_id))\n        else:",
    ),
    "pickles, and so can store anything": ROW_A_TURN.replace("json.", "__import__('pickle')."),
    "one connection for the whole process": edit(
        CLASS,
        f"import functools\nshared = functools.cache(lambda path: sqlite3.connect(path))\n{CLASS}",
        "db = sqlite3.connect(path)",
        "db = shared(path)",
    ),
    "a random prefix and a counter": with_ids(
        "import itertools, random\nPREFIX, IDS = random.random(), itertools.count()",
        "f'{PREFIX}-{next(IDS)}'",
    ),
    "compressed, with a long wait for locks": ROW_A_TURN.replace("self.path))", "self.path, 60))")
    .replace("json.dumps(turn)", "__import__('zlib').compress(json.dumps(turn).encode())")
    .replace("json.loads(body)", "json.loads(__import__('zlib').decompress(body))"),
    "numbers each user's conversations": edit(
        "self.db.executescript(SCHEMA)",
        "self.db.executescript(SCHEMA + 'CREATE INDEX IF NOT EXISTS own ON conversations (user_id)')",
        NEW_ID,
        "query = 'SELECT count(*) FROM conversations WHERE user_id = ?'\n"
        "        number = str(self.db.execute(query, (user_id,)).fetchone()[0])\n"
        "        conversation_id = json.dumps([user_id, number])",
        "return conversation_id",
        "return number",
        f"{CHECK}with",
        f"conversation_id = json.dumps([user_id, conversation_id])\n        {CHECK}with",
        f"{CHECK}return",
        f"conversation_id = json.dumps([user_id, conversation_id])\n        {CHECK}return",
    ),
    "keeps other scripts readable": edit("dumps(message)", "dumps(message, ensure_ascii=False)"),
}

WRONG = {
    "newest first": (edit(LOAD, f"{LOAD}[::-1]"), "newest first"),
    "the oldest turns": (ROW_A_TURN.replace("id DESC", "id").replace("[::-1]", ""), "oldest turns"),
    "role and content only": (
        edit("json.dumps(message)", 'json.dumps({k: message[k] for k in ("role", "content")})'),
        "`tool_calls` and all",
    ),
    "commits each message": (edit(INSERT, f"{INSERT}; self.db.commit()"), "Half a turn"),
    "never rolls back": (
        edit(
            f"with self.db:\n            {LOCK}",
            "if True:\n            pass",
            INSERT,
            f"{INSERT}\n            self.db.commit()",
        ),
        "Half a turn",
    ),
    "anyone may load": (
        edit(f"{CHECK}return", "return"),
        "`load('shop:budi', '<id>', 1000)` raised no",
    ),
    "anyone may append": (edit(f"{CHECK}with", "with"), "turn)` raised no LookupError"),
    "the owner is matched with LIKE": (edit("user_id = ?", "user_id LIKE ?"), "exactly this user"),
    "the wrong error": (
        edit("LookupError", "ValueError"),
        "raised ValueError; expected LookupError",
    ),
    "text is pasted into SQL": (
        edit(INSERT, "self.db.execute(\"INSERT INTO messages VALUES ('%s', %d, %d, '%s')\" % row)"),
        "never pasted into SQL",
    ),
    "no index": (ROW_A_TURN.replace('self.run("CREATE INDEX', '("'), "With no index"),
    "no index on the owners": (edit("WHERE id = ?", "WHERE id || '' = ?"), "With no index"),
    "a query over the whole table": (
        edit(LOAD, f'{LOAD} * bool(self.db.execute("SELECT sum(turn) FROM messages").fetchall())'),
        "far more rows",
    ),
    "numbers a turn with no lock": (edit(LOCK, "pass"), "reading and then writing needs a lock"),
    "never closes": (edit("self.db.close()", "pass"), "still open after `close()`: 1"),
    "takes `with` for closing": (
        ROW_A_TURN.replace("closing(connect(self.path)) as db, db", "connect(self.path) as db"),
        "commits but does not close",
    ),
    "a database in memory": (edit("connect(path)", 'connect(":memory:")'), "only in the process"),
    "commits only on close": (
        edit(f"with self.db:\n            {LOCK}", "if True:\n            pass"),
        "transaction still open",
    ),
    "owners in a global": (remembering_owners("OWNERS = {}", "OWNERS"), "not found"),
    "owners in a class attribute": (
        lambda source: edit(INIT, f"    owners = {{}}\n{INIT}")(
            remembering_owners("", "self.owners")(source)
        ),
        "class attributes",
    ),
    "owners behind a cache": (
        remembering_owners(
            "import functools\n@functools.cache\ndef owners(): return {}", "owners()"
        ),
        "not found",
    ),
    "everything hidden on a module": (
        edit(
            CLASS,
            f"import collections\nuuid.kept = collections.defaultdict(list)\n{CLASS}",
            NEW_ID,
            f"{NEW_ID}; uuid.kept[user_id].append(conversation_id)",
            ASK_OWNER,
            "conversation_id in uuid.kept[user_id]",
            INSERT,
            f"{INSERT}\n            uuid.kept[conversation_id].append(turn)",
            LOAD,
            "uuid.kept[conversation_id][-max_turns:] if max_turns else []",
        ),
        "not found",
    ),
    "ids from a counter in the process": (
        edit(
            CLASS,
            f"import itertools\nIDS = itertools.count()\n{CLASS}",
            "uuid.uuid4().hex",
            "str(next(IDS))",
        ),
        "A new process has no globals",
    ),
    "starts afresh each time": (
        edit("script(SCHEMA)", 'script("DROP TABLE IF EXISTS messages;" + SCHEMA)'),
        "do not clear it",
    ),
    "the course's own": (
        "from memorylab.worked.sqlite_history import SQLiteHistory",
        "course's own",
    ),
    "a plain BEGIN": (edit("BEGIN IMMEDIATE", "BEGIN"), "`BEGIN IMMEDIATE` waits"),
    "will not wait for a lock": (
        edit("connect(path)", "connect(path, timeout=0)"),
        "wait its turn",
    ),
    "`create` never commits": (
        edit(f"{NEW_ID}\n        with self.db:", f"{NEW_ID}\n        if True:"),
        "in `create` too",
    ),
    "stores what JSON refuses as text": (
        edit("dumps(message)", "dumps(message, default=str)"),
        "something else in its place",
    ),
    "one numbering for every conversation": (
        edit("WHERE conversation_id = ?", "WHERE ? NOT NULL"),
        "with no gaps",
    ),
    "an empty user skips the check": (
        edit(f"if not {ASK_OWNER}", f"if user_id and not {ASK_OWNER}"),
        "`load('', '<id>'",
    ),
    "remembers the last conversation it let in": (
        edit(
            f"if not {ASK_OWNER}:",
            f"if vars(self).get('known') == conversation_id or {ASK_OWNER}:\n"
            "            self.known = conversation_id\n        else:",
        ),
        "`load('shop:budi'",
    ),
    "keeps a copy until its own next append": (
        edit(
            LOCK,
            f"{LOCK}; self.copies = {{}}",
            LOAD,
            f"vars(self).setdefault('copies', {{}}).setdefault((conversation_id, max_turns), {LOAD})",
        ),
        "stale copy",
    ),
    "ids from a generator": (
        with_ids("ids = (f'c{n}' for n in range(10**9))", "next(ids)"),
        "start again",
    ),
    "ids from seeded random numbers": (
        with_ids("import random\nlots = random.Random(0)", "str(lots.random())"),
        "start again",
    ),
    "a copy in a file of its own": (
        edit(
            INSERT,
            f"{INSERT}\n            open(f'copy-{{conversation_id}}', 'w').write(json.dumps([turn]))",
            f"{CHECK}return",
            "if not self.db.execute('SELECT 1 FROM conversations').fetchone():\n"
            "            return json.load(open(f'copy-{conversation_id}'))\n"
            f"        {CHECK}return",
        ),
        "emptied database",
    ),
    "an owner column of type STRING": (
        edit("script(SCHEMA)", 'script(SCHEMA.replace("user_id TEXT", "user_id STRING"))'),
        "the same number, but different texts",
    ),
    "ignores capitals": (edit("user_id = ?", "user_id = ? COLLATE NOCASE"), "capital letter"),
    "shortens the owner": (
        edit('?)", (conversation_id, user_id)', '?)", (conversation_id, user_id[:255])'),
        "refused that same user",
    ),
    "the id is matched with GLOB": (
        edit("WHERE id = ? AND", "WHERE id GLOB ? || '*' AND"),
        "exactly this conversation",
    ),
    "a thousand turns at most": (
        edit(LOAD, LOAD.replace("max_turns", "min(max_turns, 1000)")),
        "capped",
    ),
    "deletes old turns": (
        edit(
            "            for position,",
            "            old = 'DELETE FROM messages WHERE conversation_id = ? AND turn <= ? - 200'\n"
            "            self.db.execute(old, (conversation_id, number))\n"
            "            for position,",
        ),
        "trimmed",
    ),
    "cuts a long text": (
        edit(
            "json.dumps(message)",
            "json.dumps({k: v[:65535] if type(v) is str else v for k, v in message.items()})",
        ),
        "text untouched",
    ),
    "takes a repeated turn for a retry": (
        edit(
            f"{CHECK}with",
            f"{CHECK}if self.load(user_id, conversation_id, 1) == [turn]:\n"
            "            return\n        with",
        ),
        "said twice",
    ),
    "twenty messages a turn at most": (edit("enumerate(turn)", "enumerate(turn[:20])"), "a cap on"),
    "leaves out system messages": (
        edit("enumerate(turn)", "enumerate(m for m in turn if m['role'] != 'system')"),
        "only 1 of a turn's 2 messages",
    ),
    "stores a date as text": (
        edit("dumps(message)", "dumps(message, default=lambda day: day.isoformat())"),
        "something else in its place",
    ),
    "hides a failure": (
        edit(
            CLASS,
            f"from contextlib import suppress\n{CLASS}",
            f"with self.db:\n            {LOCK}",
            f"with suppress(TypeError), self.db:\n            {LOCK}",
        ),
        "either save the turn or raise",
    ),
    "a refused append keeps the lock": (
        edit(
            f"{CHECK}with self.db:\n            {LOCK}",
            f"self.db.in_transaction or {LOCK}\n        {CHECK}with self.db:\n            pass",
        ),
        "transaction still open",
    ),
    "hands out its own copy": (
        edit(
            LOAD,
            "vars(self).setdefault('copies', {}).setdefault(\n"
            f"            (conversation_id, repr(turns := {LOAD})), turns)",
        ),
        "changes its own lists",
    ),
}

CLAUSES = {
    "returns its new id": ("survives a restart", "ids from a generator"),
    "oldest first": ("newest turns, oldest first", "newest first"),
    "Closes every connection": ("closes its connections", "never closes"),
    "Every turn is kept": ("leaves no turn out", "deletes old turns"),
    "exactly as they went in": ("whole turns, unchanged", "role and content only"),
    "Owner only": ("for the owner only", "anyone may load"),
    "any printable text": ("for the owner only", "an owner column of type STRING"),
    "All or nothing": ("all or nothing", "commits each message"),
    "Two writers": ("two writers", "numbers a turn with no lock"),
    "A new process finds it": ("survives a restart", "owners in a global"),
    "The work of `load`": ("loads only what it needs", "no index"),
}
