# %% [markdown] id="84083d6eac"
# # 09. Structured state
#
# A transcript records what was said. A checkout needs to know what is true now: the step, the address, the cart. In this lesson you keep that as validated JSON, save it without losing an update, and send the model only the part that it needs. Allow 45 minutes.

# %% id="e4e2ec1a80"
import json
import re
import sqlite3
from collections.abc import Callable
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from autograder import check, finish, hint, solution
from memorylab import Message, system, widgets

# %% [markdown] id="0ff54f7af0"
# ## A wizard that guesses
#
# This checkout wizard works everything out from the transcript. Step through Maya's seven turns, and watch the left-hand box.


# %% tags=["skip-execution"] id="1d215ffe38"
def guess(said: list[str]) -> tuple[str, dict[str, int]]:
    text = " ".join(said).lower()
    cart = {beans: int(bags) for bags, beans in re.findall(r"(\d+) (gayo|toraja)", text)}
    step = "payment" if "pay" in text else "address" if "address" in text else "cart"
    return step, cart


# %% tags=["skip-execution"] still="09_checkout_wizard" id="64385ffb9c"
from memorylab.widgets.wizard import checkout_wizard

checkout_wizard(guess)

# %% [markdown] id="8a1fa697a9"
# A question about paying skips a step, "drop the Toraja" drops nothing, and a joke orders 200 bags. A language model reads far better than this pattern. But it too would work the cart out afresh at every turn, from a transcript that your memory trims and summarises.
#
# The wizard in the right column keeps a **state**. At each turn the model only proposes a change, as a tool call. Code checks it, and then either saves it or refuses it. (The proposals here are scripted, mistakes included. To try a turn of your own, type what you say, and a change as JSON.)
#
# ## Say what is valid
#
# A pydantic model is a class whose type hints are enforced. Here is one for a coffee subscription.


# %% tags=["skip-execution"] id="1ad11c6761"
class Subscription(BaseModel):
    model_config = ConfigDict(extra="forbid")  # refuse unknown keys

    plan: Literal["monthly", "gift"] = "monthly"
    months: int = Field(ge=1, le=12)
    recipient: str | None = None

    @model_validator(mode="after")  # for a rule that spans fields
    def gift_has_recipient(self) -> Self:
        if self.plan == "gift" and not self.recipient:
            raise ValueError("a gift needs a recipient")
        return self


# %% tags=["skip-execution"] id="bdc1b1f75a"
for text in (
    '{"months": 3}',
    '{"months": 30}',
    '{"months": 3, "discount": 100}',
    '{"months": 3, "plan": "gift"}',
):
    try:
        print(f"{text:34}✓", Subscription.model_validate_json(text).model_dump())
    except ValidationError as error:
        print(f"{text:34}✗", error.errors()[0]["msg"])

# %% [markdown] id="57ab2c0e5c"
# Without `extra="forbid"`, the discount would be dropped in silence, and the bot would tell Maya that she had it. A refusal can go back as the tool's result, so that the bot asks her for what is missing.
#
# ### Exercise: a validated state
#
# *About 12 lines, 10 minutes.* `Profile` and `schema_version` are written for you: keep them as they are. Finish `Item` and `CheckoutState` with exactly these fields.
#
# | Class | Field | Holds | Default |
# |---|---|---|---|
# | `Item` | `sku` | A string: the product's code | Required |
# | | `quantity` | A whole number from 1 to 20 | Required |
# | `CheckoutState` | `step` | `"cart"`, `"address"`, `"payment"` or `"done"` | `"cart"` |
# | | `profile` | A `Profile` | An empty one |
# | | `cart` | A list of `Item` | An empty one |
#
# - All three classes refuse unknown keys.
# - Each step after `"cart"` needs at least one item.
# - `"payment"` and `"done"` also need an address that is not empty.


# %% answer="checkout_state" export="state"
class Profile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    phone: str | None = None
    address: str | None = None


class Item(BaseModel):
    ### BEGIN SOLUTION
    model_config = ConfigDict(extra="forbid")

    sku: str
    quantity: int = Field(ge=1, le=20)
    ### END SOLUTION


class CheckoutState(BaseModel):
    schema_version: Literal[1] = 1  # so that later code can tell which shape it has loaded
    ### BEGIN SOLUTION
    step: Literal["cart", "address", "payment", "done"] = "cart"
    profile: Profile = Profile()
    cart: list[Item] = []

    model_config = ConfigDict(extra="forbid")
    ### END SOLUTION

    @model_validator(mode="after")
    def step_has_what_it_needs(self) -> Self:
        ### BEGIN SOLUTION
        if self.step != "cart" and not self.cart:
            raise ValueError("the cart is empty")
        if self.step in ("payment", "done") and not self.profile.address:
            raise ValueError("there is no address yet")
        return self
        ### END SOLUTION


# %%
check("checkout_state")

# %% [markdown] id="757b70f34f"
# Now the right-hand wizard runs on your `CheckoutState`. Turns 4 and 5 each propose something that it should refuse.

# %% tags=["skip-execution"] still="09_your_checkout_wizard" id="2c1c9c18b1"
checkout_wizard(guess, CheckoutState)

# %% [markdown] id="2cc03349e6"
# ## Saving it
#
# A history only grows, so lesson 08 could append in one step. A state must be read, changed, validated and written back, and that opens the gap again. Maya gives her address in the chat while the payment page saves her phone number. Try both designs.

# %% tags=["skip-execution"] still="09_two_writers_state" id="fd29312928"
from memorylab.widgets.writers import two_writers

two_writers("state")

# %% [markdown] id="c87d77fa00"
# The second design keeps a **version** beside the state, and saves only if the version is still the one that it read. The loser reads again and repeats its change on the new state. This is called *optimistic locking*: nobody holds a lock while a slow model thinks.
#
# In SQL, the test and the write are one statement, and `rowcount` says whether it happened.

# %% tags=["skip-execution"] id="671626e297"
db = sqlite3.connect(":memory:")
db.execute("CREATE TABLE stock (sku TEXT PRIMARY KEY, bags INTEGER)")

for worker in "AB":  # both saw no row
    with db:
        delivery = db.execute("INSERT OR IGNORE INTO stock VALUES ('gayo', 5)")
        print(worker, "inserts", delivery.rowcount)

for worker in "AB":  # both saw 5 bags
    with db:
        sale = db.execute("UPDATE stock SET bags = 4 WHERE sku = 'gayo' AND bags = 5")
        print(worker, "updates", sale.rowcount)

# %% [markdown] id="b494a03e5a"
# From here on, a state is the plain dict that `model_dump()` gives.

# %% export="state" id="9921955139"
State = dict[str, Any]

# %% [markdown] id="4cba6faf09"
# ### Exercise: save without losing an update
#
# *About 14 lines, 12 minutes.* `db` is a SQLite connection with this table, where `body` is a state as JSON:
#
# ```sql
# CREATE TABLE states (user_id TEXT PRIMARY KEY, version INTEGER NOT NULL, body TEXT NOT NULL)
# ```
#
# - Call `change` with the user's saved state, or with `{}` if they have no row. Save what it returns, commit, and return that.
# - The first save is version 1, and each later one adds 1, even if nothing changed. The id and the state can hold any text that UTF-8 can encode.
# - Other workers may save at any moment, any number of times running. Lose no update, and never give up: you may call `change` again. A loop is best, but recursion is accepted too: Python's recursion limit is not checked.
# - If `change` raises, as validation would, let the error through, with nothing saved and no transaction open.


# %% answer="update_state" export="state"
def update_state(db: sqlite3.Connection, user_id: str, change: Callable[[State], State]) -> State:
    """Apply `change` to the user's saved state, save the result, and return it."""
    ### BEGIN SOLUTION
    while True:
        query = "SELECT version, body FROM states WHERE user_id = ?"
        version, body = db.execute(query, (user_id,)).fetchone() or (0, "{}")
        state = change(json.loads(body))
        if version == 0:
            save = "INSERT OR IGNORE INTO states VALUES (:user_id, 1, :body)"
        else:
            save = """UPDATE states SET body = :body, version = version + 1
                      WHERE user_id = :user_id AND version = :version"""
        with db:
            values = {"user_id": user_id, "version": version, "body": json.dumps(state)}
            if db.execute(save, values).rowcount == 1:
                return state
    ### END SOLUTION


# %%
check("update_state")

# %% [markdown] id="49e928a776"
# Because `change` can run twice, it must only compute. Charge the card after the save, never inside it.
#
# ## Sending it
#
# The model sees only the request, so the state has to go into it. Here is Maya's whole state at the payment step, next to the transcript that it stands for.

# %% tags=["skip-execution"] id="2ca5fbf478"
from memorylab import user
from memorylab.shop.checkout import CHECKOUT

state = {"schema_version": 1, **CHECKOUT[2].proposal, **CHECKOUT[-1].proposal}
widgets.show([*(user(turn.said) for turn in CHECKOUT), system(json.dumps(state))])

# %% [markdown] id="f09d0fda01"
# The state is smaller, it holds no joke and no second thoughts, and it stays that size however long she talks. It still says too much. Her phone number is for the courier: there is no reason to send it to the model at every turn.
#
# So name the fields that each step needs. Removing the private ones works only until somebody adds a field.
#
# ### Exercise: send only the needed state
#
# *About 8 lines, 5 minutes.* Return a system message whose content is one JSON object, with exactly these keys. `name` and `address` come from `state["profile"]`, and the others from the top level.
#
# | Step | Keys |
# |---|---|
# | `cart` | `step`, `cart` |
# | `address` | `step`, `name`, `address` |
# | `payment` | `step`, `cart`, `address` |
# | `done` | `step`, `name` |
#
# - Send a value even if it is empty or `None`: that tells the model what to ask for.
# - Values can hold any text, and the profile may gain fields of any name.
# - Leave `state` unchanged.


# %% answer="state_message" export="state"
def state_message(state: State) -> Message:
    """A system message that holds, as JSON, only what the current step needs."""
    ### BEGIN SOLUTION
    needed = {
        "cart": ["step", "cart"],
        "address": ["step", "name", "address"],
        "payment": ["step", "cart", "address"],
        "done": ["step", "name"],
    }
    fields = state["profile"] | state
    chosen = {name: fields[name] for name in needed[state["step"]]}
    return system(json.dumps(chosen, ensure_ascii=False))
    ### END SOLUTION


# %%
check("state_message")

# %% [markdown] id="4d6c34e27b" question="q_refused_changes"
# Put that message just before the question. It changes often, and near the top it would spoil the cached prefix from lesson 04.
#
# JSON keeps an address inside its quotes, whatever Maya types. A model may still be swayed by the words in it, which is one more reason why code, and not the model, decides what is saved.
#
# > **In production.** MemGPT, now Letta, pins small blocks of memory in every request and gives the model tools to edit them. LangGraph passes a typed state between steps and saves it after each. Both are this lesson's idea: what must be exact lives outside the transcript.
#
# ## Questions
#
# **1.**

# %% answer="q_refused_changes"
q_refused_changes = [1, 3, 7]

# %%
check("q_refused_changes")

# %% [markdown] id="8c9499b93c" question="q_version_and_calls"
# **2.**

# %% answer="q_version_and_calls"
q_version_and_calls = [4 + 3, 1 + 2 + 3]

# %%
check("q_version_and_calls")

# %% [markdown] id="573ecba4e7" question="q_vanishing_phone"
# **3.**

# %% answer="q_vanishing_phone"
q_vanishing_phone = "b"

# %%
check("q_vanishing_phone")

# %% [markdown] id="945146cd78"
# ## What you now know
#
# - Keep what must be exact in a state. The model proposes a change, and code validates it.
# - Save only if the version is the one you read. Otherwise read again and repeat the change.
# - Name the fields that each step sends.
#
# That covers the facts you knew you would need. Lesson 10 searches for the ones you did not.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="7799e9f615"
finish("09")
