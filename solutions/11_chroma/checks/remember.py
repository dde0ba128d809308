from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from solutions.shared import chroma as collections
from solutions.shared.chroma import added, stored

MARKS = [*":|-_/#,. \t\n\0\x1f", "::", "||"]
LONG_TEXT = (
    "After a long search for somewhere quiet, with a garden for the children and room for a "
    "grinder, my family and I now live in Bogor."
)


def _others(text: str) -> list[tuple[list[str], str]]:
    """Memories that each need a record of their own, with what to say if they get none."""
    exactly = "Put the user and the text in the id exactly as they are."
    odd_user, pairs = collections.read_alike(MARKS, "kopi ☕")
    return [
        (["dewi", text], "Maya and Dewi said the same thing. Put the user in the id."),
        (["maya", f"{text[:-1]}?"], "Two texts begin alike. Put the whole text in the id."),
        (["Maya", text], f"The users 'maya' and 'Maya' differ in case. {exactly}"),
        (["maya", text.lower()], f"Two texts differ only in case. {exactly}"),
        (["maya", f"{text} "], f"Two texts differ only by a space. {exactly}"),
        ([odd_user, "kopi ☕"], exactly),
        ([odd_user, "kopi 🍵"], f"Two texts differ only by an emoji. {exactly}"),
        *((pair, collections.joined_by(mark)) for mark, pair in pairs.items()),
    ]


def cases(random: Random) -> list[Case]:
    home = f"{random.choice(collections.CITIES)}, at number {random.randint(1, 999)}"
    return [
        Case("repeats", "", {"text": f"I live in {home}.", "others": False}),
        # The same for every seed, so its many writes are made only once.
        Case("others", "", {"text": LONG_TEXT, "others": True}),
    ]


def drive(answer: Any, text: str, others: bool) -> Any:
    with collections.empty_collection() as collection:
        answer(collection, "maya", text)
        if others:
            return added(answer, collection, [memory for memory, _ in _others(text)])
        seen = {"first": stored(collection)}
        answer(collection, "maya", text)
        seen["again"] = stored(collection)
        if seen["again"]:
            collection.delete([record["id"] for record in seen["again"]])
        collection.modify(name="elsewhere")  # far cheaper than a second collection
        with collections.another_hash_salt():
            answer(collection, "maya", text)
        return seen | {"restarted": stored(collection)}


@rule("a whole record", "repeats", if_crash=collections.OWN_VECTORS)
def whole(given: Given, seen: Any) -> Finding:
    return collections.whole_record(seen["first"], "maya", given["text"])


@rule("no duplicates", "repeats", guard=True)
def no_duplicates(given: Given, seen: Any) -> Finding:
    if len(seen["again"]) <= 1:
        return None
    return (
        f"Maya said the same thing twice, and has {len(seen['again'])} records; expected 1. "
        "Is the id random, or a counter? Derive it from the user and the text."
    )


@rule("the same id after a restart", "repeats")
def stable(given: Given, seen: Any) -> Finding:
    before, after = (
        [record["id"] for record in seen[step] if record["text"] == given["text"]]
        for step in ("first", "restarted")
    )
    if before and before == after:
        return None
    return (
        f"One memory had the ids {before}, and {after} in another collection after a restart. "
        "An id must depend on the user and the text alone. `hash()` changes with each process; "
        "`hashlib` does not."
    )


@rule(
    "different memories stay apart",
    "others",
    if_crash="A user id or a text may hold any character.",
)
def apart(given: Given, seen: Any) -> Finding:
    likely = collections.first_lost(_others(given["text"]), seen)
    return likely and f"A new memory got no record of its own. {likely}"


EXERCISE = Exercise(
    id="remember",
    name="remember",
    title="Remember",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        whole,
        no_duplicates,
        stable,
        apart,
    ),
    hints=(
        "It is one `collection.upsert(...)`, as in the lesson, with lists of one item.",
        "`json.dumps([user_id, text])` is a string that differs whenever either part does.",
        "That string would do as the id. Its `hashlib.sha256` digest is shorter, and hides the text.",
    ),
    off_limits=("memorylab.worked.long_term:remember",),
    warm_up=collections.warm_up,
)
