# %% [markdown] id="78efb84d58"
# # 07. Persistent history: SQLite
#
# Every memory so far has lived in a Python list, and a list lasts as long as its process. In this lesson you move Senja Coffee's conversations into a database, so that a customer can come back a week later and carry on.
#
# You will write a query that loads whole turns, and a history that saves each turn completely or not at all, for its owner only. Allow 50 minutes.

# %% id="d55cb30282"
import json
import sqlite3
import uuid
from contextlib import closing

from autograder import check, finish, hint, solution
from memorylab import SYSTEM_PROMPT, Memory, Message, Turn, assistant, conversation, user, widgets

chat = conversation(20)

# %% [markdown] id="137b5d08f6"
# ## A restart
#
# Maya introduces herself, and the bot remembers. That night the shop deploys a new version.

# %% tags=["skip-execution"] id="2c04ed55bd"
from memorylab import MODEL, BufferMemory, connect

client = connect()


def ask(memory: Memory, question: str) -> str:
    reply = client.chat.completions.create(
        model=MODEL, messages=memory.context(question), max_completion_tokens=40
    )
    return reply.choices[0].message.content


# %% tags=["skip-execution"] id="7360ca2e0f"
memory = BufferMemory(SYSTEM_PROMPT)
memory.add(chat.turns[0])
print("Before:", ask(memory, "What is my name?"))

memory = BufferMemory(SYSTEM_PROMPT)  # all that a new process has
print("After: ", ask(memory, "What is my name?"))
widgets.show(memory.context("What is my name?"))

# %% [markdown] id="34e8d636ac"
# A crash does the same. So does a second web worker, which never saw the first one's list. The turns have to live outside the process.
#
# ## Two tables
#
# SQLite is a whole database in one file, and it comes with Python. One table says who owns each conversation. The other has a row for each message: its turn, counted from 1, and its position in that turn.

# %% export="sqlite_history" id="7f9845953e"
SCHEMA = """
CREATE TABLE IF NOT EXISTS conversations (
    id      TEXT PRIMARY KEY,
    user_id TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS messages (
    conversation_id TEXT NOT NULL,
    turn            INTEGER NOT NULL,
    position        INTEGER NOT NULL,
    body            TEXT NOT NULL,
    PRIMARY KEY (conversation_id, turn, position)
);
"""

# %% [markdown] id="65ed4dc09a"
# `body` is the whole message as JSON. Columns for `role` and `content` would look tidier, but a tool call has no content, and its `tool_calls` would have nowhere to go.
#
# Here are three turns, one with a tool call, going in.

# %% tags=["skip-execution"] id="b7b86bf842"
lookup = next(turn for turn in chat.turns if len(turn) == 4)
turns = [chat.turns[0], lookup, [user("It's in Bandung. Thanks!"), assistant("You are welcome.")]]

db = sqlite3.connect(":memory:")
db.executescript(SCHEMA)
with db:  # commits at the end
    for number, turn in enumerate(turns, 1):
        for position, message in enumerate(turn):
            row = ("maya-1", number, position, json.dumps(message))
            db.execute("INSERT INTO messages VALUES (?, ?, ?, ?)", row)

db.execute("SELECT * FROM messages WHERE turn = ? ORDER BY position", (3,)).fetchall()

# %% [markdown] id="9c4df8d092"
# Each `?` is a **parameter**: the value travels beside the SQL, never inside it. Paste Maya's words in with an f-string, and the apostrophe in "It's" ends the string early. Whatever follows it is then read as SQL.
#
# ## Loading the newest
#
# A conversation can run to thousands of turns, and a request needs only the last few. The obvious query takes the newest rows. Move the slider from 1 to 8, and count the limits that cut a turn.

# %% tags=["skip-execution"] still="07_row_limit" id="2f7e030207"
from memorylab.widgets.stored_rows import row_limit

row_limit(turns)

# %% [markdown] id="8b5dd5307c"
# This is lesson 04's orphaned tool result again, now made by SQL. The cure is the same: count turns, which is what the `turn` column is for.
#
# Counting them is cheap. A primary key is also an **index**, a sorted copy of those columns, so SQLite can jump to one conversation's last turn. Ask for its plan: `SEARCH` means a jump, and `SCAN` means reading everything.

# %% tags=["skip-execution"] id="6e37c6ea21"
for query in (
    "SELECT max(turn) FROM messages WHERE conversation_id = 'maya-1'",
    "SELECT turn FROM messages WHERE body LIKE '%Maya%'",
):
    print(db.execute(query).fetchone(), db.execute(f"EXPLAIN QUERY PLAN {query}").fetchone()[-1])

# %% [markdown] id="f71f9081eb"
# ### Exercise: load the newest turns
#
# *About 10 lines, 8 minutes.* `db` is a connection with the `messages` table above. A conversation's turns are numbered 1, 2, 3 and so on, with no gaps.
#
# - Return that conversation's newest `max_turns` turns, **oldest first**. Each is a whole turn: a list of messages, decoded, in order.
# - If it has fewer, return them all. With none, or `max_turns=0`, return `[]`.
# - The id can be any text that UTF-8 can encode.
# - The work must not grow with the table: let SQL pick the rows.


# %% answer="newest_turns" export="queries"
def newest_turns(db: sqlite3.Connection, conversation_id: str, max_turns: int) -> list[Turn]:
    """A conversation's newest `max_turns` whole turns, oldest first."""
    ### BEGIN SOLUTION
    rows = db.execute(
        """
        SELECT turn, body FROM messages
        WHERE conversation_id = :id
          AND turn > (SELECT max(turn) FROM messages WHERE conversation_id = :id) - :max_turns
        ORDER BY turn, position
        """,
        {"id": conversation_id, "max_turns": max_turns},
    )
    turns: dict[int, Turn] = {}
    for number, body in rows:
        turns.setdefault(number, []).append(json.loads(body))
    return list(turns.values())
    ### END SOLUTION


# %%
check("newest_turns")

# %% [markdown] id="3e3ce34490"
# Now try to cut a turn with your own query.

# %% tags=["skip-execution"] still="07_turn_limit" id="0cc1e87a4b"
row_limit(turns, newest_turns)

# %% [markdown] id="092a04f467"
# ## All of a turn, or none
#
# Writing can cut a turn too. Here the tool returns a `date`, which JSON refuses, after its call has already been inserted. The first attempt commits after each message. The second wraps the turn in one **transaction**.

# %% tags=["skip-execution"] id="0f89808064"
from contextlib import suppress
from datetime import date

broken = [*lookup[:2], lookup[2] | {"content": date(2027, 3, 1)}, lookup[3]]


def insert(conversation_id: str, position: int) -> None:
    row = (conversation_id, 1, position, json.dumps(broken[position]))
    db.execute("INSERT OR REPLACE INTO messages VALUES (?, ?, ?, ?)", row)


# %% tags=["skip-execution"] id="89697d611f"
with suppress(TypeError):
    for position in range(4):
        with db:
            insert("one by one", position)

with suppress(TypeError), db:
    for position in range(4):
        insert("together", position)

for attempt in ("one by one", "together"):
    query = "SELECT count(*) FROM messages WHERE conversation_id = ?"
    print(f"{attempt}: {db.execute(query, (attempt,)).fetchone()[0]} of 4 messages saved")

# %% [markdown] id="28ef4e1e35"
# The first conversation now ends on a tool call with no result. The API refuses every request that includes it, and no restart will help, because the damage is stored. `with db:` commits if its block ends well and rolls back if it raises, so the second lost one turn and stayed usable.
#
# One gap remains. To number a turn you read the last number and add 1, and two workers could both read 7. `with db:` does not stop that, since its transaction begins only at the first write. Make `db.execute("BEGIN IMMEDIATE")` the first line of the block: it takes the write lock at once, and the other worker waits.
#
# ## Whose conversation is it?
#
# A conversation's id arrives from the browser, and ids get out: in a shared link, a log, a screenshot. The user's id comes from your login. So every call takes both, and checks that they belong together.
#
# Give a stranger the same error as for an id that does not exist. A different one would tell them that they had guessed right. `uuid.uuid4().hex` makes ids that nobody can guess, and that no restart repeats.

# %% [markdown] id="a4cba400b5"
# ### Exercise: a history in SQLite
#
# *About 20 lines, 20 minutes.* This is **the history contract**. Lesson 08 holds two more stores to it.
#
# | Method | Does |
# |---|---|
# | `create(user_id)` | Starts an empty conversation, and returns its new id as a string |
# | `append(user_id, conversation_id, turn)` | Adds one turn at the end |
# | `load(user_id, conversation_id, max_turns)` | Returns the newest `max_turns` whole turns (0 or more), oldest first |
# | `close()` | Closes every connection that the history opened |
#
# - **Unchanged.** Every turn is kept, and its messages come back exactly as they went in, whatever their keys, text and length. Every text is one that UTF-8 can encode.
# - **Owner only.** `append` and `load` raise `LookupError` unless this user has a conversation with this id. Either id can be any printable text.
# - **All or nothing.** An `append` that cannot store its turn raises and saves nothing, and no reader ever sees half a turn.
# - **Two writers.** If two histories on one database append at once, both turns are kept, whole.
# - **Lasting.** When a call returns, its work is committed. A new process finds it, even if `close` was never called.
# - **No slower with size.** The work of `load` does not grow with this conversation, or with the others.
#
# `load` may call your `newest_turns`, or the course's `queries.newest_turns`.

# %% answer="sqlite_history" export="sqlite_history"
from memorylab.worked import queries


class SQLiteHistory:
    """Every customer's conversations, in one SQLite file."""

    def __init__(self, path: str) -> None:
        self.db = sqlite3.connect(path)
        self.db.executescript(SCHEMA)

    def close(self) -> None:
        self.db.close()

    def create(self, user_id: str) -> str:
        ### BEGIN SOLUTION
        conversation_id = uuid.uuid4().hex
        with self.db:
            self.db.execute("INSERT INTO conversations VALUES (?, ?)", (conversation_id, user_id))
        return conversation_id
        ### END SOLUTION

    def append(self, user_id: str, conversation_id: str, turn: Turn) -> None:
        ### BEGIN SOLUTION
        self._check_owner(user_id, conversation_id)
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")  # so that nobody else takes the same number
            query = "SELECT coalesce(max(turn), 0) + 1 FROM messages WHERE conversation_id = ?"
            (number,) = self.db.execute(query, (conversation_id,)).fetchone()
            for position, message in enumerate(turn):
                row = (conversation_id, number, position, json.dumps(message))
                self.db.execute("INSERT INTO messages VALUES (?, ?, ?, ?)", row)
        ### END SOLUTION

    def load(self, user_id: str, conversation_id: str, max_turns: int) -> list[Turn]:
        ### BEGIN SOLUTION
        self._check_owner(user_id, conversation_id)
        return queries.newest_turns(self.db, conversation_id, max_turns)

    def _check_owner(self, user_id: str, conversation_id: str) -> None:
        query = "SELECT 1 FROM conversations WHERE id = ? AND user_id = ?"
        if not self.db.execute(query, (conversation_id, user_id)).fetchone():
            raise LookupError("No such conversation for this user.")
        ### END SOLUTION


# %%
check("sqlite_history")

# %% [markdown] id="c3c8f878a8"
# ## Store everything, send only enough
#
# A history is not yet a memory. The history keeps every turn, because disk is cheap and you cannot tell what you will need. The memory chooses what to send, because tokens are not cheap. A few lines join this lesson to lesson 04.

# %% tags=["skip-execution"] id="0f3f438f98"
from dataclasses import dataclass

from memorylab import count_tokens, flatten, system, truncate_to_budget


@dataclass
class StoredMemory:
    history: SQLiteHistory
    user_id: str
    conversation_id: str
    max_tokens: int

    def add(self, turn: Turn) -> None:
        self.history.append(self.user_id, self.conversation_id, turn)

    def context(self, question: str) -> list[Message]:
        recent = flatten(self.history.load(self.user_id, self.conversation_id, max_turns=20))
        return truncate_to_budget([system(SYSTEM_PROMPT), *recent, user(question)], self.max_tokens)


# %% [markdown] id="39e9cf21e6"
# Now for a real restart. A separate Python process stores Maya's 20 turns, says goodbye for her, and exits without closing anything. It cannot see this notebook, so both sides use the course's `SQLiteHistory`.

# %% tags=["skip-execution"] id="36ab7280d3"
import subprocess
import sys
import tempfile

last_week = """
import sys
from memorylab import assistant, conversation, user
from memorylab.worked.sqlite_history import SQLiteHistory

history = SQLiteHistory(sys.argv[1])
conversation_id = history.create("maya")
goodbye = [user("My office is in Cimahi. Bye for now!"), assistant("See you soon.")]
for turn in [*conversation(20).turns, goodbye]:
    history.append("maya", conversation_id, turn)
print(conversation_id)
"""
folder = tempfile.TemporaryDirectory()
path = f"{folder.name}/shop.db"
mayas_id = subprocess.check_output([sys.executable, "-c", last_week, path], text=True).strip()

# %% [markdown] id="02fc27d48d"
# A week later, in this process, she is back.

# %% tags=["skip-execution"] id="31e8b4b7da"
from memorylab.worked import sqlite_history as course

with closing(course.SQLiteHistory(path)) as history:
    memory = StoredMemory(history, "maya", mayas_id, max_tokens=200)
    print(ask(memory, "Where is my office?"))
    print(count_tokens(flatten(history.load("maya", mayas_id, 1000))), "tokens are stored.")
    request = memory.context("Where is my office?")
widgets.show(request)

# %% [markdown] id="4b8175c9c1" question="q_safe_limits"
# The bot carries on where it stopped, with a small part of what is stored. Her name is still on disk, though it no longer fits in the request. Lessons 10 and 11 show how to find such things again.
#
# > **In production.** The OpenAI Agents SDK calls this a *session*: one small interface, with SQLite, Redis and other stores behind it.
#
# ## Questions
#
# **1.**

# %% answer="q_safe_limits"
q_safe_limits = [2, 2 + 5, 2 + 5 + 2, 2 + 5 + 2 + 4]

# %%
check("q_safe_limits")

# %% [markdown] id="257b9685f8" question="q_rows_after_crash"
# **2.**

# %% answer="q_rows_after_crash"
q_rows_after_crash = 2 + 4

# %%
check("q_rows_after_crash")

# %% [markdown] id="1cef9ab814" question="q_shared_link"
# **3.**

# %% answer="q_shared_link"
q_shared_link = "d"

# %%
check("q_shared_link")

# %% [markdown] id="9be20df014"
# ## What you now know
#
# - Store every message as JSON, and load by turns, never by rows.
# - Save a turn in one transaction, and check its owner on every call.
# - Store everything, and send only enough.
#
# Your history lives in one file, on one machine. Lesson 08 moves it to servers that many machines can share.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="7ad7dd45e4"
finish("07")
