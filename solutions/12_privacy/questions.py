from autograder.checking.questions import question
from autograder.language import _, ngettext


@question(
    title="The copies that remain",
    hint="Which places received the raw message, or a copy of it? Which of those does `forget_user` reach?",
    today={"raw": "log", "copy": "backup"},
    draw=lambda r: {
        "raw": r.choice(["log", "audit", "trace", "outbox"]),
        "copy": r.choice(["backup", "archive", "snapshot", "export"]),
    },
)
def q_privacy_copies(raw: str, copy: str) -> str:
    return _(
        t'A bot saves each raw message to `"history"`, and writes it to a file called `"{raw}"`. '
        t"It then redacts the message, "
        t'and makes a `"summary"` and `"vectors"` from the result. Each night it copies the '
        t'history to a file called `"{copy}"`. '
        t"A customer sends a card number on Monday, and `forget_user` runs on Friday. List the "
        t"places that still hold the number."
    )


DELETE = "DELETE FROM messages WHERE conversation_id IN (SELECT id FROM conversations WHERE user_id = 'maya')"


@question(
    title="Deleting in the wrong order",
    hint="What does the subquery return, at the moment when it runs?",
    today={"conversations": 2, "messages": 5, "others": 4},
    draw=lambda r: {
        "conversations": r.randint(2, 6),
        "messages": r.randint(3, 12),
        "others": r.randint(2, 30),
    },
)
def q_privacy_orphans(conversations: int, messages: int, others: int) -> str:
    return _(
        t"Maya has {conversations} conversations, with {messages} messages each. Budi has 1, with "
        t"{others}. To forget Maya, a colleague "
        t"first deletes her rows from `conversations`, and then runs `{DELETE}`. How many rows are "
        t"left in `messages`?"
    )


@question(
    title="A destroyed key",
    hint="For each token, ask whether the key that sealed it still exists.",
    today={"old": 3, "others": 2, "new": 1},
    draw=lambda r: {"old": r.randint(7, 30), "others": r.randint(2, 30), "new": r.randint(1, 6)},
)
def q_privacy_shredding(old: int, others: int, new: int) -> str:
    total = old + others + new
    before = _(
        t"Last night's backup holds {old} of Maya's tokens and {others} of Budi's, and no keys. "
        t"Today Maya's key is destroyed."
    )
    back = ngettext(
        "She then comes back, and `seal` stores 1 new token for her.",
        t"She then comes back, and `seal` stores {new} new tokens for her.",
        new,
    )
    asked = _(
        t"Then the backup's tokens are restored too. How many of the {total} can the shop read?"
    )
    return f"{before} {back} {asked}"
