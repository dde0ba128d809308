# %% [markdown] id="02121ee4f4"
# # 03. Window memory
#
# A buffer grows until the API refuses it. The obvious cure is to send only the end of the chat, and the obvious code for that is `messages[-6:]`. It fails in two ways.
#
# You will build a window that does not, and then a test that proves it. Allow 40 minutes.

# %% id="1273084dc2"
from collections import deque
from collections.abc import Callable

import memorylab
from autograder import check, finish, hint, solution
from memorylab import MODEL, connect, conversation, widgets
from memorylab.messages import Memory, Message, Turn, flatten, is_instruction, system, user

chat = conversation(20)

# %% [markdown] id="acefe70832"
# ## Watch it break
#
# Maya is four turns into her chat and asks a fifth question. We keep the last four messages, and add hers.

# %% tags=["skip-execution"] still="03_slice" id="591a077858"
so_far = [system(chat.system_prompt), *flatten(chat.turns[:4])]
sliced = [*so_far[-4:], user("When will it arrive?")]
widgets.show(sliced)

# %% [markdown] id="5157f55252"
# The system prompt has gone, so the bot no longer knows whom it works for. And the request opens on a tool's result, without the call that asked for it. Here is what the API makes of that.

# %% tags=["skip-execution"] id="a9f598b0b2"
from openai import BadRequestError

try:
    connect().chat.completions.create(model=MODEL, messages=sliced)
except BadRequestError as error:
    print(error.status_code, error.body["message"])

# %% [markdown] id="1d0d75f501"
# ## Cut between turns
#
# Both faults come from treating all messages alike. There are two kinds.
#
# - **Instructions** have the role `system` or `developer`. They tell the model how to behave, and must never be dropped. `is_instruction(message)` recognises them.
# - Everything else belongs to a **turn**, which only makes sense whole. Between two turns is the one safe place to cut.

# %% [markdown] id="5d2cddc2bf"
# ### Exercise: split messages into turns
#
# *About 8 lines, 8 minutes.* Return a list of turns, each a list of messages, in their original order.
#
# - Each user message starts a new turn, which runs up to the next user message.
# - Whatever the assistant says before the first user message is one turn of its own.
# - Instructions belong to no turn, wherever they stand. Leave them out.
# - No turn is empty, and `messages` is left unchanged.


# %% answer="split_turns" export="window memorylab.histories.turns"
def split_turns(messages: list[Message]) -> list[Turn]:
    ### BEGIN SOLUTION
    turns: list[Turn] = []
    for message in messages:
        if is_instruction(message):
            continue
        if message["role"] == "user" or not turns:
            turns.append([])
        turns[-1].append(message)
    return turns
    ### END SOLUTION


# %%
check("split_turns")

# %% [markdown] id="712826bc85"
# You will want `split_turns` whenever you are handed a flat list of messages, as you will be in lesson 04. A memory has an easier life, because `add` gives it one whole turn at a time.

# %% [markdown] id="a3ba6c6de6"
# ### Exercise: a memory of the newest turns
#
# *About 5 lines, 8 minutes.* A **window** is a buffer that lets its oldest turns go.
#
# - `add(turn)` records a finished turn, of any number of messages.
# - `context(question)` returns a new list: the system message, exactly the newest `max_turns` whole turns (all of them while there are fewer), then the question. It changes nothing.
# - `max_turns` may be 0. Two memories share nothing.
#
# `flatten(turns)` joins turns into one list of messages, and `deque` is imported in case you want it.


# %% answer="window_memory" export="window"
class WindowMemory:
    def __init__(self, system_prompt: str, max_turns: int) -> None:
        ### BEGIN SOLUTION
        self.system_prompt = system_prompt
        self.turns: deque[Turn] = deque(maxlen=max_turns)
        ### END SOLUTION

    def add(self, turn: Turn) -> None:
        ### BEGIN SOLUTION
        self.turns.append(list(turn))
        ### END SOLUTION

    def context(self, question: str) -> list[Message]:
        ### BEGIN SOLUTION
        return [system(self.system_prompt), *flatten(self.turns), user(question)]
        ### END SOLUTION


# %%
check("window_memory")

# %% [markdown] id="2a2b5feadd"
# ## Look inside the requests
#
# This **X-ray** has one bar for each request that your window builds. Below the bars, it opens up the request that you choose.

# %% tags=["skip-execution"] still="03_x_ray" id="fa36b6287a"
widgets.x_ray(WindowMemory, chat, limit=300, max_turns=widgets.slider("max_turns", 4, 0, 20))

# %% [markdown] id="067f67c893"
# Three things to try:
#
# 1. Move **Turn** from 1 to 20. The bars stop growing. Watch the bottom line, and find the turn at which the bot forgets Maya's name.
# 2. Stay at turn 20, and raise **max_turns** until it knows her name again. What have you rebuilt?
# 3. Find the largest **max_turns** that keeps every bar under the limit.

# %% [markdown] id="4bf62cdf27"
# ## The price of a window
#
# A window's requests stay about the same size, so its bill grows linearly. What it pays with is facts. It drops by age, and age says nothing about importance: "Hmm, let me think" outlives the order number.

# %% tags=["skip-execution"] id="61b0a12b94"
for max_turns in (4, 20):
    memory = memorylab.WindowMemory(chat.system_prompt, max_turns)
    for turn in chat.turns:
        memory.add(turn)
    request = memory.context("What is my order number?")
    reply = connect().chat.completions.create(
        model=MODEL, messages=request, max_completion_tokens=40
    )
    print(f"max_turns={max_turns}: {reply.choices[0].message.content}")

# %% [markdown] id="3b4002318a"
# ## The 20-turn check
#
# Memory bugs hide from short tests. For three turns, a window and a buffer build exactly the same requests. So the check that you ran above sends **20 turns and looks at every request**.
#
# Here is what it says about a buffer that poses as a window. This one is meant to fail.

# %% tags=["skip-execution"] id="175c90e278"
check("window_memory", answer=lambda prompt, max_turns: memorylab.BufferMemory(prompt))

# %% [markdown] id="47987a0f38"
# At work nobody will hand you that check, so it is worth being able to write it. A pytest test is a function whose name starts with `test_`. It passes by returning, and fails when an `assert` does. This one is too weak to catch anything much:
#
# ```python
# def test_first_request(make_memory):
#     memory = make_memory("Be brief.", 4)
#     assert len(memory.context("Hello")) == 2
# ```

# %% [markdown] id="442ae05733"
# ### Exercise: the 20-turn check, as your own test
#
# *About 8 lines, 12 minutes.* `make_memory(system_prompt, max_turns)` builds the window under test. Choose a `max_turns` from 2 to 10, and play it the 20 turns of `chat.turns`, which include tool calls. A turn's question is `turn[0]["content"]`. Test 20 requests: one before each `add`, or one after each.
#
# We run your test on right windows, which it must pass, and on many faulty ones. It must fail any window that, **at any of the 20 turns**,
#
# - does not send exactly the newest `max_turns` whole turns, or
# - does not put the system message first and the question last, each with its own role and its exact text.


# %% answer="twenty_turn_test"
def test_twenty_turns(make_memory: Callable[[str, int], Memory]) -> None:
    ### BEGIN SOLUTION
    memory = make_memory(chat.system_prompt, 4)
    for done, turn in enumerate(chat.turns):
        newest = chat.turns[max(0, done - 4) : done]
        expected = [system(chat.system_prompt), *flatten(newest), turn[0]]
        assert memory.context(turn[0]["content"]) == expected, f"wrong request at turn {done + 1}"
        memory.add(turn)
    ### END SOLUTION


# %%
check("twenty_turn_test")

# %% [markdown] id="fcb3d891e0"
# Now hand it to pytest itself, with `make_memory` as a fixture that gives first a window and then a buffer. One pass and one failure is the result to hope for. A test that you have never seen fail has told you nothing.

# %% tags=["skip-execution"] id="2e650d0a07"
from memorylab.pytest_demo import run_pytest

run_pytest(
    test_twenty_turns,
    window=memorylab.WindowMemory,
    buffer=lambda prompt, max_turns: memorylab.BufferMemory(prompt),
)

# %% [markdown] id="9c728f2521"
# > **In production.** A window suits chats in which only the recent past matters. Some agents add a small pinned block that never slides out, and let the model edit it, as MemGPT and Letta do. A customer's name would go there.

# %% [markdown] id="f20e0eeff4" question="q_window_length"
# ## Questions
#
# **1.**

# %% answer="q_window_length"
q_window_length = 1 + (2 + 5 + 2) + 1

# %%
check("q_window_length")

# %% [markdown] id="93266be19e" question="q_window_forgets"
# **2.**

# %% answer="q_window_forgets"
q_window_forgets = 4 + 5

# %%
check("q_window_forgets")

# %% [markdown] id="853e557cf2" question="q_window_bug"
# **3.**

# %% answer="q_window_bug"
q_window_bug = [min(6, max_turns - 1) for max_turns in (1, 4, 9)]

# %%
check("q_window_bug")

# %% [markdown] id="bf03f38596"
# ## What you now know
#
# - Keep the instructions, and cut only between turns.
# - A window keeps requests small by forgetting the oldest turns, however much they mattered.
# - Test a memory over a long chat, at every turn.
#
# A window counts turns, but the API counts tokens. In lesson 04, one pasted log shows the difference.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="bc3fae0664"
finish("03")
