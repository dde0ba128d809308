# %% [markdown] id="dd9a415b79"
# # 12. Privacy
#
# Customers type things that nobody asked for. A bot with no memory would let them go. Yours now has several memories, and each one makes a copy.
#
# You will keep secrets out, lock up what must be kept, and forget a customer who asks. Allow 55 minutes.

# %% id="1345041790"
import copy
import json
import re
from collections.abc import Callable
from typing import Any

import phonenumbers
from cryptography.fernet import Fernet, InvalidToken

from autograder import check, finish, hint, solution
from memorylab.messages import Message
from memorylab.shop.records import ShopRecords

# %% [markdown] id="79e1453004"
# ## Watch it break
#
# Maya's payment has failed, so she helpfully pastes her card number. Budi gives his identity number. Each does it once.

# %% tags=["skip-execution"] still="12_copies" id="8072740187"
from memorylab.widgets.data_trail import data_trail, redaction_preview, where_it_went

where_it_went()

# %% [markdown] id="ce5e159194"
# Every one of those places has its own backups and its own readers. There are three defences, best first: **do not store it**, **encrypt it**, and **be able to delete it**.
#
# ## Do not store it
#
# To **redact** is to replace a secret with a label, before the text goes anywhere. Patterns find the candidates.

# %% export="memorylab.layers.cards" id="041514addf"
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
# Between groups of digits: spaces, dashes, dots or other marks, but not the ", " of a list.
GAP = r"(?!,\s)[\W_]{1,3}"
LONG_NUMBER = re.compile(
    rf"""(?<!\d) (?:
        \d{{15,19}}                                 # 15 to 19 digits in a row
      | (?<!\bSC-) \d{{4}} (?:{GAP} \d{{4}}){{3}}   # 4-4-4-4, but SC-1001 is an order number
      | \d{{4}} {GAP} \d{{6}} {GAP} \d{{5}}         # 4-6-5, as on an American Express card
      | \d{{6}} {GAP} \d{{6}} {GAP} \d{{4}}         # 6-6-4, as an identity number is often written
    ) (?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)

# %% [markdown] id="600cbb8ca2"
# But a courier's tracking number has 16 digits too, and a bot that redacts those cannot find a parcel. So we test each candidate.
#
# A card's last digit is a checksum, by the **Luhn** rule. An Indonesian identity number, the **NIK**, has no checksum, but it has a structure: six digits for the place, a date of birth as DDMMYY (with 40 added to the day for women), and a serial number.


# %% export="memorylab.layers.cards" id="ad5046805c"
def passes_luhn(digits: str) -> bool:
    doubled = [int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits))]
    return sum(value // 10 + value % 10 for value in doubled) % 10 == 0


def looks_like_nik(digits: str) -> bool:
    if len(digits) != 16:
        return False
    province, day, month = int(digits[:2]), int(digits[6:8]), int(digits[8:10])
    return 11 <= province <= 96 and (1 <= day <= 31 or 41 <= day <= 71) and 1 <= month <= 12


# %% [markdown] id="30d7f251a3"
# Both take bare digits. To act on their verdict, give a pattern's `sub` a function: it is called with each match, and returns the text to put in its place.


# %% tags=["skip-execution"] id="9e290f8c2f"
def describe(match: re.Match[str]) -> str:
    digits = re.sub(r"\D", "", match[0])
    return f"<Luhn {passes_luhn(digits)}, NIK {looks_like_nik(digits)}>"


for text in ("card 4111 1111 1111 1111", "NIK 3273015405900001", "parcel 8820 4471 9035 6613"):
    print(LONG_NUMBER.sub(describe, text))

# %% [markdown] id="192d2221d9"
# The parcel fails both tests, so it can stay. The card happens to pass both, so we ask Luhn first.
#
# `sub` has one weakness: it never looks inside a match that it has passed. In `1001 5555 5555 5555 4444` it tests the first four groups, finds no secret, and misses the card in the last four. The function below does the same job as `LONG_NUMBER.sub`, but tries every starting place.


# %% export="memorylab.layers.cards" id="c0b85bc536"
def replace_long_numbers(label: Callable[[re.Match[str]], str], text: str) -> str:
    pieces, done = [], 0
    for start in range(len(text)):
        match = LONG_NUMBER.match(text, start)
        if not match or label(match) == match[0]:
            continue
        if start >= done:
            pieces += [text[done:start], label(match)]
        elif label(match) == "[CARD]":
            pieces[-1] = "[CARD]"
        # If two matches overlap, either may be the real secret, so one label covers both.
        done = max(done, match.end())
    return "".join(pieces) + text[done:]


# %% [markdown] id="c44711b2a8"
# Phone numbers are written in too many ways for a pattern of our own. The `phonenumbers` library knows each country's numbering plan. `"ID"` says that a number with no country code is Indonesian.

# %% tags=["skip-execution"] id="70138deffc"
text = "WA 0812-3456-7890 atau +62 22 420 4567. Pesanan SC-48213, Rp 1,850,000."
for match in phonenumbers.PhoneNumberMatcher(text, "ID"):
    print(match.start, match.end, match.raw_string)

# %% [markdown] id="44cfd4c114"
# ### Exercise: redact a text
#
# *About 11 lines, 12 minutes.* Return the text with every secret replaced by its label.
#
# | What | Label |
# |---|---|
# | A match of `EMAIL`, whole, even if it holds a phone or card number | `[EMAIL]` |
# | A `LONG_NUMBER` that passes Luhn | `[CARD]` |
# | Any other `LONG_NUMBER` that looks like a NIK | `[NIK]` |
# | A phone number that `phonenumbers` finds | `[PHONE]` |
#
# Everything else stays exactly as it was, including order numbers, prices, dates and other long numbers. A text may hold several secrets of one kind, and one may be a longer form of another, so replace each at its own position.
#
# In the check, the groups of a long number are joined by one space or one dash. Other separators, such as dots, are not checked. The check never puts another group of digits beside a long number, so `LONG_NUMBER.sub` passes it. `replace_long_numbers` takes the same arguments, and is the one to use for real customers.


# %% answer="redact" export="privacy"
def redact(text: str) -> str:
    ### BEGIN SOLUTION
    def label(match: re.Match[str]) -> str:
        digits = re.sub(r"\D", "", match[0])
        if passes_luhn(digits):
            return "[CARD]"
        return "[NIK]" if looks_like_nik(digits) else match[0]

    text = replace_long_numbers(label, EMAIL.sub("[EMAIL]", text))
    # From the end, so that a replacement does not move the matches still to come.
    for phone in reversed(list(phonenumbers.PhoneNumberMatcher(text, "ID"))):
        text = text[: phone.start] + "[PHONE]" + text[phone.end :]
    return text
    ### END SOLUTION


# %%
check("redact")

# %% [markdown] id="e32d58a7eb"
# Now find its limits. Use made-up details, and try to get one past it.

# %% tags=["skip-execution"] still="12_preview" id="0da85a9d4c"
redaction_preview(redact)

# %% [markdown] id="d3702955b4"
# Names, streets and "maya at example dot com" all get through, and so does a card typed in pairs of digits. It errs the other way too. One random number in ten passes Luhn: change the parcel's last digit to 2, and it is lost. Four digits just beside a card can be lost with it, when they too could be part of a secret. Redaction lowers the risk, and does not end it.
#
# ## A message has more than one text
#
# Redacting `message["content"]` is not enough. Content may be a list of parts, and the model copies what it reads into its tool calls. Their arguments are JSON inside a string.

# %% tags=["skip-execution"] id="bac5ee3616"
from memorylab.worked import privacy

arguments = json.dumps({"card": 4111111111111111, "note": "Call me:\n0812-3456-7890"})
print(privacy.redact(arguments))

# %% [markdown] id="758eb3771b"
# Treating that as plain text failed twice. The bare `[CARD]` is no longer valid JSON. And the phone number got through, because the escaped line break glued an `n` to its front. So parse the JSON, redact the values, and write it out again.

# %% [markdown] id="1de9c9ded4"
# ### Exercise: redact a message
#
# *About 20 lines, 15 minutes.* Return a redacted copy, and leave `message` unchanged. `redact` is passed in: it is a working version of the function above.
#
# - `content` is a string, `None`, or a list of parts. Redact the string, or the `"text"` of each part whose `"type"` is `"text"`. Parts of other types stay as they are, and in the check they have no `"text"` key.
# - `tool_calls` is missing, `None`, or a list. Each call has valid JSON in `["function"]["arguments"]`. Redact its values but not its keys, at any depth of dicts and lists, and keep it a string of valid JSON.
# - A secret may be a whole number there. It becomes its label, as a string. Other numbers stay numbers.
# - Everything else in the message stays as it was.


# %% answer="redact_message" export="privacy"
def redact_message(message: Message, redact: Callable[[str], str]) -> Message:
    ### BEGIN SOLUTION
    def scrub(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: scrub(item) for key, item in value.items()}
        if isinstance(value, list):
            return [scrub(item) for item in value]
        if not isinstance(value, str | int):
            return value
        redacted = redact(str(value))
        return value if redacted == str(value) else redacted

    clean = copy.deepcopy(message)
    content = clean.get("content")
    if isinstance(content, str):
        clean["content"] = redact(content)
    else:
        for part in content or []:
            if part["type"] == "text":
                part["text"] = redact(part["text"])
    for call in clean.get("tool_calls") or []:
        arguments = scrub(json.loads(call["function"]["arguments"]))
        call["function"]["arguments"] = json.dumps(arguments, ensure_ascii=False)
    return clean
    ### END SOLUTION


# %%
check("redact_message")

# %% [markdown] id="b1056db57a"
# ## Encrypt what you must keep
#
# The shop cannot deliver to an address that it has redacted. What it needs, it should keep encrypted, so that a stolen database is of no use without the key. Never invent the scheme yourself. **Fernet**, from `cryptography`, encrypts bytes and also detects tampering. It calls the result a *token*, which has nothing to do with a model's.

# %% tags=["skip-execution"] id="0db72bc4e0"
key = Fernet.generate_key()
token = Fernet(key).encrypt(b"Jalan Melati 12")
print(token[:40], Fernet(key).decrypt(token))
try:
    Fernet(Fernet.generate_key()).decrypt(token)
except InvalidToken:
    print("Another key cannot open it.")

# %% [markdown] id="8fffd6eaf4"
# Give **each customer their own key**, and keep the keys away from the data. Destroying one key then makes that customer's tokens unreadable everywhere, even in backups that you cannot edit. This is called **crypto-shredding**.

# %% [markdown] id="1e717537bb"
# ### Exercise: a vault with a key for each customer
#
# *About 7 lines, 7 minutes.* `keys` stands for a key service: a dict from user id to Fernet key, which other code also reads and changes. Keep keys there and nowhere else.
#
# - `seal` returns the Fernet token of the text, in UTF-8, under that user's key. It generates a key for a user who has none.
# - `unseal` returns the text, however old the token is. If the user has no key, it returns `None` and makes no key.
# - A token that was altered, or is another user's, raises `InvalidToken`.


# %% answer="vault"
class Vault:
    def __init__(self, keys: dict[str, bytes]) -> None:
        self.keys = keys

    def seal(self, user_id: str, text: str) -> bytes:
        ### BEGIN SOLUTION
        if user_id not in self.keys:
            self.keys[user_id] = Fernet.generate_key()
        return Fernet(self.keys[user_id]).encrypt(text.encode())
        ### END SOLUTION

    def unseal(self, user_id: str, token: bytes) -> str | None:
        ### BEGIN SOLUTION
        if user_id not in self.keys:
            return None
        return Fernet(self.keys[user_id]).decrypt(token).decode()
        ### END SOLUTION


# %%
check("vault")

# %% [markdown] id="3374355d04"
# ## Forget one customer, everywhere
#
# Maya asks the shop to erase her data, as Indonesia's data protection law and Europe's GDPR entitle people to. A summary or a vector made from her words is her data too. `ShopRecords` holds all of it:
#
# - `records.collection` is lesson 11's Chroma collection, with a `"user_id"` in each record's metadata.
# - `records.keys` is the very dict that the vault holds.
# - `records.db` is a SQLite connection, with these tables. Nothing cascades.

# %% tags=["skip-execution"] id="25e3fab5ed"
from memorylab.shop.records import SCHEMA

print(SCHEMA)

# %% [markdown] id="8c2ebe6924"
# ### Exercise: forget a user
#
# *About 8 lines, 10 minutes.*
#
# - Remove this user's conversations, messages, summaries, state, vectors and key. They may have several conversations.
# - Commit the change to the database.
# - Everything of everyone else's stays, even if their id is similar or they mention this user. An id may hold any character.
# - Any of those places may hold nothing of theirs, and that is no error. You can then run it again after a crash, to finish the job.


# %% answer="forget_user" export="privacy"
def forget_user(records: ShopRecords, user_id: str) -> None:
    ### BEGIN SOLUTION
    theirs = "conversation_id IN (SELECT id FROM conversations WHERE user_id = ?)"
    with records.db as db:
        # Conversations go after these two, since only they say whose a message or summary is.
        db.execute(f"DELETE FROM messages WHERE {theirs}", [user_id])
        db.execute(f"DELETE FROM summaries WHERE {theirs}", [user_id])
        db.execute("DELETE FROM conversations WHERE user_id = ?", [user_id])
        db.execute("DELETE FROM states WHERE user_id = ?", [user_id])
    records.collection.delete(where={"user_id": user_id})
    records.keys.pop(user_id, None)
    ### END SOLUTION


# %%
check("forget_user")

# %% [markdown] id="ed23af3815"
# Here is the opening picture again, with your defences to switch on.

# %% tags=["skip-execution"] still="12_trail" id="669b7c95ef"
data_trail(redact_message, forget_user)

# %% [markdown] id="17c474dbf2"
# 1. Tick **Forget Maya**. Budi's records stay and hers go, except in one place. Logs are shipped elsewhere and are rarely edited, so `forget_user` cannot reach them.
# 2. Tick **Redact before storing** as well. Only what was never written is safe everywhere.
# 3. Write another message for Maya, such as one with her street, and copy its secret part into the second box. Does redacting find it?
#
# Even a delete is less final than it sounds. We store a sentence in Chroma, delete it, and read the file.

# %% tags=["skip-execution"] id="c492037fca"
from pathlib import Path

from memorylab import embed
from memorylab.vector_store import scratch_collection

with scratch_collection() as collection:
    collection.add(ids=["1"], embeddings=embed(["Jalan Melati 12"]), documents=["Jalan Melati 12"])
    collection.delete(ids=["1"])
    file = Path(collection._client.get_settings().persist_directory, "chroma.sqlite3")
    print("Records:", collection.count())
    print("Still in the file:", b"Jalan Melati 12" in file.read_bytes())

# %% [markdown] id="1c96138f1a"
# No search will return it, yet the sentence is still there. Chroma keeps a log of recent writes, in the table `embeddings_queue` of that file, and a delete only adds a line to the log. Anyone who can open the file can read the sentence with plain SQL. Chroma clears the log after many more writes, and even then the bytes can remain until SQLite reuses that space. That is why deletion is the last of the three defences.
#
# > **In production.** Redact before the request goes to the model's provider too, since that is one more copy. Microsoft Presidio adds a trained model that finds names and places. Keep keys in a key service, give logs and backups a short life, and leave card numbers to a payment provider's own form.

# %% [markdown] id="65688d89a1" question="q_privacy_copies"
# ## Questions
#
# **1.**

# %% answer="q_privacy_copies"
q_privacy_copies = ["log", "backup"]

# %%
check("q_privacy_copies")

# %% [markdown] id="613d12eabe" question="q_privacy_orphans"
# **2.**

# %% answer="q_privacy_orphans"
q_privacy_orphans = 2 * 5 + 4

# %%
check("q_privacy_orphans")

# %% [markdown] id="751b7b2420" question="q_privacy_shredding"
# **3.**

# %% answer="q_privacy_shredding"
q_privacy_shredding = 2 + 1

# %%
check("q_privacy_shredding")

# %% [markdown] id="18caa24b2b"
# ## What you now know
#
# - Every memory is a copy. Redact once, before the first of them, and look in text parts and tool arguments too.
# - Encrypt what you must keep, with a key for each customer.
# - Forgetting must reach everything made from a customer's words, and nobody else's.
#
# You have all the parts. Lesson 13 puts them together.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="bfbba6fa81"
finish("12")
