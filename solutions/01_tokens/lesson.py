# %% [markdown] id="f7c9a39f47"
# # 01. Stateless models and tokens
#
# You are building the support bot of Senja Coffee, a small online shop in Bandung. Its first customer, Maya, gives her name. One message later, the bot has no idea who she is.
#
# You will find out why, fix it, and work out what the fix costs. Allow 40 minutes. Run each cell with **Shift+Enter**.

# %% id="9c35976cb4"
import tiktoken
from openai import OpenAI

import memorylab
from autograder import check, finish, hint, solution
from memorylab import MODEL, Message, assistant, conversation, system, text_tokens, user, widgets
from memorylab.prices import PRICES, Price

# %% [markdown] id="deb48ee1c5"
# ## Watch it forget
#
# This is the real `openai` client. Behind it is a **practice model** on your own machine: free, instant, and no cleverer than quoting what it was sent.
#
# Every request names a model. `MODEL` holds the name of the OpenAI model that this course uses. Providers retire their models, so keep that name in one place in your own code too.

# %% tags=["skip-execution"] id="f851f3a9d0"
client = memorylab.connect()

for text in ("Hi! My name is Maya.", "What is my name?"):
    response = client.chat.completions.create(
        model=MODEL, messages=[user(text)], max_completion_tokens=60
    )
    print(f"Maya: {text}\nBot:  {response.choices[0].message.content}")

# %% tags=["skip-execution"] still="01_alone" id="fc8d0bc57f"
widgets.show([user("What is my name?")])

# %% [markdown] id="409ef60087"
# That one message is all that the second call contained. A model is **stateless**: it keeps nothing between calls. The practice model admits that it cannot tell. A real one may well invent a name.
#
# So a chat bot that seems to remember is being told the whole story again, every time.

# %% [markdown] id="e89b837842"
# ## Messages
#
# A request is a list of **messages**. Each is a dict with a `role` and a `content`. The helpers `system`, `user` and `assistant` only save you the typing.

# %% tags=["skip-execution"] id="99df8221be"
story = [
    system("You are the support assistant of Senja Coffee."),  # your instructions to the model
    user("Hi! My name is Maya."),  # the customer
    assistant("Hello! How can I help?"),  # what the model said earlier
    user("What is my name?"),
]
story

# %% tags=["skip-execution"] id="5a1d8baef8"
response = client.chat.completions.create(model=MODEL, messages=story, max_completion_tokens=60)
response.choices[0].message.content

# %% [markdown] id="fceb5d14b8"
# ### Exercise: a call that remembers
#
# *About 5 lines, 5 minutes.* Write `ask`, which keeps that story up to date.
#
# - Call the model once, as above, with `model=MODEL`, sending the messages of `history` and then `question` as a user message.
# - Add the question and the reply to `history` itself, as a user and an assistant message. Return the reply's text.
# - If the call raises an error, let it, and leave `history` as it was.
#
# Replace the two placeholder lines with your code. Run the cell, then the `check` below it.


# %% answer="resend_history"
def ask(client: OpenAI, history: list[Message], question: str) -> str:
    ### BEGIN SOLUTION
    response = client.chat.completions.create(model=MODEL, messages=[*history, user(question)])
    reply = response.choices[0].message.content
    history.extend([user(question), assistant(reply)])
    return reply
    ### END SOLUTION


# %%
check("resend_history")

# %% [markdown] id="c9da1b52ce"
# Check as often as you like. If you are stuck, run `hint("resend_history")` in a new cell: hints come one at a time, and cost nothing.
#
# That list is a memory, the simplest there is. The rest of this course is about its one flaw: it only grows. To see how much that matters, we need a unit.

# %% [markdown] id="1d35bdf041"
# ## Tokens
#
# A model reads **tokens**: pieces of text from a fixed vocabulary. Every limit and every price is in tokens. Below, each box is one token, and a dot is a space.

# %% tags=["skip-execution"] still="01_inspector" id="543d54bdd2"
widgets.token_inspector()

# %% [markdown] id="6f45685ba7"
# The two sentences mean the same. Try these:
#
# 1. Switch the tokenizer to the older **gpt-4**. Which language pays more for the change?
# 2. Type an order number, such as `SC-48213`, and then an emoji.
# 3. Type `coffee`, `Coffee` and `COFFEE`.
#
# Common words are one token each. Rarer words, codes and many words that are not English come in pieces. So you cannot budget by words or characters, least of all when your customers write in Indonesian.

# %% [markdown] id="f0043dc604"
# `tiktoken` is the library that does the splitting. Ask it for a model's encoding, and count what comes back.

# %% tags=["skip-execution"] id="e3c7315d9a"
tiktoken.encoding_for_model(MODEL).encode_ordinary("Pesanan saya belum sampai.")

# %% [markdown] id="716781b341"
# Why `encode_ordinary`, and not `encode`? A few **special tokens**, such as `<|endoftext|>`, steer the model. When a customer types those characters they are only text, but `encode` takes fright. One curious customer could crash your bot.

# %% tags=["skip-execution"] id="c733ebb0eb"
try:
    tiktoken.encoding_for_model(MODEL).encode("What does <|endoftext|> mean?")
except ValueError as error:
    print("ValueError:", str(error).splitlines()[0])

# %% [markdown] id="b0011a6939"
# ## A request is more than its text
#
# Each message travels in a frame that marks where it starts and ends, and the request closes with a few tokens that prime the reply. Messages also come in more shapes than you have seen so far:

# %% tags=["skip-execution"] still="01_shapes" id="d2da1ba1ab"
shapes = [
    {"role": "user", "name": "maya", "content": "Where is my parcel?"},
    {
        "role": "assistant",
        "content": None,  # it says nothing, and calls one of your functions instead
        "tool_calls": [
            {
                "id": "call_1",
                "type": "function",
                "function": {"name": "track", "arguments": '{"order": "SC-48213"}'},
            }
        ],
    },
    {"role": "tool", "tool_call_id": "call_1", "content": "delivered"},
    {
        "role": "user",
        "content": [
            {"type": "text", "text": "It came like this:"},
            {"type": "image_url", "image_url": {"url": "parcel.png"}},
        ],
    },
]
widgets.show(shapes)

# %% [markdown] id="7a0c93a753"
# ### Exercise: count a request's tokens
#
# *About 15 lines, 15 minutes.* A request costs **3** tokens, plus this for each message:
#
# | Part of the message | Tokens |
# |---|---|
# | Its frame | 3 |
# | `role` | those of its text |
# | `content`, a string | those of its text |
# | `content`, a list | those of each part of type `"text"`, encoded separately |
# | `content`, `None` | 0 |
# | `name`, if it has one | those of its text, plus 1 |
# | each of its `tool_calls`, if any | those of the function's `name`, plus those of its `arguments` |
#
# Nothing else counts. Use the encoding of `model`, and treat text that spells a special token as ordinary text. Start with plain messages, run the check, and let it lead you through the rest.


# %% answer="count_tokens"
def count_tokens(messages: list[Message], model: str = MODEL) -> int:
    ### BEGIN SOLUTION
    encoding = tiktoken.encoding_for_model(model)
    total = 3
    for message in messages:
        texts = [message["role"]]
        content = message.get("content")
        if isinstance(content, str):
            texts.append(content)
        elif isinstance(content, list):
            texts += [part["text"] for part in content if part["type"] == "text"]
        if "name" in message:
            texts.append(message["name"])
            total += 1
        for call in message.get("tool_calls", []):
            texts += [call["function"]["name"], call["function"]["arguments"]]
        total += 3 + sum(len(encoding.encode_ordinary(text)) for text in texts)
    return total
    ### END SOLUTION


# %%
check("count_tokens")

# %% [markdown] id="6e62d3a09e"
# For text and names, that is the formula that OpenAI published for its GPT-4 models. A newer model may differ by a few tokens. For tool calls there is no formula, so ours is an estimate, and pictures have a price that we ignore. Count before you send, leave a margin, and trust `response.usage` afterwards.
#
# Here is the inspector again, now counting with your function. How much of a one-word request is the word?

# %% tags=["skip-execution"] still="01_inspector_request" id="ba6e4b45c4"
widgets.token_inspector(count_tokens, english="Thanks!", indonesian="Makasih!")

# %% [markdown] id="2c65f84e84"
# ## From tokens to money
#
# Providers charge for **input** tokens, which you send, and at a higher rate for **output** tokens, which the model writes. Prices are in US dollars for a million tokens. They change, so treat these as an example. Lesson 04 explains the two prices for the cache.

# %% tags=["skip-execution"] id="f6053e9a96"
print(MODEL, PRICES[MODEL])

# %% [markdown] id="05de6a1480"
# ### Exercise: what a conversation costs
#
# *About 6 lines, 8 minutes.* `messages` is a finished chat of plain text messages. Return what it cost in dollars, unrounded.
#
# - Each assistant message was the reply to one call.
# - That call's input was **every message before the reply**, at `price.input`. Count it with `memorylab.count_tokens(...)`, the course's own, so that this exercise does not depend on the last.
# - Its output was the reply's text alone, at `price.output`. Count it with `text_tokens(text)`.


# %% answer="conversation_cost"
def conversation_cost(messages: list[Message], price: Price) -> float:
    ### BEGIN SOLUTION
    cost = 0.0
    for position, message in enumerate(messages):
        if message["role"] == "assistant":
            cost += memorylab.count_tokens(messages[:position]) * price.input
            cost += text_tokens(message["content"]) * price.output
    return cost / 1_000_000
    ### END SOLUTION


# %%
check("conversation_cost")

# %% [markdown] id="c710dc6f58"
# ## Why not send everything?
#
# Some models accept a million tokens in one request. Why not resend every word that a customer has ever said? Here is the cost of the input to **one** reply, at the rate above, and of ten thousand such replies a day. The real bill can be higher: above 272,000 tokens, this model's input rate doubles.

# %% tags=["skip-execution"] id="db901b0f81"
for tokens in (memorylab.count_tokens(conversation(20).messages), 100_000, 1_000_000):
    dollars = tokens * PRICES[MODEL].input / 1_000_000
    print(f"{tokens:>9,} tokens: ${dollars:.4f} a reply, ${dollars * 10_000:>6,.0f} a day")

# %% [markdown] id="80a5b0b553"
# The first line is Maya's whole chat of twenty turns. The last is a bill that no coffee shop can pay.
#
# There is a cost in time too. A model reads the whole request before it writes its first word, so a longer request means a longer wait. A large window raises the ceiling, but you still have to choose what goes in. That choice is what **memory** means in this course.

# %% [markdown] id="ede2b4772c" question="q_request_size"
# ## Questions
#
# Replace each `...` with your answer, and run the check.
#
# **1.**

# %% answer="q_request_size"
q_request_size = 3 + (3 + 1 + 10) + (3 + 1 + 6)

# %%
check("q_request_size")

# %% [markdown] id="e0dd043506" question="q_messages_sent"
# **2.**

# %% answer="q_messages_sent"
q_messages_sent = [2, 4, 6, 8]

# %%
check("q_messages_sent")

# %% [markdown] id="9580cea938" question="q_who_knows"
# **3.**

# %% answer="q_who_knows"
q_who_knows = [1, 3]

# %%
check("q_who_knows")

# %% [markdown] id="42ed36bb7b"
# ## What you now know
#
# - A model knows only what is in the request. Memory is your code, choosing what to send.
# - Requests are measured in tokens, and the same meaning can take more of them in another language.
# - You pay for the history again on every call.
#
# Lesson 02 follows a chat that resends everything, to its end.
#
# **Save the notebook** (Ctrl+S, or Cmd+S), then run the last cell. It grades the saved file from a clean start, exactly as an instructor would.

# %% tags=["skip-execution"] id="db4f86d4c5"
finish("01")
