# %% [markdown] id="1638bd1014"
# # 08. Redis and PostgreSQL
#
# Senja Coffee now runs its bot on several machines, and they cannot share a SQLite file. In this lesson you put the same history on two real servers: Redis, which is quick and forgets on schedule, and PostgreSQL, which keeps things for good. Allow 55 minutes.

# %% id="15eec50c58"
import json
import uuid

import psycopg
import redis

from autograder import check, finish, hint, solution
from memorylab import Turn, servers

# %% [markdown] id="7dc7b590f2"
# ## Two writers
#
# Maya sends a question and then a photo, and each reaches a different worker. Both read her history, add a turn and write it back. Move the slider through every position, then try the other design.

# %% tags=["skip-execution"] still="08_two_writers" id="54b80c993d"
from memorylab.widgets.writers import two_writers

two_writers()

# %% [markdown] id="76b8f8f4c9"
# This is a **lost update**. Each worker is right by itself, and your tests, which run one at a time, all pass. The fault lies in the gap between reading and writing. When the store does the appending, there is no gap.
#
# ## Real servers
#
# The course starts its own private, throwaway servers, and never touches one of yours. They need the Redis and PostgreSQL programs on this machine. If one is missing, the next cell says how to get it. You can still read on: its exercise is then left out of your score.

# %% tags=["skip-execution"] id="105cd68d27"
if servers.ready("redis", "postgres"):
    print("Both are installed.")

# %% [markdown] id="c603a88497"
# Here is that race on a real Redis. Four workers add 400 turns to one conversation, kept first as a single JSON string and then as a Redis **list**. `RPUSH` adds to the end of a list in one step.

# %% tags=["skip-execution"] id="0704a14d9f"
from concurrent.futures import ThreadPoolExecutor

from memorylab import assistant, user

turns = [[user(f"Question {n}"), assistant(f"Answer {n}")] for n in range(400)]


def write_back(turn: Turn) -> None:
    so_far = json.loads(client.get("as one string") or "[]")
    client.set("as one string", json.dumps([*so_far, turn]))


def push(turn: Turn) -> None:
    client.rpush("as a list", json.dumps(turn))


# %% tags=["skip-execution"] id="3bc7efb634"
if servers.ready("redis"):
    with servers.workspace("redis") as url, redis.Redis.from_url(url) as client:
        with ThreadPoolExecutor(4) as workers:
            list(workers.map(write_back, turns))
            list(workers.map(push, turns))
        print("As one string:", len(json.loads(client.get("as one string"))), "of 400 turns kept")
        print("As a list:    ", client.llen("as a list"), "of 400 turns kept")

# %% [markdown] id="f9ab0aeddf"
# Run it again. The first number changes, and the second never does. Make each element of the list a **whole turn**, and one command also gives you "all or nothing", while a limit on elements is a limit on turns.
#
# ## Forgetting on schedule
#
# Redis keeps its data in memory, and most chats are never reopened. So each key gets a **time to live** (TTL), after which Redis deletes it. Maya writes six times in two hours. Find the shortest TTL that never forgets her, for each of the lower two rows.

# %% tags=["skip-execution"] still="08_expiry" id="cb8e80a191"
from memorylab.widgets.expiry import expiry_timeline

expiry_timeline()

# %% [markdown] id="50ae74d9e9"
# A TTL that is set once must outlast the whole conversation, and you cannot know how long that will be. A **sliding** TTL, renewed at each turn, need only outlast the longest pause.
#
# These are all the commands you need. A `pipeline` sends several as one transaction, so no crash can come between a write and its TTL.

# %% tags=["skip-execution"] id="8a7751c74f"
if servers.ready("redis"):
    with (
        servers.workspace("redis") as url,
        redis.Redis.from_url(url, decode_responses=True) as client,
    ):
        client.set("special", "Gayo", ex=60)  # a string, with its TTL
        print(client.get("special"), client.ttl("special"), client.get("no such key"))

        with client.pipeline() as together:
            together.rpush("beans", "Gayo", "Toraja", "Kintamani")
            together.expire("beans", 60)
            together.execute()
        print(client.lrange("beans", -2, -1), client.lrange("beans", 0, -1))

        client.expire("later", 60)  # too soon: there is no such key yet
        client.rpush("later", "Bajawa")
        print(client.ttl("later"))

# %% [markdown] id="483014e22c"
# `lrange` includes both ends, and counts negative positions from the end. A TTL of -1 means "never expires": `expire` does nothing to a key that does not exist, and a list exists only once it has an element.
#
# ### Exercise: a history in Redis
#
# *About 18 lines, 15 minutes.* Keep lesson 07's history contract:
#
# - `create` returns a new id, as a string. Every turn is kept until its conversation expires. `load` returns the newest `max_turns` whole turns (0 or more), unchanged and oldest first.
# - `append` and `load` raise `LookupError` unless this user has a conversation with this id. Either id can be any printable text.
# - A turn is saved completely or not at all, two writers lose nothing, and a new process finds it all.
# - The work of `load` does not grow with what is stored, and `close` closes every connection.
#
# Then add expiry:
#
# - **Every** key that you write expires, `ttl_seconds` after the `create` or the latest `append` of its conversation. A `load` or a refused call renews nothing, nor does an `append` that fails.
# - No key is ever without a TTL, even if the process dies between two commands.
# - An expired conversation is one that does not exist.
#
# An empty list cannot exist, so a new conversation needs a key of another kind, which can also name its owner. Give each kind its own prefix, such as `owner:`, so that no id can spell a key of the other kind. The course's server does not run Lua scripts, and you will not need one.


# %% answer="redis_history" export="redis_history"
class RedisHistory:
    """Conversations that expire `ttl_seconds` after their last turn."""

    def __init__(self, url: str, ttl_seconds: int) -> None:
        self.client = redis.Redis.from_url(url, decode_responses=True)
        self.ttl_seconds = ttl_seconds

    def close(self) -> None:
        self.client.close()

    def create(self, user_id: str) -> str:
        ### BEGIN SOLUTION
        conversation_id = uuid.uuid4().hex
        self.client.set(f"chat:v1:owner:{conversation_id}", user_id, ex=self.ttl_seconds)
        return conversation_id
        ### END SOLUTION

    def append(self, user_id: str, conversation_id: str, turn: Turn) -> None:
        ### BEGIN SOLUTION
        owner_key, turns_key = self._keys(user_id, conversation_id)
        with self.client.pipeline() as together:
            together.expire(owner_key, self.ttl_seconds)
            together.rpush(turns_key, json.dumps(turn))
            together.expire(turns_key, self.ttl_seconds)
            owner_renewed, _, _ = together.execute()
        if not owner_renewed:
            raise LookupError("The conversation has just expired.")
        ### END SOLUTION

    def load(self, user_id: str, conversation_id: str, max_turns: int) -> list[Turn]:
        ### BEGIN SOLUTION
        _, turns_key = self._keys(user_id, conversation_id)
        if max_turns <= 0:  # to LRANGE, -0 is the start of the list
            return []
        return [json.loads(turn) for turn in self.client.lrange(turns_key, -max_turns, -1)]

    def _keys(self, user_id: str, conversation_id: str) -> tuple[str, str]:
        """A conversation's two keys, for its owner only."""
        owner_key = f"chat:v1:owner:{conversation_id}"
        if self.client.get(owner_key) != user_id:
            raise LookupError("No such conversation for this user.")
        return owner_key, f"chat:v1:turns:{conversation_id}"
        ### END SOLUTION


# %%
check("redis_history")

# %% [markdown] id="6eb5e5c99f"
# ## PostgreSQL
#
# A complaint may be reopened months later, so the shop also wants a lasting record. `psycopg` is much like `sqlite3`, with three differences that matter here.
#
# - A parameter is written `%s`. It is still a parameter, and not Python's `%` operator.
# - With `autocommit=True`, each statement is a transaction of its own. `with db.transaction():` groups several.
# - Writers do not queue for one lock, so two can both read the same `max(turn)`. Let the server do the numbering, with an **identity** column.

# %% tags=["skip-execution"] id="6f6a0780e9"
if servers.ready("postgres"):
    with servers.workspace("postgres") as url, psycopg.connect(url, autocommit=True) as db:
        db.execute("CREATE TABLE orders (id bigint GENERATED ALWAYS AS IDENTITY, beans text)")
        for beans in ("Gayo", "Toraja", "Kintamani"):
            db.execute("INSERT INTO orders (beans) VALUES (%s)", (beans,))
        print(db.execute("SELECT * FROM orders ORDER BY id DESC LIMIT %s", (2,)).fetchall())

# %% [markdown] id="40879c34e7"
# Identity numbers rise, but they have gaps, and every conversation draws on the same ones. So lesson 07's `max(turn) - 3` will not work. With one row a turn, though, `LIMIT` is safe again.
#
# Which type should hold the JSON? `jsonb` looks made for it. But one day a customer pastes from a PDF, and the text carries the invisible character U+0000.

# %% tags=["skip-execution"] id="6123c55ab8"
if servers.ready("postgres"):
    with servers.workspace("postgres") as url, psycopg.connect(url, autocommit=True) as db:
        pasted = json.dumps({"role": "user", "content": "Total\0Rp 95,000"})
        for column_type in ("jsonb", "text"):
            try:
                print(column_type, db.execute(f"SELECT %s::{column_type}", (pasted,)).fetchone()[0])
            except psycopg.DataError as error:
                print(column_type, "refused it:", error.diag.message_detail)

# %% [markdown] id="6ef57ce4f6"
# PostgreSQL cannot hold that character. `json.dumps` writes it as six harmless ones, `\u0000`, which a `text` column keeps as they are. `jsonb` decodes them, and fails.
#
# Lastly, the index. Its columns must follow the query: first what you filter by, then what you sort by. Watch the plan for "Maya's newest three" change among 20,000 orders.

# %% tags=["skip-execution"] id="6b3305e43b"
if servers.ready("postgres"):
    with servers.workspace("postgres") as url, psycopg.connect(url, autocommit=True) as db:
        db.execute("CREATE TABLE orders (id int, customer text)")
        db.execute("INSERT INTO orders SELECT generate_series(1, 100), 'maya'")
        db.execute("INSERT INTO orders SELECT generate_series(101, 20000), 'budi'")
        newest = "EXPLAIN (COSTS OFF) SELECT * FROM orders WHERE customer = 'maya' ORDER BY id DESC LIMIT 3"
        print(*(line for (line,) in db.execute(newest)), "", sep="\n")
        db.execute("CREATE INDEX IF NOT EXISTS by_customer ON orders (customer, id)")
        print(*(line for (line,) in db.execute(newest)), sep="\n")

# %% [markdown] id="cab95344a0"
# The first plan reads every row, and sorts Maya's. The second jumps to her newest, walks backwards and stops after three. An index on `(id, customer)` would have to pass all of Budi's first.
#
# ### Exercise: a history in PostgreSQL
#
# *About 18 lines, 15 minutes.* Keep the same history contract, with no expiry. The `conversations` table and `create` are written for you. Design the table that holds the turns, then write `append` and `load`.
#
# - The database may be empty, or may hold your tables already.
# - Messages can be long, and can contain U+0000.
# - Without an index, `load` gets slower as the table grows. It must not.


# %% answer="postgres_history" export="postgres_history"
class PostgresHistory:
    """Every customer's conversations, on a server that many workers share."""

    def __init__(self, url: str) -> None:
        self.db = psycopg.connect(url, autocommit=True)
        with self.db.transaction():
            self.db.execute("SELECT pg_advisory_xact_lock(1)")  # workers take turns to set up
            self.db.execute("""
                CREATE TABLE IF NOT EXISTS conversations (
                    id text PRIMARY KEY,
                    user_id text NOT NULL
                )
            """)
            ### BEGIN SOLUTION
            self.db.execute("""
                CREATE TABLE IF NOT EXISTS turns (
                    conversation_id text NOT NULL REFERENCES conversations ON DELETE CASCADE,
                    id bigint GENERATED ALWAYS AS IDENTITY,
                    body text NOT NULL,
                    PRIMARY KEY (conversation_id, id)
                )
            """)
            ### END SOLUTION

    def close(self) -> None:
        self.db.close()

    def create(self, user_id: str) -> str:
        conversation_id = uuid.uuid4().hex
        self.db.execute("INSERT INTO conversations VALUES (%s, %s)", (conversation_id, user_id))
        return conversation_id

    def append(self, user_id: str, conversation_id: str, turn: Turn) -> None:
        ### BEGIN SOLUTION
        self._check_owner(user_id, conversation_id)
        statement = "INSERT INTO turns (conversation_id, body) VALUES (%s, %s)"
        self.db.execute(statement, (conversation_id, json.dumps(turn)))
        ### END SOLUTION

    def load(self, user_id: str, conversation_id: str, max_turns: int) -> list[Turn]:
        ### BEGIN SOLUTION
        self._check_owner(user_id, conversation_id)
        query = "SELECT body FROM turns WHERE conversation_id = %s ORDER BY id DESC LIMIT %s"
        rows = self.db.execute(query, (conversation_id, max_turns)).fetchall()
        return [json.loads(body) for (body,) in reversed(rows)]

    def _check_owner(self, user_id: str, conversation_id: str) -> None:
        query = "SELECT 1 FROM conversations WHERE id = %s AND user_id = %s"
        if not self.db.execute(query, (conversation_id, user_id)).fetchone():
            raise LookupError("No such conversation for this user.")
        ### END SOLUTION


# %%
check("postgres_history")

# %% [markdown] id="6b749a15ba"
# ## As the history grows
#
# The next cell fills each store and times it on this machine, which takes a few seconds. Move the slider, and watch which bars grow.

# %% tags=["skip-execution", "varies"] still="08_load_times" id="eea7ffbdcb"
from memorylab.widgets.loading import load_times

load_times(RedisHistory, PostgresHistory)

# %% [markdown] id="dda242d304"
# Loading every turn costs more with each one stored. Loading the newest ten costs the same on the first day as in the third year, and next to a model's reply it is nothing. So speed seldom decides between these stores.
#
# | Store | Choose it when | Mind |
# |---|---|---|
# | SQLite | The bot runs on one machine | One writer at a time |
# | Redis | Chats are short-lived, and should clear themselves away | It all sits in memory, and a crash can lose the latest writes |
# | PostgreSQL | Many machines share a record that must last | Nothing expires unless you delete it |
#
# > **In production.** Many shops use both servers: PostgreSQL as the record, and Redis for the conversations that are live. Since they keep one contract, the memory on top does not change. A web application would borrow connections from a pool, and create its tables in a migration.

# %% tags=["skip-execution"] id="0653d4b04f"
servers.stop()  # they also stop with the kernel, and start again when a check needs them

# %% [markdown] id="e71928fd51" question="q_turns_after_race"
# ## Questions
#
# **1.**

# %% answer="q_turns_after_race"
q_turns_after_race = 5 + 1

# %%
check("q_turns_after_race")

# %% [markdown] id="788ef0fd9c" question="q_expiry_minutes"
# **2.**

# %% answer="q_expiry_minutes"
q_expiry_minutes = [0 + 30, 25 + 30]

# %%
check("q_expiry_minutes")

# %% [markdown] id="59de3112f2" question="q_ids_loaded"
# **3.**

# %% answer="q_ids_loaded"
q_ids_loaded = [row for row in (3, 4, 9, 15, 16) if row > 16 - 3]

# %%
check("q_ids_loaded")

# %% [markdown] id="ebf82c76ed"
# ## What you now know
#
# - Reading and then writing back loses updates. Let the store append a whole turn in one step.
# - Give every Redis key a TTL, and renew them all together.
# - Index by what you filter on, then by what you sort on.
#
# Lesson 09 stores something that cannot simply be appended to: the state of a checkout.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="c93b05de03"
finish("08")
