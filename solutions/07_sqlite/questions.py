from random import Random

from autograder.checking.questions import Numbers, options, question, shuffled
from autograder.language import _, listed


def _turns(r: Random) -> Numbers:
    first, last = r.sample([2, 4, 5, 6], 2)
    return {"sizes": [first, *r.choices([2, 4, 5], k=r.randint(2, 3)), last]}


@question(
    title="Which row limits load whole turns",
    hint="Count back from the newest message, and note each total at which a turn is complete.",
    today={"sizes": [4, 2, 5, 2]},
    draw=_turns,
)
def q_safe_limits(sizes: list[int]) -> str:
    count, messages, rows = len(sizes), listed(sizes), sum(sizes)
    return _(
        t"A conversation has {count} turns, oldest first, of {messages} messages. A query loads "
        t"the newest `n` rows. "
        t"Which values of `n` from 1 to {rows} load whole turns only? Answer with a list."
    )


LOOP = """```python
for turn in turns:
    with db:
        for message in turn:
            insert(message)
```"""


@question(
    title="Rows left after a failure",
    hint="Where does `with db:` begin and end? It commits on success, and rolls back on an error.",
    today={"sizes": [2, 4, 5], "failing": 4},
    draw=lambda r: {
        "sizes": [*r.choices([2, 4, 5, 6, 7], k=r.randint(2, 5)), r.randint(5, 8)],
        "failing": r.randint(2, 4),
    },
)
def q_rows_after_crash(sizes: list[int], failing: int) -> str:
    messages = listed(sizes)
    return _(
        t"This runs on an empty table, and then the process is killed. The turns have {messages} "
        t"messages, in that order. "
        t"Message {failing} of the last turn makes `insert` raise. How many rows does the next "
        t"process find?\n\n{LOOP}"
    )


LOAD = """```python
def load(self, user_id, conversation_id, max_turns):
    if not self.db.execute("SELECT 1 FROM conversations WHERE user_id = ?", (user_id,)).fetchone():
        raise LookupError("No such conversation.")
    return newest_turns(self.db, conversation_id, max_turns)
```"""


@question(
    title="A shared link shows a private chat",
    hint="Budi has conversations of his own. What does the check prove about the one he asked for?",
    today={"order": [0, 1, 2, 3, 4]},
    draw=lambda r: {"order": shuffled(r, range(5))},
)
def q_shared_link(order: list[int]) -> str:
    changes = options(
        order,
        [
            _("Make the conversation ids longer, so that they cannot be guessed."),
            _("Look up the conversation's id in place of the user's id."),
            _("Run the check and the load together in one transaction."),
            _("Look up the conversation's id as well as the user's id."),
            _("Add an index on the `user_id` column of `conversations`."),
        ],
    )
    return _(
        t"Maya shares a link to her chat. Budi, logged in as himself, opens it and sees her messages. "
        t"The ids are random, and this is the code. What fixes it? Answer with a letter, such as "
        t"`'a'`.\n\n{LOAD}\n\n{changes}"
    )
