# %% [markdown] id="d3ad5f464b"
# # 14. Facts that change
#
# Customers move house and change their minds. In this lesson a model reads each message and writes down the facts in it. Your code checks those facts and stores each one with its dates. Then the bot knows what is true now, and what was true before. Allow 45 minutes.

# %% id="055d3aa5f5"
import json
import re
import sqlite3
from datetime import date, timedelta
from typing import Literal

import openai
from openai import OpenAI
from pydantic import BaseModel, ConfigDict, ValidationError

from autograder import check, finish, hint, solution
from memorylab import MODEL, connect, system, user

# %% [markdown] id="fb23ca21ed"
# ## Search finds the old address
#
# Maya has sent eight messages since January. Now she asks where she lives. The bot searches her messages by keyword, and sends the best match to the model.

# %% tags=["skip-execution"] still="14_stale_search" id="3bb5b5b95f"
from memorylab.widgets.timeline import fact_timeline, stale_search

stale_search("Where do I live?")

# %% [markdown] id="7e0ef8276f"
# The answer is wrong. Maya moved in turn 4, but that message shares no word with the question, so it was not sent.
#
# A search compares a message with the question. It does not know that one message cancels another. So we will do that work earlier, when each message arrives. This timeline shows the result that you are going to build.

# %% tags=["skip-execution"] still="14_timeline" id="2400fc470b"
fact_timeline()

# %% [markdown] id="f9a5014970"
# Move the **Date** slider past 18 March. The city changes to Surabaya, and Bogor stays on the timeline as a fact that has ended.
#
# ## Ask the model for data
#
# Code cannot rely on a reply in free text. With **structured output**, the request includes a **schema**: a description of the JSON that the reply must be. `chat.completions.parse` makes the schema from a pydantic class, and turns the reply into an object of that class.


# %% tags=["skip-execution"] id="979b999675"
class Customer(BaseModel):
    name: str
    city: str | None


client = connect()
hello = [user("Hello, my name is Maya and I live in Bogor.")]
reply = client.chat.completions.parse(model=MODEL, messages=hello, response_format=Customer)
print(reply.choices[0].message.content)
reply.choices[0].message.parsed

# %% [markdown] id="62cd51efde"
# A schema does not make every reply usable. The reply can be cut off before its JSON ends, and the model can refuse. The next cell causes both. (The practice model refuses any field that it has no pattern for. A real model refuses harmful requests.)


# %% tags=["skip-execution"] id="cdcc79acaf"
class Mood(BaseModel):
    mood: str


try:
    client.chat.completions.parse(
        model=MODEL, messages=hello, response_format=Customer, max_completion_tokens=4
    )
except openai.LengthFinishReasonError as error:
    print("Cut off:", error.completion.choices[0].message.content)

reply = client.chat.completions.parse(model=MODEL, messages=hello, response_format=Mood)
print("Parsed: ", reply.choices[0].message.parsed)
print("Refusal:", reply.choices[0].message.refusal)

# %% [markdown] id="b7539bbb0a"
# | The reply | What `parse` does |
# |---|---|
# | Was cut off by the token limit | Raises `openai.LengthFinishReasonError` |
# | Was cut off by the provider's content filter | Raises `openai.ContentFilterFinishReasonError` |
# | Is not JSON, or does not fit the schema | Raises pydantic's `ValidationError`, which is a kind of `ValueError` |
# | Is a refusal, or is empty | Raises nothing. `message.parsed` is `None` |
# | Fits the schema, but holds a value that the model invented | Notices nothing |
#
# The last row is the dangerous one, because a stored mistake comes back in every later chat. So we tell the model to copy the customer's own words, and we check that it did.
#
# Here is our schema. It allows only four attributes. Otherwise a model could write `city` today and `town` tomorrow, and the new fact would not replace the old one.


# %% export="memorylab.shop.facts" id="fd144f042d"
class Fact(BaseModel):
    model_config = ConfigDict(extra="forbid")

    attribute: Literal["city", "coffee", "payment", "delivery_day"]
    value: str
    is_true: bool  # False for "I no longer live in Bogor"


class Facts(BaseModel):
    model_config = ConfigDict(extra="forbid")

    facts: list[Fact]


EXTRACT_PROMPT = (
    "List the facts that the customer states about themselves, in the order stated. "
    "Copy each value exactly from their message. "
    "If they say that a value is not true, or is no longer true, set is_true to false."
)

# %% [markdown] id="1148bb9c78"
# ### Exercise: extract facts
#
# *About 12 lines, 10 minutes.* `text` is one message from a customer.
#
# - Make one request with `client.chat.completions`, to `MODEL`, with `Facts` as its schema.
# - Send two messages: `EXTRACT_PROMPT` as a system message, then `text`, unchanged, as a user message.
# - Return the reply's list of `Fact`, unchanged. The list may be empty.
# - Raise `ValueError` for each of the first four rows of the table above. An unusable reply is not the same as "no facts".
# - Also raise `ValueError` if any value is blank (empty, or only spaces), or does not occur in `text`. Ignore capital letters when you compare.
# - Let any other error through unchanged, such as a rate limit. The caller may want to wait and try again.


# %% answer="extract_facts" export="facts"
def extract_facts(client: OpenAI, text: str) -> list[Fact]:
    """The facts that `text` states. Raises ValueError if the model's reply cannot be used."""
    ### BEGIN SOLUTION
    try:
        reply = client.chat.completions.parse(
            model=MODEL,
            messages=[
                {"role": "system", "content": EXTRACT_PROMPT},
                {"role": "user", "content": text},
            ],
            response_format=Facts,
        )
    except (openai.LengthFinishReasonError, openai.ContentFilterFinishReasonError) as error:
        raise ValueError("the reply was cut off") from error
    parsed = reply.choices[0].message.parsed
    if parsed is None:
        raise ValueError("the model refused, or wrote nothing")
    for fact in parsed.facts:
        if not fact.value.strip() or fact.value.lower() not in text.lower():
            raise ValueError(f"the customer did not say {fact.value!r}")
    return parsed.facts
    ### END SOLUTION


# %%
check("extract_facts")

# %% [markdown] id="8444d32867"
# ## Keep the old fact, with its dates
#
# Lesson 11 wrote each new fact over the old one. That loses the past: if a parcel from February is missing, the bot needs February's address.
#
# So each row gets a **validity period**: the days on which it was true. It starts on `valid_from`. It stops just before `valid_to`, so `valid_to` is the first day on which it was **not** true. A row whose `valid_to` is `NULL` is **current**: it is still true.
#
# Each row also keeps its **source turn**, the number of the turn that stated it. If the bot is wrong, you can find the message that it relied on.


# %% export="memorylab.shop.facts" id="58092c2811"
def open_facts() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.execute("""CREATE TABLE facts (
        user_id TEXT NOT NULL, attribute TEXT NOT NULL, value TEXT NOT NULL,
        valid_from TEXT NOT NULL, valid_to TEXT, turn INTEGER NOT NULL)""")
    return db


# %% [markdown] id="9a67f47a80"
# Days are stored as text, such as `"2027-03-18"`, which `day.isoformat()` gives. Text in this form sorts in date order, so SQL can compare it with `<`.
#
# To **reconcile** a fact is to compare it with the current row and decide what to do. Replacing a fact takes two writes: end the old row, and add the new one. Watch what happens when the second write fails.

# %% tags=["skip-execution"] id="584109166a"
db = open_facts()
db.execute("INSERT INTO facts VALUES ('maya', 'city', 'Bogor', '2027-01-11', NULL, 1)")
db.execute("UPDATE facts SET valid_to = '2027-03-18'")
db.commit()
try:
    db.execute("INSERT INTO facts VALUES ('maya', 'city', NULL, '2027-03-18', NULL, 4)")
except sqlite3.Error as error:
    print("The second write failed:", error)
print("Current rows:", db.execute("SELECT * FROM facts WHERE valid_to IS NULL").fetchall())

# %% [markdown] id="b1ea755062"
# Now Maya has no city at all. The bot has lost both the old fact and the new one. As in lesson 07, writes that belong together go in one transaction. `with db:` commits when its block ends, and undoes every write if the block raises an error.
#
# There is a second way to lose both. "Surabaya from now on, forget Bogor" gives two facts: Surabaya is true, then Bogor is not. If the second one ends *whichever* city is current, it ends Surabaya. A fact that is not true may end only a row with the **same value**.
#
# ### Exercise: reconcile
#
# *About 22 lines, 13 minutes.* `facts` come from one message, sent on `day` in turn number `turn`. `db` has the table above. A user has at most one current row for each attribute, and `day` is never earlier than a day in their rows.
#
# Compare each fact with this user's current row for the same attribute:
#
# | `is_true` | The current row | Action | What to write |
# |---|---|---|---|
# | `True` | There is none | `"add"` | A new row |
# | `True` | Has another value | `"replace"` | End that row, and add a new row |
# | `True` | Has the same value | `"nothing"` | Nothing |
# | `False` | Has the same value | `"retract"` | End that row |
# | `False` | Has another value, or there is none | `"nothing"` | Nothing |
#
# - Take the facts in order, so that each one sees the writes of those before it. Return the list of their actions.
# - A new row holds the value exactly as given, `day` as `valid_from`, `NULL` as `valid_to`, and `turn`.
# - To end a row, set its `valid_to` to `day`. Change nothing else, and never delete a row.
# - Two values are the same if they are equal when you ignore capital letters. Ids must match exactly. Both can hold any text.
# - Commit all the writes together. If one fails, let the error through, with none of them saved and no transaction open.


# %% answer="reconcile_facts" export="facts"
def reconcile_facts(
    db: sqlite3.Connection, user_id: str, facts: list[Fact], day: date, turn: int
) -> list[str]:
    """Store the facts of one message. Returns the action that was taken for each."""
    ### BEGIN SOLUTION
    current = "user_id = ? AND attribute = ? AND valid_to IS NULL"
    actions = []
    with db:
        for fact in facts:
            slot = (user_id, fact.attribute)
            row = db.execute(f"SELECT value FROM facts WHERE {current}", slot).fetchone()
            same = row is not None and row[0].lower() == fact.value.lower()
            if fact.is_true and not same:
                action = "replace" if row else "add"
            elif not fact.is_true and same:
                action = "retract"
            else:
                action = "nothing"
            if action in ("replace", "retract"):
                end = f"UPDATE facts SET valid_to = ? WHERE {current}"
                db.execute(end, (day.isoformat(), *slot))
            if action in ("replace", "add"):
                add = "INSERT INTO facts VALUES (?, ?, ?, ?, NULL, ?)"
                db.execute(add, (*slot, fact.value, day.isoformat(), turn))
            actions.append(action)
    return actions
    ### END SOLUTION


# %%
check("reconcile_facts")

# %% [markdown] id="b16eb0cebc"
# The timeline now runs your two functions. Type new messages in the box, one on each line, and read the action for each. They are dated from 1 June onwards. Try these:
#
# 1. `Medan from now on, forget Surabaya.` Maya should keep Medan.
# 2. `I no longer like Gayo.` Nothing should change, because her current coffee is Toraja.
# 3. `I visited Malang.` The practice model takes this for a move. It knows only a few patterns and a short list of cities, coffees and ways to pay. A real model makes fewer such mistakes, but it makes some.

# %% tags=["skip-execution"] still="14_your_timeline" id="f24f9a4fe5"
fact_timeline(extract_facts, reconcile_facts)

# %% [markdown] id="45d86a8fdf"
# ## Where did I live in March?
#
# March has two answers, because Maya moved on the 18th. A row belongs in the answer if its validity period and March have at least one day in common. The rows at the edges need care:
#
# | `valid_from` | `valid_to` | Days in March | In the answer? |
# |---|---|---|---|
# | 11 January | 1 March | None: its last day was 28 February | No |
# | 11 January | 2 March | 1 March | Yes |
# | 11 January | `NULL` | All | Yes |
# | 31 March | `NULL` | 31 March | Yes |
# | 9 March | 9 March | None: she corrected it on the same day | No |
#
# In SQL, a comparison such as `valid_to > '2027-03-01'` is never true when `valid_to` is `NULL`. Test for that with `IS NULL`.
#
# ### Exercise: look up a period
#
# *About 7 lines, 6 minutes.* Return a list with a `(value, turn)` pair for each row that was true on at least one day from `first` to `last`.
#
# - Both `first` and `last` are included. They may be the same day, and may be in the future.
# - A row is true on `valid_from`, but not on `valid_to`. A row that starts and ends on the same day was never true.
# - A current row is true on every day from `valid_from` onwards.
# - Use only the rows with exactly this `user_id` and `attribute`. An id can hold any text.
# - Put the earliest `valid_from` first. The table's rows and turn numbers may be in any order.


# %% answer="facts_during" export="facts"
def facts_during(
    db: sqlite3.Connection, user_id: str, attribute: str, first: date, last: date
) -> list[tuple[str, int]]:
    """Each value that was true between two days, with its source turn."""
    ### BEGIN SOLUTION
    query = """SELECT value, turn FROM facts
               WHERE user_id = ? AND attribute = ? AND valid_from <= ?
                 AND (valid_to IS NULL OR (valid_to > ? AND valid_to > valid_from))
               ORDER BY valid_from"""
    return db.execute(query, (user_id, attribute, last.isoformat(), first.isoformat())).fetchall()
    ### END SOLUTION


# %%
check("facts_during")

# %% [markdown] id="5fa7edc8cd"
# ## Which Tuesday?
#
# On Thursday 20 May, Maya writes "Please deliver next Tuesday." She means 25 May. If we store her words, a bot that reads them on 27 May will plan the delivery for 1 June.
#
# The words depend on the day on which she said them. So **resolve** them, which means turn them into a date, before you store them. Do this in code: models make mistakes with calendars, and our check for invented values needs the model to copy her words.
#
# `weekday()` numbers the days from 0 for Monday to 6 for Sunday. Adding a `timedelta` moves a date, also past the end of a month.

# %% export="facts" id="987fcdf8f6"
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

# %% tags=["skip-execution"] id="f544d55322"
said_on = date(2027, 5, 20)
for days in (0, 5, 12):
    day = said_on + timedelta(days=days)
    print(day.isoformat(), day.weekday(), WEEKDAYS[day.weekday()])

# %% [markdown] id="7a09476283"
# People disagree about what "next Tuesday" means on a Monday. We choose one rule below. A real bot should also say the date back to the customer, so that she can correct it.
#
# ### Exercise: resolve a day
#
# *About 7 lines, 6 minutes.* Return the day that `value` names, as text such as `"2027-05-25"`.
#
# - `"today"` is `said_on`, and `"tomorrow"` is the day after it.
# - `"next Tuesday"` is the first Tuesday after `said_on`, so it is 1 to 7 days later. The other six weekdays work in the same way.
# - Ignore capital letters.
# - If the whole of `value` is not one of these nine phrases, return it unchanged. `"Tuesday"` and `"the day after tomorrow"` are two examples.


# %% answer="resolve_day" export="facts"
def resolve_day(value: str, said_on: date) -> str:
    """Turn words such as "next Tuesday" into a date. Any other value stays as it is."""
    ### BEGIN SOLUTION
    days_later = {"today": 0, "tomorrow": 1}
    for days in range(1, 8):
        weekday = WEEKDAYS[(said_on.weekday() + days) % 7]
        days_later[f"next {weekday}"] = days
    if value.lower() not in days_later:
        return value
    return (said_on + timedelta(days=days_later[value.lower()])).isoformat()
    ### END SOLUTION


# %%
check("resolve_day")

# %% [markdown] id="e4d965998e"
# ## All four together
#
# Each message is extracted, resolved and reconciled when it arrives. A question then needs only a look-up in the table, and no search.


# %% tags=["skip-execution"] id="ece9f64f0c"
def store_message(db: sqlite3.Connection, user_id: str, text: str, day: date, turn: int) -> None:
    facts = extract_facts(client, text)
    for fact in facts:
        if fact.attribute == "delivery_day":
            fact.value = resolve_day(fact.value, day)
    reconcile_facts(db, user_id, facts, day, turn)


# %% tags=["skip-execution"] id="92177d6c0c"
from memorylab.widgets.timeline import MESSAGES

db = open_facts()
try:
    for turn, (day, text) in enumerate(MESSAGES, start=1):
        store_message(db, "maya", text, day, turn)
    print("In March:", facts_during(db, "maya", "city", date(2027, 3, 1), date(2027, 3, 31)))
    print("Today:   ", facts_during(db, "maya", "city", day, day))
except NotImplementedError:
    print("Write the four functions above, then run this cell again.")

# %% [markdown] id="48978a7859"
# This last timeline runs all four of your functions. Type `Please deliver tomorrow.`, then move the slider into June to see the date that was stored.

# %% tags=["skip-execution"] still="14_whole_timeline" id="e80db5221c"
fact_timeline(extract_facts, reconcile_facts, facts_during, resolve_day, day=date(2027, 5, 20))

# %% [markdown] question="q_fact_actions" id="c78da6f880"
# A customer's current facts are few and short, so a bot can send all of them in every request, as lesson 09 sent its state. Keep the messages too. The table holds only four attributes, and search still has to find everything else.
#
# > **In production.** Mem0 has a model extract facts from each turn. Its current version only adds them, so the old fact stays beside the new one. Zep stores validity periods, as you did. It also records when it learned each fact, because "I moved last month" was true before it was said. Extraction costs one more model call for each message, so LangMem lets you make that call in the background, after the reply.
#
# ## Questions
#
# **1.**

# %% answer="q_fact_actions"
q_fact_actions = ["nothing", "replace", "nothing", "retract", "add"]

# %%
check("q_fact_actions")

# %% [markdown] question="q_days_valid" id="06cfda3ce9"
# **2.**

# %% answer="q_days_valid"
q_days_valid = 8 + 10

# %%
check("q_days_valid")

# %% [markdown] question="q_which_weekday" id="b9ca219371"
# **3.**

# %% answer="q_which_weekday"
q_which_weekday = [11, 25]

# %%
check("q_which_weekday")

# %% [markdown] id="8dfb38f171"
# ## What you now know
#
# - Search does not know that one message cancels another. Work out what changed when the message arrives.
# - A schema fixes the shape of a reply, but not its truth. Check the reply before you store it.
# - End the old fact and add the new one in one transaction. Keep both, with their dates and source turns.
# - Turn "next Tuesday" into a date when you store it.
#
# Lesson 15 gives memory to an agent that uses tools.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="77fc5031f6"
finish("14")
