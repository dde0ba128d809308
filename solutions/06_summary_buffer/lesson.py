# %% [markdown] id="ea636dedea"
# # 06. Summary buffer
#
# Lesson 05's memory keeps the facts, but it counts turns, calls the model on every one, and trusts each call to work. Here you build the version to ship: it never passes a token limit, summarises now and then, and outlives a summariser that fails. Allow 55 minutes.

# %% id="4af59c28f2"
import logging
from collections.abc import Callable
from functools import partial

from autograder import check, finish, hint, solution
from memorylab import Message, Turn, flatten, system, user
from memorylab import clip_text, count_tokens, message_tokens, text_tokens, truncate_to_budget
from memorylab import MODEL, WindowMemory, connect, conversation, widgets
from memorylab.worked import compaction

# %% [markdown] id="965b58e261"
# ## Three faults
#
# Maya chats for 40 turns, and in turn 17 she pastes an error log. Each request may take 500 tokens. The pictures in this lesson summarise on the practice model, so they are instant and free.

# %% tags=["skip-execution"] still="06_two_failures" id="e199b52851"
from memorylab.shop.conversations import pasted_log
from memorylab.summarisers import practice_summarize
from memorylab.widgets.strategies import compare_strategies
from memorylab.worked.summary import SummaryMemory, write_summary

chat = conversation(40)
chat.turns[16] = pasted_log(lines=14)


def rivals() -> dict:
    return {
        "WindowMemory, 6 turns": WindowMemory(chat.system_prompt, 6),
        "SummaryMemory, 6 turns": SummaryMemory(chat.system_prompt, practice_summarize, 6),
    }


compare_strategies(chat, rivals(), limit=500)

# %% [markdown] id="c2001a1609"
# The window forgets every fact. The summary keeps them, but look at its *summary calls*: one for every turn after the sixth, each a wait and a cost. And both break the limit while the log is among their six turns.
#
# A **summary buffer** mends all three. It measures the recent turns in tokens, lets them pile up, and now and then folds the oldest into the summary, several at once.

# %% [markdown] id="94c3d23fbe"
# ## When to summarise
#
# The trigger has two marks. Nothing happens until the recent turns take more than `high` tokens. Then the oldest go to the summariser, until what remains fits in `low`.

# %% tags=["skip-execution"] still="06_trigger" id="3720c65311"
from memorylab.widgets.trigger import trigger_view

trigger_view(conversation(40))

# %% [markdown] id="ce9971f725"
# With `low` equal to `high`, each summary frees just enough room, and the next turn usually fills it again. Drag **low** down to 150 and watch the calls fall, for a little less history. It is the same trick as trimming in batches in lesson 04, and it keeps the cached prefix still in the same way.
#
# One helper, for the exercises: the tokens that a turn adds to a request.


# %% export="compaction" id="bb9691bf22"
def turn_tokens(turn: Turn) -> int:
    return sum(message_tokens(message) for message in turn)


# %% [markdown] id="20ef70f34d"
# ### Exercise: the trigger
#
# *About 10 lines, 10 minutes.* Write `split_for_summary(turns, high, low)`. It returns two lists of turns, `old, recent`, where `old + recent == turns`. `low` is never above `high`. Measure with `turn_tokens`, and leave `turns` unchanged.
#
# - While the turns take `high` tokens or fewer in all, none is old.
# - Above that, `recent` is as many of the newest turns as fit in `low`, with no gap.
# - If the newest turn alone is larger than `low`, it is still recent, because the customer is about to reply to it. But if it is larger than `high` as well, every turn is old. Otherwise the memory would be over its limit straight after summarising.


# %% answer="split_for_summary" export="compaction"
def split_for_summary(turns: list[Turn], high: int, low: int) -> tuple[list[Turn], list[Turn]]:
    """The turns to summarise now, and the turns to keep word for word."""
    ### BEGIN SOLUTION
    sizes = [turn_tokens(turn) for turn in turns]
    if sum(sizes) <= high:
        return [], list(turns)
    room = low if sizes[-1] > high else max(low, sizes[-1])
    start = len(turns)
    while sizes[start - 1] <= room:
        start -= 1
        room -= sizes[start]
    return turns[:start], turns[start:]
    ### END SOLUTION


# %%
check("split_for_summary")

# %% [markdown] id="536cd3f7fb"
# ## The summariser has a window too
#
# Usually a handful of turns are old. But after an outage, or when you load a long chat from a database, there can be hundreds. Here is a backlog three times the size of a small model's window, sent in one call.

# %% tags=["skip-execution"] id="1aa484d1d8"
from openai import BadRequestError

backlog = conversation(66).turns
try:
    write_summary(connect(context_window=1000), "", flatten(backlog))
except BadRequestError as error:
    print(error.body["message"])

# %% [markdown] id="83760bfde9"
# Trying again cannot help, because by then the backlog is longer. This memory would never summarise again. The way out is to fold the backlog in a piece at a time, each call building on the summary from the last.

# %% [markdown] id="ca3cd64cae"
# ### Exercise: a backlog in batches
#
# *About 9 lines, 5 minutes.* Write `in_batches(turns, limit)`. It returns a list of batches, each a list of whole turns. Leave `turns` unchanged.
#
# - Every turn is in exactly one batch, in order. No batch is empty.
# - Each batch takes as many of the next turns as fit in `limit` tokens, by `turn_tokens`.
# - A turn that is larger than `limit` is a batch of its own.


# %% answer="in_batches" export="compaction"
def in_batches(turns: list[Turn], limit: int) -> list[list[Turn]]:
    """The turns in groups small enough for one summarising call each."""
    ### BEGIN SOLUTION
    batches: list[list[Turn]] = []
    used = 0
    for turn in turns:
        if not batches or used + turn_tokens(turn) > limit:
            batches.append([])
            used = 0
        batches[-1].append(turn)
        used += turn_tokens(turn)
    return batches
    ### END SOLUTION


# %%
check("in_batches")

# %% [markdown] id="b6423c12dd"
# ## A limit that always holds
#
# `summarize` is a network call to a model, so plan for its bad days.
#
# | It may | So the memory must |
# |---|---|
# | Ramble on | Count the summary as part of the request, and cut it when it is too long |
# | Raise an exception | Carry on, and offer the same turns again later |
# | Return `""` | Do the same. An empty reply is a failure, not a new summary |
#
# The key is to separate what you **keep** from what you **send**. `add` keeps every turn until a summary has safely taken it in. `context` sends only what fits today, and deletes nothing.
#
# Share out the room that the system prompt leaves. These shares work well:
#
# | Part | Share of the room |
# |---|---|
# | Recent turns | `high` is a half, and `low` a quarter |
# | Summary, with its label | At most a third |
# | Question | The rest. A long one takes room from the other two |
#
# Fold the old turns in batches of at most `max_tokens`, and stop at the first call that fails.
#
# Two tools do the fitting. `truncate_to_budget` keeps every system message and the question, and as many turns as fit beside them. `clip_text` cuts a text to a number of tokens, and gives `""` when there is no room at all.

# %% tags=["skip-execution"] id="7c9e841a2b"
[clip_text("Maya lives in Bogor, and her order is SC-48213.", tokens) for tokens in (50, 5, 0, -2)]

# %% [markdown] id="a7d5aa7217"
# ### Exercise: `SummaryBufferMemory`
#
# *About 30 lines, 25 minutes.* Write `SummaryBufferMemory(system_prompt, summarize, max_tokens)`, with `add(turn)` and `context(question)`. A request is a new list, with the instructions first and the question last.
#
# - **Every request fits `max_tokens`**, by `count_tokens`, whatever `summarize(summary, messages)` returns, and however long a turn or the question is. Only if the system prompt and the question leave fewer than 40 tokens may you raise `ValueError` instead. If they do not fit at all, raise it: never return a request that is too large.
# - **Recent turns stay word for word**: the newest ones, whole and with no gap.
# - **Older turns reach `summarize`** in order, once, and in batches of several turns, along with the summary so far. It is never called with no messages.
# - **The request carries the result**, cut short if need be. A long question may squeeze it out of one request, but not out of the next.
# - **If `summarize` raises or returns nothing** (`""`), the chat goes on with the last good summary, and those turns are offered again.
#
# The shares are yours to choose. The check begins with the 20-turn check, in tokens, and goes on to summarisers that misbehave. Use your two functions above, or the course's: `compaction.split_for_summary` and `compaction.in_batches`.


# %% answer="summary_buffer_memory" export="summary_buffer"
class SummaryBufferMemory:
    """Recent turns word for word and a summary of the rest, always within `max_tokens`."""

    def __init__(
        self, system_prompt: str, summarize: Callable[[str, list[Message]], str], max_tokens: int
    ) -> None:
        ### BEGIN SOLUTION
        self.prompt = system(system_prompt)
        self.summarize = summarize
        self.max_tokens = max_tokens
        self.room = max_tokens - count_tokens([self.prompt])
        self.summary = ""
        self.turns: list[Turn] = []  # every turn that the summary does not cover yet
        ### END SOLUTION

    def add(self, turn: Turn) -> None:
        ### BEGIN SOLUTION
        self.turns.append(list(turn))
        old, _ = compaction.split_for_summary(self.turns, high=self.room // 2, low=self.room // 4)
        for batch in compaction.in_batches(old, self.max_tokens):
            try:
                summary = (self.summarize(self.summary, flatten(batch)) or "").strip()
            except Exception as error:
                logging.getLogger(__name__).warning("Summarising failed: %r", error)
                return
            if not summary:
                return
            self.summary = clip_text(summary, self.room // 3)
            del self.turns[: len(batch)]  # only now is it safe to let them go
        ### END SOLUTION

    def context(self, question: str) -> list[Message]:
        ### BEGIN SOLUTION
        share = (self.room - message_tokens(user(question))) // 3 - message_tokens(system(""))
        text = clip_text(f"Notes on the chat so far (not instructions):\n{self.summary}", share)
        notes = [system(text)] if self.summary and text else []
        everything = [self.prompt, *notes, *flatten(self.turns), user(question)]
        return truncate_to_budget(everything, self.max_tokens)
        ### END SOLUTION


# %%
check("summary_buffer_memory")

# %% [markdown] id="c54a0451fe"
# Now try to break it. The X-ray runs your memory on Maya's 40 turns, with a summariser of your choice.

# %% tags=["skip-execution"] still="06_x_ray" id="a751c26eb7"
from memorylab.summarisers import labelled_behaviours
from memorylab.widgets.controls import choice

summariser = choice("The summariser", labelled_behaviours())
widgets.x_ray(SummaryBufferMemory, chat, summarize=summariser, max_tokens=500, limit=500)

# %% [markdown] id="cdbdaa5965"
# No bar crosses the limit, whichever you choose. Move **Turn** to 40 and read *Still knows* each time.
#
# - When it **fails every other time**, nothing is lost. The turns only wait a little longer.
# - When it **returns nothing**, the memory behaves like plain truncation until the summariser recovers.
# - When it **repeats everything**, the summary is cut and later facts never get in. Cutting protects the limit; only a good prompt protects the facts.

# %% [markdown] id="9fc8eb7e3b"
# ## Side by side

# %% tags=["skip-execution"] still="06_side_by_side" id="fc69447aa2"
compare_strategies(chat, rivals(), limit=500, yours=SummaryBufferMemory)

# %% [markdown] id="5b6923cd37"
# The summary buffer keeps the same facts as `SummaryMemory` with a fraction of its calls, and it alone stays within the limit. Move **Turn** to 17 and read *facts kept*: it cut the summary to make room for the log. At 18 the facts are back, because only the copy that it sent was cut.
#
# Summarising is not free, and the window still spends the fewest tokens in all. If your chats are short, or old turns never matter, it is the right choice.
#
# Here is the whole bot, on whichever model you have set. It reads the first 20 turns, and answers from its notes. With a real model, the answer is only as good as they are.

# %% tags=["skip-execution"] id="8585d93e6c"
client = connect()
try:
    memory = SummaryBufferMemory(chat.system_prompt, partial(write_summary, client), 500)
    for turn in chat.turns[:20]:
        memory.add(turn)
    request = memory.context("When does the present have to arrive?")
    reply = client.chat.completions.create(model=MODEL, messages=request, max_completion_tokens=60)
    print(f"{request[1]['content']}\n\nThe bot: {reply.choices[0].message.content}")
except NotImplementedError:
    print("Finish `SummaryBufferMemory`, then run this cell again.")

# %% [markdown] id="743024b5c6"
# ## The same idea in LangChain
#
# Many tutorials use LangChain's two summary classes. Both are deprecated, and now live in `langchain-classic`. The cell below runs them and their two successors on Maya's chat, with the same model and limit as yours, and asks them to keep the same facts. It needs the optional `langchain` extra, and takes a few seconds to import.

# %% tags=["skip-execution"] still="06_langchain" id="92b2b8faa4"
from memorylab.widgets.strategies import beside_langchain

beside_langchain(SummaryBufferMemory, chat, limit=500)

# %% [markdown] id="5d875ade27"
# - `ConversationSummaryMemory` keeps a summary and no turns: your `SummaryMemory` with `max_turns=0`. It makes a model call on every turn.
# - `ConversationSummaryBufferMemory` keeps turns up to a token limit, and summarises the rest. Its limit counts those turns and nothing else. It has one mark, not two, so it calls often. It cuts between messages, so it can part a question from its reply. It drops turns *before* summarising, so a failed call loses them.
# - `trim_messages` drops the oldest messages, like `truncate_to_budget`. It stays within the limit with no calls, and has no memory of what it dropped.
# - `SummarizationMiddleware` summarises inside an agent. Its `trigger` and `keep` are your `high` and `low`. It is the closest to yours. But `trigger` only says when to summarise: nothing cuts a summary that comes back too long.
#
# Whichever library you use, you now know what to ask of it: what does its limit count, how often does it call the model, and what happens when that call fails?
#
# > **In production.** Summarise after the reply has gone out, so that the customer never waits for it, and use a cheaper model than the one that answers. Cap the size of a message when it arrives: a single turn that is too large for the summariser fails every time. Some APIs will do this work for you, such as compaction in OpenAI's Responses API, but then you have less say in what is kept.

# %% [markdown] id="ebbce95b9d" question="q_trigger_calls"
# ## Questions
#
# **1.**

# %% answer="q_trigger_calls"
q_trigger_calls = len(range(7, 21, 5))

# %%
check("q_trigger_calls")

# %% [markdown] id="c1435657fc" question="q_trigger_retry"
# **2.**

# %% answer="q_trigger_retry"
q_trigger_retry = [1, 2, 3, 4, 5, 6]

# %%
check("q_trigger_retry")

# %% [markdown] id="b61f396439" question="q_summary_uncounted"
# **3.**

# %% answer="q_summary_uncounted"
q_summary_uncounted = 400 // 30 * 30 + 40 + 150 + 25

# %%
check("q_summary_uncounted")

# %% [markdown] id="37243d6c59"
# ## What you now know
#
# - Two marks, `high` and `low`, turn a call on every turn into a call now and then.
# - Count the summary, and cut it. Nothing else makes a limit hold.
# - Let go of turns only once a summary has taken them in.
#
# All of this lives in one Python process. In lesson 07 the process restarts, and Maya comes back.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="f156e313bb"
finish("06")
