# %% [markdown] id="f5d68c601e"
# # 04. Token-aware truncation
#
# Maya's payment page is stuck, so she does the helpful thing and pastes her browser's error log. It is one turn, like any other. Your window lets it in, and the API refuses the request.
#
# You will cut by tokens instead of turns, and then learn why you should not cut on every turn. Allow 45 minutes.

# %% id="361e0d2aae"
import memorylab
from autograder import check, finish, hint, solution
from memorylab import Message, Turn, conversation, count_tokens, flatten, is_instruction
from memorylab import message_tokens, split_turns, system, user, widgets
from memorylab.shop.conversations import pasted_log

chat = conversation(19)
chat.turns.insert(14, pasted_log())

# %% [markdown] id="0c13036f9e"
# ## Watch it break
#
# Here is a window of four turns, with a limit that it normally meets with ease.

# %% tags=["skip-execution"] still="04_window" id="654f64ea7d"
widgets.x_ray(
    memorylab.WindowMemory,
    chat,
    turn=16,
    limit=500,
    max_turns=widgets.slider("max_turns", 4, 0, 10),
)

# %% [markdown] id="7b8293d031"
# Move **Turn** across the spike. The log breaks the request that carries it, and the next four as well. Now try to cure it with **max_turns**.
#
# No value works. A window limits the number of turns, and a turn can be any size. The limit is in tokens, so the cut must be too. We call the tokens that a request may use its **budget**: the context window less the room for the reply, or less still to save money.

# %% [markdown] id="bc1e390d94"
# ## A tempting cut
#
# Why not drop the oldest message until the rest fits?


# %% tags=["skip-execution"] id="6ee793d8f0"
def drop_oldest(messages: list[Message], budget: int) -> list[Message]:
    kept = list(messages)
    while count_tokens(kept) > budget:
        del kept[1]  # spare the system prompt
    return kept


request = [system(chat.system_prompt), *flatten(chat.turns[7:9]), user("Great, how do I pay?")]

# %% tags=["skip-execution"] still="04_orphan" id="faed324b41"
widgets.show(drop_oldest(request, budget=110))

# %% [markdown] id="ccc588bf30"
# It fits, and it is broken. The tool results are there without the call that asked for them. Try the same cut at several budgets:

# %% tags=["skip-execution"] id="5c01109d46"
from openai import BadRequestError

client = memorylab.connect()
for budget in (200, 150, 110, 90, 70):
    try:
        client.chat.completions.create(
            model=memorylab.MODEL, messages=drop_oldest(request, budget), max_completion_tokens=20
        )
        print(f"budget {budget}: answered")
    except BadRequestError as error:
        print(f"budget {budget}: {error.status_code} {error.body['message'][:70]}…")

# %% [markdown] id="11cc95c859"
# It fails only when the cut happens to land inside a tool call, which is how this bug gets past a quick test. And `drop_oldest` has three more faults:
#
# - It spares only index 0. Applications also add instructions in mid-chat, such as "the customer has signed in".
# - If the question is too long, it deletes the question, and the model answers nothing in particular.
# - It counts the whole list again after each deletion. To empty 200 messages, it counts 20,100.

# %% [markdown] id="43ec9944b7"
# The last one has an easy cure. A request is 3 tokens plus the sum of its messages, so you can count each message once, with `message_tokens`, and keep a running total.

# %% tags=["skip-execution"] id="f9e68fb5f5"
count_tokens(request), 3 + sum(message_tokens(message) for message in request)

# %% [markdown] id="38fe04363c"
# ### Exercise: truncate to a token budget
#
# *About 15 lines, 20 minutes.* Return a **new** list, with its messages in their original order, for which `count_tokens(result, model)` is at most `budget`.
#
# - Keep **every instruction**, wherever it stands.
# - Keep as many of the **newest whole turns** as fit, with no gap: once a turn does not fit, no older one may stay.
# - If the instructions and the newest turn (if there is one) do not fit, raise `ValueError`. The caller can then ask the customer for a shorter message.
# - Leave `messages` unchanged, and let the work grow linearly with their number.
#
# You have the course's `split_turns(messages)`, `is_instruction(message)` and `message_tokens(message, model)`. Plan it in two steps: find how many messages survive, then pick them out of the original list. Two messages can be equal, so pick by position.


# %% answer="truncate_to_budget" export="truncation"
def truncate_to_budget(
    messages: list[Message], budget: int, model: str = memorylab.MODEL
) -> list[Message]:
    ### BEGIN SOLUTION
    used = count_tokens([message for message in messages if is_instruction(message)], model)
    surviving = 0
    for turn in reversed(split_turns(messages)):
        used += sum(message_tokens(message, model) for message in turn)
        if used > budget:
            break
        surviving += len(turn)
    if used > budget and not surviving:
        raise ValueError(f"The instructions and the newest turn need {used} tokens, of {budget}.")

    spoken = [i for i, message in enumerate(messages) if not is_instruction(message)]
    dropped = set(spoken[: len(spoken) - surviving])
    return [message for i, message in enumerate(messages) if i not in dropped]
    ### END SOLUTION


# %%
check("truncate_to_budget")

# %% [markdown] id="a4affda25c"
# ## The same chat, by tokens
#
# `TrimmedMemory` is a buffer that passes each request through your function. The budget starts just large enough for the log.

# %% tags=["skip-execution"] still="04_budget" id="f31c9c7e8d"
from memorylab.trace import TrimmedMemory

budget = widgets.slider("budget", 700, 700, 1500, step=50)
widgets.x_ray(truncate_to_budget, chat, using=TrimmedMemory, turn=16, budget=budget, limit=budget)

# %% [markdown] id="6e17252697"
# No bar crosses the line, at any **budget**. Back at 700, compare turns 14 and 16, and read the bottom line. One log has pushed out everything that the bot knew about Maya. Truncation keeps you within the limit, but it does not choose well. Lesson 05 will.

# %% [markdown] id="30b08c88ac"
# ## The prompt cache
#
# Providers keep the work that they did on your last request. If the next one **begins** with exactly the same tokens, that part is read from a cache, faster and at a discount. At OpenAI, the shared start must be at least 1,024 tokens long.
#
# The cache is not always free to fill. Some models, including this course's, charge more than the usual input price for the tokens that they write to it. A request whose start is never used again then costs more than it would with no cache.

# %% tags=["skip-execution"] id="1ba0631c30"
price = memorylab.PRICES[memorylab.MODEL]
print(f"A million input tokens, at {price.label}: ${price.input:.2f}")
print(f"Written to the cache: ${price.cache_write:.2f}. Read from it: ${price.cached_input:.2f}")

# %% [markdown] id="8eac095527"
# A buffer suits the cache perfectly, since each request is the last one plus a little. But once a chat is at its budget, truncation drops the oldest turn on almost every call, so the start keeps changing. You pay to write the cache each time, and never read it.
#
# The cure is to trim **rarely and deeply**. When a request passes `max_tokens`, cut it down to a lower mark, `trim_to`, and let it grow undisturbed. Below, the two marks start out equal, which is plain truncation.

# %% tags=["skip-execution"] still="04_cache" id="b8777b66d9"
long_chat = conversation(150)
trim_to = widgets.slider("trim_to", 2000, 500, 2000, step=100)
widgets.cache_view(memorylab.BatchedMemory, long_chat, max_tokens=2000, trim_to=trim_to)

# %% [markdown] id="e060f2deb1"
# Lower **trim_to** a step at a time, and watch the hatched bars turn solid. Then go below 1,000, and explain why the share falls again.
#
# Notice what you pay for it. At the bottom of each tooth, the bot remembers less than the budget allows.

# %% [markdown] id="fdfaf39e84"
# ### Exercise: trim in batches
#
# *About 10 lines, 12 minutes.* Write that memory. Unlike the earlier ones, its `context` may change what it holds.
#
# - `add(turn)` records a finished turn. Two memories share nothing.
# - `context(question)` returns a new list: the system message, the turns still held, then the question.
# - If that request would be **more than** `max_tokens`, first drop the fewest oldest whole turns that bring it to `trim_to` **or less**. Those turns are forgotten for good. Otherwise drop nothing.
#
# The system message and a question always fit in `trim_to`. You may use `memorylab.truncate_to_budget`, so that this exercise does not depend on the last.


# %% answer="batched_memory" export="truncation"
class BatchedMemory:
    def __init__(self, system_prompt: str, max_tokens: int, trim_to: int) -> None:
        ### BEGIN SOLUTION
        self.messages = [system(system_prompt)]
        self.max_tokens = max_tokens
        self.trim_to = trim_to
        ### END SOLUTION

    def add(self, turn: Turn) -> None:
        ### BEGIN SOLUTION
        self.messages.extend(turn)
        ### END SOLUTION

    def context(self, question: str) -> list[Message]:
        ### BEGIN SOLUTION
        request = [*self.messages, user(question)]
        if count_tokens(request) > self.max_tokens:
            request = memorylab.truncate_to_budget(request, self.trim_to)
            self.messages = request[:-1]
        return request
        ### END SOLUTION


# %%
check("batched_memory")

# %% [markdown] id="397cd43f7e"
# Here is the cache's view of your own memory.

# %% tags=["skip-execution"] still="04_cache_batched" id="1a480e7a97"
widgets.cache_view(
    BatchedMemory,
    long_chat,
    max_tokens=2000,
    trim_to=widgets.slider("trim_to", 1300, 500, 2000, 100),
)

# %% [markdown] id="cd785fa0c0"
# > **In production.** Anything that changes from call to call belongs near the **end** of the request. The current time at the top of a system prompt is enough to miss the cache on every call.

# %% [markdown] id="7f9d1a9697" question="q_no_gap"
# ## Questions
#
# **1.**

# %% answer="q_no_gap"
q_no_gap = [4, 5]

# %%
check("q_no_gap")

# %% [markdown] id="91e4e7adb5" question="q_smallest_budget"
# **2.**

# %% answer="q_smallest_budget"
q_smallest_budget = 40 + 10

# %%
check("q_smallest_budget")

# %% [markdown] id="ee9cefeca0" question="q_next_trim"
# **3.**

# %% answer="q_next_trim"
q_next_trim = next(n for n in range(51, 99) if 1500 + 100 * (n - 50) > 2000)

# %%
check("q_next_trim")

# %% [markdown] id="48eb1e4a5f"
# ## What you now know
#
# - Budget in tokens, and cut in whole turns.
# - When the newest turn cannot fit, say so. Do not send something else in silence.
# - Trim in batches, so that the start of the request stays the same.
#
# Every memory so far throws the past away. Lesson 05 keeps the gist of it.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="e2c20edf1d"
finish("04")
