# %% [markdown] id="eb7c3198d8"
# # 02. Buffer memory
#
# Maya is choosing a birthday present for her father, and she has a lot of questions. The bot resends everything, as it learned to in lesson 01, and all goes well. Then, in the middle of a sentence, it stops answering.
#
# You will build that memory, find the turn at which it breaks, and see why its bill grows faster than the chat. Allow 30 minutes.

# %% id="c30d93acf2"
from autograder import check, finish, hint, solution
from memorylab import MODEL, Message, Turn, connect, conversation, count_tokens, system, user
from memorylab import widgets

chat = conversation(120)

# %% [markdown] id="73c0b3df52"
# ## Watch it break
#
# A model accepts only so many tokens in one call: its **context window**. Real windows are large, so we shrink this one to 1,000 tokens and save ourselves a long afternoon.

# %% tags=["skip-execution"] id="9094ea3df6"
from openai import BadRequestError

client = connect(context_window=1000)
for number in (10, 20, 30):
    so_far = conversation(number).messages
    try:
        client.chat.completions.create(model=MODEL, messages=so_far[:-1], max_completion_tokens=20)
        print(f"Turn {number}: answered")
    except BadRequestError as error:
        print(f"Turn {number}: {error.status_code} {error.code}")

# %% [markdown] id="18d27673e9"
# Trying again will not help. Every later request holds this one and more, so this conversation is over for good.

# %% tags=["skip-execution"] still="02_history" id="c8af2cfe59"
widgets.show(conversation(4).messages)

# %% [markdown] id="7c4924295b"
# ## Turns
#
# The picture above shows Maya's first four turns. A **turn** is a user message, and everything that follows it up to the next one.
#
# Most turns are two messages. The third has four, because the bot called a tool to track the parcel. A bot that speaks first opens with a turn of one message, its greeting.

# %% tags=["skip-execution"] id="50b4b4f3ab"
chat.turns[2]

# %% [markdown] id="bf54faf421"
# ## Two methods
#
# Every memory in this course has the same two methods, so that one can stand in for another. A bot uses them like this:
#
# ```python
# request = memory.context(question)               # what should the model see?
# answer = call_the_model(request)
# memory.add([user(question), assistant(answer)])  # the turn is finished: record it
# ```
#
# Only `add` records. If the call fails, nothing was stored, and the customer can ask again without their question appearing twice.

# %% [markdown] id="edcfce22c1"
# ### Exercise: a memory that keeps every turn
#
# *About 5 lines, 5 minutes.* The simplest memory is a **buffer**.
#
# - `add(turn)` records a finished turn, which is a list of one or more messages.
# - `context(question)` returns a **new** list: the system prompt as a system message, every recorded message in order, then the question as a user message. It changes nothing.
# - Each `BufferMemory` serves one customer, and shares nothing with another.
#
# `system(text)` and `user(text)` make the two kinds of message.


# %% answer="buffer_memory" export="buffer"
class BufferMemory:
    def __init__(self, system_prompt: str) -> None:
        ### BEGIN SOLUTION
        self.system_prompt = system_prompt
        self.messages: list[Message] = []
        ### END SOLUTION

    def add(self, turn: Turn) -> None:
        ### BEGIN SOLUTION
        self.messages.extend(turn)
        ### END SOLUTION

    def context(self, question: str) -> list[Message]:
        ### BEGIN SOLUTION
        return [system(self.system_prompt), *self.messages, user(question)]
        ### END SOLUTION


# %%
check("buffer_memory")

# %% [markdown] id="8a12063011"
# ## What it costs
#
# The next cell plays Maya's chat to your buffer. The first chart is the size of each request. The second is the bill for all the requests so far.

# %% tags=["skip-execution"] still="02_cost_curves" id="2ec81ccbb2"
widgets.cost_curves(BufferMemory, chat, window=4000)

# %% [markdown] id="00ed82eb21"
# Move **Turns** from 40 to 80, and read the headline each time. The chat is twice as long. Is the bill twice as large?
#
# Then keep going until the request meets the dashed line, and try a larger **Context window**. It moves the wall, and the bill climbs all the faster on the way there.

# %% [markdown] id="acfe217fdc"
# ### Why the bill bends
#
# Turn 1 is sent again with every later turn, and so is turn 2. If each turn adds $t$ tokens, request $n$ holds about $n \times t$, and the first $n$ requests together hold
#
# $$t + 2t + \dots + nt \approx \frac{n^2 t}{2}.$$
#
# Each request grows **linearly**, so the bill grows **quadratically**. Twice the turns send about four times the tokens.

# %% tags=["skip-execution"] id="a9b0ecaeab"
messages = chat.messages
sizes = [count_tokens(messages[: i + 1]) for i, m in enumerate(messages) if m["role"] == "user"]
for n in (30, 60, 120):
    print(
        f"{n:>3} turns: last request {sizes[n - 1]:>5,} tokens, all together {sum(sizes[:n]):>7,}"
    )

# %% [markdown] id="90078a91ba"
# ## The reply needs room too
#
# The window holds the request **and** the reply. `max_completion_tokens` reserves room for the reply, and the API refuses unless both fit. Here is a request that fits the window with ease, sent twice.

# %% tags=["skip-execution"] id="93bc6f925d"
request = [system(chat.system_prompt), *chat.turns[0], *chat.turns[1], user("What is my name?")]
small = connect(context_window=150)
for reply_room in (20, 60):
    try:
        small.chat.completions.create(
            model=MODEL, messages=request, max_completion_tokens=reply_room
        )
        outcome = "answered"
    except BadRequestError as error:
        outcome = error.code
    print(f"{count_tokens(request)} + {reply_room} tokens in a window of 150: {outcome}")

# %% [markdown] id="18dd6c3230"
# ### Exercise: the turn that overflows
#
# *About 6 lines, 8 minutes.* Predict the failure before a customer meets it. Return the number of the first turn that a buffer could not send, counting from 1, or `None` if it could send them all.
#
# - A turn's request is the system message, all the earlier turns, and this turn's question. Here every turn opens with its question. If this turn's question has a `name`, you may count it or not, since a buffer's `context` takes only the text.
# - It overflows when its tokens plus `reply_room` are **more than** `window`.
#
# `count_tokens` here is the course's own, so this works even if you skipped lesson 01.


# %% answer="first_overflow"
def first_overflow(
    system_prompt: str, turns: list[Turn], window: int, reply_room: int
) -> int | None:
    ### BEGIN SOLUTION
    history = [system(system_prompt)]
    for number, turn in enumerate(turns, start=1):
        if count_tokens([*history, turn[0]]) + reply_room > window:
            return number
        history += turn
    return None
    ### END SOLUTION


# %%
check("first_overflow")

# %% [markdown] id="61100084ad"
# ## Store more than you send
#
# Sooner or later you will want to keep notes on a message: when it arrived, or what a support agent thought of it. The tempting place is the message's own dict.

# %% tags=["skip-execution"] id="7085e451e6"
stored = [
    user("Where is my parcel?") | {"timestamp": "09:41", "agent_note": "has complained twice"}
]
try:
    client.chat.completions.create(model=MODEL, messages=stored, max_completion_tokens=40)
except BadRequestError as error:
    print(f"{error.status_code} {error.code}")

# %% [markdown] id="15e1ded72e"
# Some servers refuse a key that they do not know, as this one did. Others ignore it, which is worse: nothing tells you that your private notes are leaving the building.

# %% [markdown] id="c271e59f4d"
# ### Exercise: send only what the API knows
#
# *About 2 lines, 3 minutes.* Return the same messages in the same order, each with only those of these keys that it has: `role`, `content`, `name`, `tool_calls` and `tool_call_id`.
#
# Keep their values as they are, even `None`. Leave the stored messages unchanged, since you still want the notes.


# %% answer="sendable"
def sendable(messages: list[Message]) -> list[Message]:
    ### BEGIN SOLUTION
    known = {"role", "content", "name", "tool_calls", "tool_call_id"}
    return [{key: value for key, value in message.items() if key in known} for message in messages]
    ### END SOLUTION


# %%
check("sendable")

# %% [markdown] id="04c645dc79"
# > **In production.** A buffer is the right memory for a chat that is sure to be short: it loses nothing and has nothing to tune. OpenAI's Responses API can hold the buffer for you, on its server. That spares you the list but not the bill, since the earlier turns still count as input on every call.

# %% [markdown] id="66cb50790f" question="q_buffer_total"
# ## Questions
#
# **1.**

# %% answer="q_buffer_total"
q_buffer_total = 50 + 80 + 110 + 140 + 170

# %%
check("q_buffer_total")

# %% [markdown] id="e01f0cacc1" question="q_buffer_refused"
# **2.**

# %% answer="q_buffer_refused"
q_buffer_refused = next(turn for turn in range(1, 99) if 50 + 30 * (turn - 1) + 80 > 400)

# %%
check("q_buffer_refused")

# %% [markdown] id="de0167d859" question="q_buffer_bug"
# **3.**

# %% answer="q_buffer_bug"
q_buffer_bug = 1 + 3 + 3 + 1

# %%
check("q_buffer_bug")

# %% [markdown] id="5213373ba6"
# ## What you now know
#
# - A memory decides what the model sees: `context` builds a request, and `add` records a turn.
# - A buffer forgets nothing. Its requests grow linearly and its bill quadratically, until the window is full.
# - The window must hold the reply as well as the request.
#
# To go on for ever, a memory has to forget. Lesson 03 forgets the oldest turns first.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="0e2312cf7e"
finish("02")
