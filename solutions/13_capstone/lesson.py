# %% [markdown] id="443389d735"
# # 13. Capstone: three layers
#
# Every memory so far forgets something. A window forgets last week, a summary forgets the details, and a search forgets what was said a moment ago.
#
# You will join all three in one memory, put a support bot in front of it, and race it against everything else in the course. Allow two sittings of about an hour.

# %% id="92f1bc0fce"
import hashlib
import logging
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from autograder import check, finish, hint, solution
from memorylab import (
    MODEL,
    SYSTEM_PROMPT,
    Message,
    Turn,
    assistant,
    clip_text,
    count_tokens,
    embed,
    flatten,
    message_tokens,
    system,
    text_of,
    text_tokens,
    user,
)
from memorylab.layers.fitting import batches, fit_note
from memorylab.layers.index import PassageIndex
from memorylab.layers.journal import Entry, Journal
from memorylab.layers.passages import Passage
from memorylab.layers.summaries import summary_of
from memorylab.shop.returning import returning_customer
from memorylab.worked import capstone_steps as steps

maya = returning_customer("maya")

# %% [markdown] id="0d3a814795"
# ## Watch each one break
#
# Maya has had eight conversations with the shop this year. Here are three questions that she asks, put to three memories of 300 tokens each. Does the request hold the answer?

# %% tags=["skip-execution", "varies"] still="13_blind_spots" id="afcdc3c86c"
from memorylab.widgets.blind_spots import blind_spots

blind_spots(maya)

# %% [markdown] id="184da96952"
# Each has a blind spot, and they are not the same one. So stack them:
#
# | Layer | Holds | Is chosen by | Answers |
# |---|---|---|---|
# | **Working** | the newest turns, word for word | age | "Which day did you say?" |
# | **Episodic** | a summary of each earlier conversation | the conversation's end | "Where did we leave off?" |
# | **Semantic** | every message, and the shop's documents | the question | "What is my claim number?" |
#
# Four small steps come first. Each is checked alone, and the course has a working version of each, so being stuck on one blocks nothing.

# %% [markdown] id="f7bf9205db"
# ## Step 1: three layers, one budget
#
# If the first layer takes what it wants, one pasted log starves the others. If each is held to a fixed share, a new customer's empty summary wastes its tokens. So treat a share as a promise and not as a ceiling. These are the course's shares.

# %% export="memorylab.layers.steps" id="404c1efee6"
SHARES = {"working": 0.6, "semantic": 0.25, "episodic": 0.15}

# %% [markdown] id="1b1d5bc434"
# ### Exercise: share the budget
#
# *About 5 lines, 10 minutes.* `needs` says how many tokens each layer could use, and `shares` what fraction of `room` it is promised. Return a new dict of the whole tokens granted to each layer.
#
# - First each layer gets its share of `room`, rounded down, or its need if that is less.
# - Then the spare tokens are offered to the layers **in the order of `needs`**. Each takes what it can use.
# - No layer gets more than it needs. The arguments are left unchanged.


# %% answer="share_budget" export="capstone_steps memorylab.layers.steps"
def share_budget(room: int, needs: dict[str, int], shares: dict[str, float]) -> dict[str, int]:
    ### BEGIN SOLUTION
    grants = {layer: min(need, int(room * shares[layer])) for layer, need in needs.items()}
    for layer, need in needs.items():
        spare = room - sum(grants.values())
        grants[layer] = min(need, grants[layer] + spare)
    return grants
    ### END SOLUTION


# %%
check("share_budget")

# %% tags=["skip-execution"] still="13_shares" id="cf86be2735"
from memorylab.widgets.capstone_steps import budget_shares

budget_shares(share_budget)

# %% [markdown] id="367d03be8c"
# Working memory has the largest share, yet on an ordinary turn it uses little, and search gets the rest. Now drag **working needs** to the top, as if Maya had pasted a log. Who pays, and who does not?

# %% [markdown] id="1266a1b76b"
# ## Step 2: a file for each user
#
# The simplest wall between two customers is a file each. But a user id comes from outside. As a file name, `../maya` leaves the folder, `auth0|maya` is illegal on Windows, and `Maya` and `maya` are one file on a Mac.

# %% [markdown] id="016ba5bc38"
# ### Exercise: a file for each user
#
# *About 2 lines, 5 minutes.* Return a path directly inside `folder`, without touching the disk. An id is any text, of any length. You may raise an error for one that UTF-8 cannot encode.
#
# - The same id always gives the same path, after a restart too.
# - Different ids never share a file, even on a disk that ignores case.
# - The name is legal everywhere: at most 200 letters, digits, dots, dashes and underscores, and not a name that Windows reserves, such as `CON`.


# %% answer="user_file" export="capstone_steps memorylab.layers.steps"
def user_file(folder: Path, user_id: str) -> Path:
    ### BEGIN SOLUTION
    digest = hashlib.sha256(user_id.encode(errors="surrogatepass")).hexdigest()
    return folder / f"{digest}.sqlite"
    ### END SOLUTION


# %%
check("user_file")

# %% [markdown] id="6c1a21dbda"
# ## Step 3: the answer sits next to the match
#
# A help article stands alone, but a message does not. "Start at 28 clicks" never says what for: the words that a search can find are in the message before it. So let each message lend part of its score to its neighbours.

# %% [markdown] id="07a04b6b5a"
# ### Exercise: lend to the neighbours
#
# *About 6 lines, 10 minutes.* `scores` has one number for each message, in the order of the conversation. Return a new list of the same length.
#
# - Each message keeps its own score.
# - It gains `shares[0]` of the score of each message one step away, before and after, `shares[1]` of each one two steps away, and so on.
# - Only original scores are lent, negative ones too. Nothing lies beyond the ends of the list.


# %% answer="lend_to_neighbours" export="capstone_steps memorylab.layers.steps"
def lend_to_neighbours(scores: list[float], shares: Sequence[float] = (0.25, 0.25)) -> list[float]:
    ### BEGIN SOLUTION
    totals = list(scores)
    for distance, share in enumerate(shares, start=1):
        for i in range(len(scores) - distance):
            totals[i] += share * scores[i + distance]
            totals[i + distance] += share * scores[i]
    return totals
    ### END SOLUTION


# %%
check("lend_to_neighbours")

# %% tags=["skip-execution"] still="13_lending" id="400745021b"
from memorylab.widgets.capstone_steps import lending

lending(lend_to_neighbours)

# %% [markdown] id="f646648407"
# Set both sliders to 0, and the answer scores no more than "Enjoy the fresher coffee!". Raise the first, and it climbs to joint second place. At 100 the lender is lost among its borrowers.
#
# The default lends as much at two steps as at one. One step away is the reply, and two steps away is the same speaker, often still on the same subject.

# %% [markdown] id="bc8655acf1"
# ## Step 4: quote what was recalled
#
# A search returns **passages**, best match first. Sent in that order they can mislead: here the old address reads as a correction of the new one.

# %% id="277ef42fa6"
found = [
    Passage(order=(47, 0), day="2026-08-03", speaker="user", text="We now live in Malang."),
    Passage(order=(8, 0), day="2026-03-02", speaker="user", text="I live in Semarang."),
    Passage(order=(0, 7), day="", speaker="document", text="We ship only within Indonesia."),
]

# %% [markdown] id="f919e7444c"
# Lesson 11 replaced a stale fact. This memory keeps both, in order and dated, so that the model can tell which is newer and can still answer "where did I use to live?".
#
# Recalled text is also a customer's text. We will send it in a `user` message, never a `system` one, and a line in it must not pass for another speaker's.

# %% [markdown] id="f3af6c497a"
# ### Exercise: quote passages
#
# *About 8 lines, 12 minutes.* Return one string, and leave the list unchanged. For `found` it is:
#
# ```text
# document: We ship only within Indonesia.
# [2026-03-02]
# user: I live in Semarang.
# [2026-08-03]
# user: We now live in Malang.
# ```
#
# - Passages come oldest first, which is how they sort. Documents sort first and have no day.
# - A date line stands above the first passage of each day, and only there.
# - If a text has several lines, as `splitlines` sees them, each after the first is indented by two spaces.


# %% answer="quote_passages" export="capstone_steps memorylab.layers.steps"
def quote_passages(passages: list[Passage]) -> str:
    ### BEGIN SOLUTION
    lines, day = [], ""
    for passage in sorted(passages):
        if passage.day != day:
            day = passage.day
            lines.append(f"[{day}]")
        indented = "  ".join(passage.text.splitlines(keepends=True))
        lines.append(f"{passage.speaker}: {indented}")
    return "\n".join(lines)
    ### END SOLUTION


# %%
check("quote_passages")

# %% [markdown] id="24432df68a"
# ## The parts on the bench
#
# This is a good place for a break. What follows is assembly, from the four steps (the course's versions are in `steps`) and three parts that you have in effect built already.
#
# A **journal** is lesson 07's history with vectors beside it. You write turns and summaries. `unread()` returns the entries that this object has not returned before, so after a restart it returns them all.

# %% tags=["skip-execution"] id="208120293c"
from tempfile import TemporaryDirectory

scratch = TemporaryDirectory()
journal = Journal(steps.user_file(Path(scratch.name), "maya"))
journal.write_turn([user("Which setting for the press?"), assistant("Start at 28 clicks.")])
journal.write_summary("Maya asked about her grinder.", covers=1)

entries = journal.unread()
for entry in entries:
    print(entry.number, entry.covers, entry.messages)
entries[-1].passages

# %% [markdown] id="526c65ae9f"
# `covers` is 0 for a turn. For a summary it is the number of the last turn in it, which tells you where the open conversation starts. Each entry also has its text as `passages`, ready to search or to quote.
#
# An **index** is lesson 10's search by keywords and meaning. It also compares the question word by word: `signs` holds a small vector for each word, so "dog" can match "puppy". A message that brings new words gets a bonus, because facts do that and small talk does not. If nothing is related to the question, the ranking is empty.
#
# To rank, the index measures eleven **signals** for each passage, multiplies each by a weight, and adds them up. Lesson 16 lets you switch each signal on, and tune the weights on your own conversations.

# %% tags=["skip-execution"] id="74cc90ca4d"
index = PassageIndex(documents=["Use a coarse grind for a French press.", "We accept Visa."])
for entry in entries:
    index.add(entry.passages, entry.vectors, entry.signs)

ranking = index.search("What is the best setting for my press?", steps.lend_to_neighbours)
[passage.text for passage in ranking]

# %% [markdown] id="63441a8954"
# **`fit_note`** quotes as much of the top of a ranking as fits a number of tokens. It never cuts a passage: it skips one that is too long, and tries the next. It returns a list of one message, or an empty list. It takes any passages, a summary's too. Try 50 in place of 100.

# %% tags=["skip-execution"] id="f3bc42b518"
for message in fit_note(ranking, 100, steps.quote_passages):
    print(message["content"])

# %% [markdown] id="b531492f73"
# ## The memory
#
# ### Exercise: three layers
#
# *About 45 lines, 30 minutes.* Use the parts above, or Chroma, or a design of your own: the check looks only at what `context` returns.
#
# | | The contract |
# |---|---|
# | Request | A new list: the system prompt first, the question last, and no tool call parted from its result. |
# | Budget | Never more than `max_tokens`, however long a turn, a document or a summary is. You may raise if the system prompt and the question alone do not fit. |
# | Working | The two newest turns of the open conversation, whole and word for word, when they fit this layer's share: a quarter of the budget or more, as you choose. If only one fits, the newer. |
# | Episodic | `end_session()` closes a conversation. `summarize("", messages)`, with all the messages of that conversation, gives its summary. In place of `""` you may pass the summary so far, even one of earlier conversations. A question about that conversation, or the one before it, gets its summary. Closing twice in a row does no harm: the second call has no conversation to close. |
# | Semantic | What is relevant among `documents` (a list of texts) and all that this user has said and been told, from the moment it is added. That means the `user` and `assistant` messages: you may search tool calls and their results too, but need not. |
# | Updates | When a fact has changed, the request carries the newer statement. |
# | Restart | All three layers are stored under `folder` (a `Path`), and survive a restart at any moment. |
# | Isolation | Users share the folder, and each sees only their own memory, whatever their ids. |
#
# Build one layer at a time, and run the check after each: every rule that holds earns points. Two things go beyond the check and belong in a real product. Summarise a long conversation in `batches(turns)`, and lose nothing if `summarize` fails. `summary_of(turns, summarize, max_tokens)` does the first. It cuts the summary to `max_tokens` tokens, and returns `""` after a failure.


# %% answer="three_layer_memory"
class ThreeLayerMemory:
    """One user's newest turns, summaries and searchable past, within one budget."""

    def __init__(
        self,
        system_prompt: str,
        summarize: Callable[[str, list[Message]], str],
        max_tokens: int,
        user_id: str,
        folder: Path,
        documents: Iterable[str] = (),
    ) -> None:
        ### BEGIN SOLUTION
        self.system_prompt = system_prompt
        self.summarize = summarize
        self.max_tokens = max_tokens
        self.journal = Journal(steps.user_file(Path(folder), user_id))
        self.index = PassageIndex(documents)
        self.turns: list[Entry] = []
        self.summary: Entry | None = None  # the newest; the older ones are found by search
        self._catch_up()
        ### END SOLUTION

    def add(self, turn: Turn) -> None:
        ### BEGIN SOLUTION
        self.journal.write_turn(turn)
        self._catch_up()
        ### END SOLUTION

    def end_session(self) -> None:
        ### BEGIN SOLUTION
        self._catch_up()
        covered = self.summary.covers if self.summary else 0
        waiting = [turn for turn in self.turns if turn.number > covered]
        # If there is no summary this time, these turns are offered again at the next close.
        if text := summary_of([turn.messages for turn in waiting], self.summarize, self.max_tokens):
            self.journal.write_summary(text, covers=waiting[-1].number)
        ### END SOLUTION

    def context(self, question: str) -> list[Message]:
        ### BEGIN SOLUTION
        self._catch_up()
        first, last = system(self.system_prompt), user(question)
        room = self.max_tokens - count_tokens([first, last])
        if room < 0:
            raise ValueError(f"The system prompt and question are {-room} tokens over the budget.")

        recent = self.turns[-max(2, self.max_tokens // 500) :]  # a large budget affords more
        summary = text_of(self.summary.messages[0]) if self.summary else ""
        needs = {"working": self._size(recent), "semantic": room, "episodic": text_tokens(summary)}
        grants = steps.share_budget(room, needs, SHARES)
        while self._size(recent) > grants["working"]:
            del recent[0]
        summary = clip_text(summary, grants["episodic"])
        pinned = [self.summary.passages[0]._replace(text=summary)] if self.summary else []

        # Search gets every token that is left, and repeats nothing that is sent already.
        sent = {turn.number for turn in recent}
        matches = self.index.search(question, steps.lend_to_neighbours)
        ranking = pinned + [p for p in matches if p.order[0] not in sent and p not in pinned]
        note = fit_note(ranking, room - self._size(recent), steps.quote_passages)
        return [first, *note, *deepcopy(flatten(turn.messages for turn in recent)), last]

    def _catch_up(self) -> None:
        """File what is new on disk: our own writes, another tab's, or all of it after a restart."""
        for entry in self.journal.unread():
            self.index.add(entry.passages, entry.vectors, entry.signs)
            if entry.covers:
                self.summary = entry
            else:
                self.turns.append(entry)

    @staticmethod
    def _size(turns: list[Entry]) -> int:
        return sum(message_tokens(message) for turn in turns for message in turn.messages)
        ### END SOLUTION


# %%
check("three_layer_memory")

# %% [markdown] id="d0dd251c00"
# ## The bot
#
# One bot serves every customer, with a memory for each. The model's window must hold the request and the reply, as in lesson 02.

# %% export="support_bot" id="a3a782654b"
REPLY_TOKENS = 200

# %% [markdown] id="a1fe89dee5"
# ### Exercise: the support bot
#
# *About 15 lines, 12 minutes.* `memory_class` takes the same arguments as `ThreeLayerMemory`.
#
# - Each customer gets one memory, opened when first needed and then kept. It has `SYSTEM_PROMPT`, the bot's `summarize`, `folder` and `documents`, and all of `window` except `REPLY_TOKENS`.
# - `reply` sends that memory's request to `client`, with `model=MODEL` and `max_completion_tokens=REPLY_TOKENS`. It records the finished turn, and returns the text of the answer.
# - If the model raises, the error reaches the caller and nothing is recorded.
# - `goodbye` closes the customer's conversation, even one that began before the bot was restarted.


# %% answer="support_bot" export="support_bot"
class SupportBot:
    def __init__(
        self,
        client: Any,
        memory_class: Callable[..., Any],
        summarize: Callable[[str, list[Message]], str],
        folder: Path,
        documents: list[str],
        window: int,
    ) -> None:
        ### BEGIN SOLUTION
        self.client = client
        self.memories: dict[str, Any] = {}
        self.open_memory = lambda user_id: memory_class(
            SYSTEM_PROMPT, summarize, window - REPLY_TOKENS, user_id, folder, documents
        )
        ### END SOLUTION

    def reply(self, user_id: str, text: str) -> str:
        ### BEGIN SOLUTION
        memory = self._memory_of(user_id)
        response = self.client.chat.completions.create(
            model=MODEL, messages=memory.context(text), max_completion_tokens=REPLY_TOKENS
        )
        answer: str = response.choices[0].message.content or ""
        memory.add([user(text), assistant(answer)])
        return answer
        ### END SOLUTION

    def goodbye(self, user_id: str) -> None:
        ### BEGIN SOLUTION
        self._memory_of(user_id).end_session()

    def _memory_of(self, user_id: str) -> Any:
        if user_id not in self.memories:
            self.memories[user_id] = self.open_memory(user_id)
        return self.memories[user_id]
        ### END SOLUTION


# %%
check("support_bot")

# %% [markdown] id="6b3bac378d"
# ## The playground
#
# Here is your bot, on your memory. It has the shop's help articles and a year of conversations with Maya, Tom and Budi. Below the chat is its latest request, with each line traced to the layer whose words it matches.

# %% tags=["skip-execution", "varies"] still="13_playground" id="552486fd71"
from memorylab.widgets.playground import playground

playground(SupportBot, ThreeLayerMemory)

# %% [markdown] id="d69ae61c34"
# Four things to try:
#
# 1. As Maya, ask "Which claim did you open?", then "Do you accept Visa?". Which layer supplies each answer?
# 2. Tell the bot something new. Press **Say goodbye** and **Restart the bot**, then ask about it.
# 3. Become the **Stranger**, and ask for Maya's claim number.
# 4. As Maya, ask "How long do refunds take?", then "What is my cat called?". The practice model can only match words, and gets both wrong. Open **Read the whole request** each time: did the memory fail, or the model? She once mentioned "our tabby, Mochi".

# %% [markdown] id="6ac9831811"
# ## The arena
#
# A chat shows that a memory can work. To learn how often, ask many questions whose evidence you know. **Recall** is the share of that evidence that reaches the request. No model has to answer, so it is free to measure and the same every time.
#
# Every strategy in the course now plays all three customers' years at three budgets, which takes up to half a minute. The stores of lessons 07 and 08 are absent because they change where turns are kept, not which are sent.

# %% tags=["skip-execution", "varies"] still="13_arena" id="fb94da8f40"
from memorylab.widgets.arena import arena

arena(ThreeLayerMemory)

# %% [markdown] id="fe78d6448b"
# Up and to the left is better. Read the table by its columns:
#
# 1. The buffer recalls everything. What does it pay?
# 2. Compare **Keywords** and **Vectors** on paraphrases, and both with **Window** on follow-ups.
# 3. Drop the **Budget** to 250. The three layers always spend some tokens on the newest turns and a summary. In so small a budget little is left for search, and **Both, fused** is about as good. In which columns is it better?
# 4. Choose Budi, who writes in Indonesian. What has become of the English model's vectors?
#
# A customer has only about 20 questions, so one question moves their score by about 5 points. Trust the large gaps.

# %% [markdown] id="94a93f0834"
# ### Your own conversations
#
# The best memory depends on what your users ask, so bring a file. It can be JSON or JSON Lines in OpenAI's format, up to 2 MB, 3,000 messages and 50 people, and it never leaves your machine. Each conversation is one session, and `"user"` says whose it is. Lesson 16 shows the other formats that it reads, such as ChatGPT's export and CSV.
#
# ```json
# {"user": "ana", "messages": [{"role": "user", "content": "My locker is K-17."}, {"role": "assistant", "content": "Noted."}]}
# {"user": "ana", "question": "Where do I leave my bag?", "evidence": ["K-17"]}
# ```
#
# Questions are optional. Without them, the arena hides a rare detail of a message and asks for it by the words around it. That flatters keyword search, so twenty questions from your real users will tell you more.

# %% tags=["skip-execution"] id="c26cf84e1f"
from IPython.display import display

from memorylab.widgets.arena import arena

my_file = None  # such as "chats.jsonl", beside this notebook

if my_file:
    display(arena(ThreeLayerMemory, my_file, budgets=(500, 1000, 2000)))

# %% [markdown] id="5db805aeb5"
# > **In production.** This memory stores what was said and sorts it out when it reads. Mem0 and Zep, from lesson 11, have a model extract facts when they write, at the price of model calls. Zep also marks then which older facts no longer hold, while Mem0 only adds. Whichever you choose, redact before you store (lesson 12), and measure recall on your own conversations.
#
# The course's `memorylab.ThreeLayerMemory` is built from the same parts as yours. It adds what a product needs: dates, corrections, redaction, erasure and threads. In a terminal, `memorylab export my-memory` writes it as a small package. Add `--from 13_capstone.ipynb` to export yours.

# %% [markdown] id="8c115aab7c" question="q_capstone_grants"
# ## Questions
#
# **1.**

# %% answer="q_capstone_grants"
q_capstone_grants = [100, 200 + 300, 200]

# %%
check("q_capstone_grants")

# %% [markdown] id="70441fb022" question="q_capstone_lending"
# **2.**

# %% answer="q_capstone_lending"
q_capstone_lending = [4, 8, 4 + 1, 2 + 2, 4]

# %%
check("q_capstone_lending")

# %% [markdown] id="f3c013707e" question="q_capstone_broken_layer"
# **3.**

# %% answer="q_capstone_broken_layer"
q_capstone_broken_layer = [1, 3]

# %%
check("q_capstone_broken_layer")

# %% [markdown] id="a3fcaa63e0"
# ## What you now know
#
# - Age, summaries and search each have a blind spot. Together they cover for each other.
# - Promise each layer a share of the budget, and pass on what it does not use.
# - Search chooses what to send, and time chooses the order.
# - Choose a memory by measuring recall against tokens, on your own conversations.
#
# This ends part one, and lessons 14 to 16 follow. **Save the notebook**, then run the last cell for your score on the course so far.

# %% tags=["skip-execution"] id="80c4ea2fbe"
finish("13", course=True)
