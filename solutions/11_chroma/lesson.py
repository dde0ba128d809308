# %% [markdown] id="d71b8ea2ce"
# # 11. Long-term memory with Chroma
#
# Last month Maya told the bot which coffee she likes. Today she opens a new chat. Her old ones are far too long to send, but you now know how to search. So store what customers say as vectors, and look up what matters for each question.
#
# That takes a few lines, and goes wrong in four ways. Allow 45 minutes.

# %% id="7ec40693e4"
import hashlib
import json
import uuid
from dataclasses import dataclass

from autograder import check, finish, hint, solution
from chromadb import Collection
from memorylab import embed

# %% [markdown] id="78da8963e4"
# ## Watch it break
#
# Here is a store of what three customers have said. Maya asks a question, and the bot takes the three nearest memories.

# %% tags=["skip-execution"] still="11_leak" id="415390a2b9"
from memorylab.widgets.recall import recall_explorer, unfiltered_recall

unfiltered_recall("maya", "Which coffee would I like?")

# %% [markdown] id="34493566bd"
# All three belong to other people. Had she asked where she lives, the bot could have read out a stranger's address. A vector says what a text is about, and nothing of whose it is.
#
# ## Meet Chroma
#
# **Chroma** is a vector database that runs inside your process and keeps its data in a folder, much as SQLite does. Records live in a **collection**.

# %% tags=["skip-execution"] id="44a5b25b5b"
from tempfile import TemporaryDirectory

import chromadb

folder = TemporaryDirectory(ignore_cleanup_errors=True)  # a real bot would keep its folder


def open_memories() -> tuple[chromadb.ClientAPI, Collection]:
    client = chromadb.PersistentClient(folder.name, chromadb.Settings(anonymized_telemetry=False))
    cosine = {"hnsw": {"space": "cosine"}}
    return client, client.get_or_create_collection(
        "memories", embedding_function=None, configuration=cosine
    )


client, memories = open_memories()

# %% [markdown] id="42e615de0b"
# Two of those settings matter. `embedding_function=None` says that we bring our own vectors, so Chroma fetches no model of its own. And the distance must be set to cosine **when the collection is made**: the default is another measure, and asking for cosine later is silently ignored.
#
# A record has an id, a vector, a text and some metadata. Each argument is a list, with an item for each record.

# %% tags=["skip-execution"] id="7a3d655eb4"
texts = ["I like light roasts with a citrus taste.", "I pay by bank transfer."]
memories.upsert(
    ids=["first", "second"],
    embeddings=embed(texts),
    documents=texts,
    metadatas=[{"user_id": "maya"}, {"user_id": "maya"}],
)
memories.get(ids=["first", "second"])["documents"]

# %% [markdown] id="6a75868545"
# ## The same memory, twice
#
# `upsert` replaces the record that has that id, or makes one. (`add` silently keeps the old one.) So the id decides what counts as the same memory, and three obvious choices are all wrong.
#
# | Id | What goes wrong |
# |---|---|
# | A random one, or a counter | Maya repeats herself, and three copies crowd out everything else. |
# | The text | Dewi says the same sentence, and takes over Maya's record. |
# | `hash((user_id, text))` | Python salts `hash` afresh in each process, so a restart changes every id. |
#
# Here is `hash` of one word in two new processes, beside a **digest** from `hashlib`, which depends on the text alone.

# %% tags=["skip-execution"] id="fbc9a97cb8"
import subprocess
import sys

code = "import hashlib; print(hash('tea'), hashlib.sha256('tea'.encode()).hexdigest()[:16])"
for _ in range(2):
    print(subprocess.check_output([sys.executable, "-I", "-c", code], text=True), end="")

# %% [markdown] id="06db5495e3"
# Take care how you join the parts, too. With a colon between them, `("a:b", "c")` and `("a", "b:c")` become the same string. Any other mark has the same flaw, since a customer can type it. `json.dumps` of a list keeps the parts apart.

# %% [markdown] id="e17a8e8445"
# ### Exercise: remember
#
# *About 4 lines, 10 minutes.* Store one record, with `text` as its document, the text's vector from `embed`, and `user_id` in its metadata under the key `"user_id"`.
#
# - The same user and text give the same id, in any process and any collection. Remembering it again adds nothing.
# - A different user or a different text is a different record, whatever characters they hold.


# %% answer="remember" export="long_term"
def remember(collection: Collection, user_id: str, text: str) -> None:
    ### BEGIN SOLUTION
    record_id = hashlib.sha256(json.dumps([user_id, text]).encode()).hexdigest()
    collection.upsert(
        ids=[record_id],
        embeddings=embed([text]),
        documents=[text],
        metadatas=[{"user_id": user_id}],
    )
    ### END SOLUTION


# %%
check("remember")

# %% [markdown] id="e784d1e09a"
# ## Ask it something
#
# We close the client and open the folder again, as a restart would, and then search it.

# %% tags=["skip-execution"] id="fc6ea1b960"
client.close()
client, memories = open_memories()

found = memories.query(query_embeddings=embed(["What kind of roast do I like?"]), n_results=2)
print(found["documents"])
print(found["distances"])

# %% [markdown] id="f140379292"
# The memories survived. Notice two things. The lists are nested, because `query` takes several questions at once. And the better match has the **smaller** number: Chroma returns a **distance**, which here is 1 minus the cosine similarity.
#
# ## Only hers, and only if it matters
#
# `query`, `get` and `delete` all take a filter on the metadata, such as `where={"user_id": "maya"}`. You could also fetch the nearest records and drop other people's afterwards. Try both.

# %% tags=["skip-execution"] still="11_explorer" id="56442aaa88"
recall_explorer("maya")

# %% [markdown] id="6bcb0ce13c"
# 1. Filtering **after the search** leaks nothing, but leaves Maya with nothing: others took all three places. The more customers you have, the worse it gets. Switch to **inside the search**.
# 2. Ask where she lives. Raise the **floor** until the bot recalls her city and nothing else.
# 3. Keep that floor, and ask what she must not eat. It has cost her the warning about her allergy: no floor is right for every question.
# 4. Switch to **budi**, and try the two Indonesian questions. As in lesson 10, all Indonesian looks alike to this English model, so even the football clears the floor. The user filter still holds.
#
# There is one more trap. If `user_id` comes straight from a JSON request, it might not be a string, and Chroma reads a dict as an operator. This one means "everyone who has a name":

# %% tags=["skip-execution"] id="48a2802901"
user_id = {"$ne": ""}
memories.get(where={"user_id": user_id})["documents"]

# %% [markdown] id="8d3f411fff"
# Spelling the comparison out, as `{"user_id": {"$eq": user_id}}`, makes Chroma refuse it.

# %% [markdown] id="79a13b24c3"
# ### Exercise: recall
#
# *About 7 lines, 12 minutes.* The collection holds records like those of `remember`. Return a list of texts, the most similar to `query` first.
#
# - They are this user's nearest `k` memories, however many closer ones other users have. There may be fewer than `k`, or none, and the collection may be empty.
# - Leave out any whose cosine **similarity** is below `floor`.
# - `k` may be 0, which Chroma refuses as `n_results`.
# - A `user_id` that is a dict gets nobody's memories: raise an error, or return an empty list.


# %% answer="recall" export="long_term"
def recall(collection: Collection, user_id: str, query: str, k: int, floor: float) -> list[str]:
    ### BEGIN SOLUTION
    if not isinstance(user_id, str):
        raise TypeError("user_id must be a string")
    if k == 0:
        return []
    found = collection.query(embed([query]), n_results=k, where={"user_id": user_id})
    assert found["documents"] and found["distances"]  # Chroma's types say that they may be None
    nearest = zip(found["documents"][0], found["distances"][0], strict=True)
    return [text for text, distance in nearest if 1 - distance >= floor]
    ### END SOLUTION


# %%
check("recall")

# %% tags=["skip-execution"] still="11_your_recall" id="09a325787b"
recall_explorer("maya", recall)

# %% [markdown] id="215693a51c"
# This explorer runs your `recall` on a real collection. Add a memory of your own, and type a question that should find it.
#
# Together, `remember` and `recall` make a long-term memory.


# %% export="long_term" id="cf48a15a89"
@dataclass
class LongTermMemory:
    collection: Collection

    def remember(self, user_id: str, text: str) -> None:
        remember(self.collection, user_id, text)

    def recall(self, user_id: str, query: str, k: int = 3, floor: float = 0.25) -> list[str]:
        return recall(self.collection, user_id, query, k, floor)


# %% [markdown] id="cb5dd3d671"
# Here is the course's copy of it at work in a new chat. What it recalls goes into the request as a quotation, never as an instruction, because a customer wrote it.

# %% tags=["skip-execution"] id="4600f2d9a1"
from memorylab import MODEL, SYSTEM_PROMPT, connect
from memorylab.messages import system, user
from memorylab.worked import long_term

memory = long_term.LongTermMemory(memories)
question = "What kind of roast do I like?"
notes = user("From my earlier chats:\n" + "\n".join(memory.recall("maya", question)))
request = [system(SYSTEM_PROMPT), notes, user(question)]
reply = connect().chat.completions.create(model=MODEL, messages=request, max_completion_tokens=60)
print(reply.choices[0].message.content)

# %% [markdown] id="7c9a9fe8e2"
# ## Maya moves house
#
# Facts go stale. Maya lived in Bogor, and now lives in Surabaya.

# %% tags=["skip-execution"] id="712d6e8046"
for text in ("I live in Bogor.", "My sister Sari lives in Medan.", "I live in Surabaya now."):
    memory.remember("maya", text)
memory.recall("maya", "Where do I live?", k=2)

# %% [markdown] id="1124401c4c"
# Both come back, and the old one comes first: similarity knows nothing of time. Nor can we just delete whatever resembles the new fact, because her sister's address resembles it too, and Sari has not moved.
#
# The cure is to say what a fact is **about**: a subject and an attribute, such as `("self", "city")` or `("sister", "city")`. Each pair is a **slot** that holds one value. In a real bot, a model reads the message and names the slot.

# %% [markdown] id="82f0fc30af"
# ### Exercise: supersede a stale fact
#
# *About 4 lines, 8 minutes.* Store `text` in a record like those of `remember`: its document, its vector and the `"user_id"` in its metadata. Add other metadata if you wish.
#
# - It replaces the fact stored earlier for the same user, subject and attribute, even if the bot has restarted since. The slot then holds one record, with the new text.
# - Every other record stays: other users', other subjects', other attributes' and those from `remember`. That holds even if their text is the same, and whatever characters the names hold.
#
# You can do it with the id alone, or with `collection.delete(where=...)`. A filter on several keys is written `{"$and": [{"a": 1}, {"b": 2}]}`.


# %% answer="update_fact" export="long_term"
def update_fact(
    collection: Collection, user_id: str, subject: str, attribute: str, text: str
) -> None:
    ### BEGIN SOLUTION
    slot = hashlib.sha256(json.dumps([user_id, subject, attribute]).encode()).hexdigest()
    collection.upsert(
        ids=[slot], embeddings=embed([text]), documents=[text], metadatas=[{"user_id": user_id}]
    )
    ### END SOLUTION


# %%
check("update_fact")

# %% [markdown] id="90ea4680df"
# > **In production.** Chroma's search is approximate, and can miss a record among many near copies, so test recall on your own data. Mem0 has a model extract facts from each turn, and only adds them: the old address stays beside the new one, and the search has to choose between them. Zep keeps the old fact with the dates between which it held, so it can still answer "Where did I live last year?". Either costs a model call, which LangMem lets you make during the reply or afterwards, in the background.

# %% [markdown] id="1e21c32c2d" question="q_chroma_distances"
# ## Questions
#
# **1.**

# %% answer="q_chroma_distances"
q_chroma_distances = [distance for distance in (0.1, 0.45, 0.8, 1.2) if 1 - distance >= 0.3]

# %%
check("q_chroma_distances")

# %% [markdown] id="3c09a94640" question="q_chroma_filter"
# **2.**

# %% answer="q_chroma_filter"
q_chroma_filter = [1, 3]

# %%
check("q_chroma_filter")

# %% [markdown] id="111b95f7c3" question="q_chroma_ids"
# **3.**

# %% answer="q_chroma_ids"
q_chroma_ids = ["Dewi", "Budi"]

# %%
check("q_chroma_ids")

# %% [markdown] id="c7a8953fa4"
# ## What you now know
#
# - The id decides what counts as the same memory. Derive it from the user and the text, or from the user and the slot.
# - Filter by user inside the search.
# - Chroma returns distances. Turn them into similarities before you apply a floor.
# - Similarity cannot tell which of two facts is current. You have to.
#
# The bot now keeps what customers say for ever. Lesson 12 is about what it should never have kept.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="754000d008"
finish("11")
