from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.exercises.long_term import _collections as collections
from autograder.exercises.long_term._collections import owned, stored
from memorylab.vector_store import scratch_collection


def cases(random: Random) -> list[Case]:
    city, other = random.sample(collections.CITIES, 2)
    start = "After a long search for somewhere quiet with a garden, my family and I now live in"
    text = f"{start} {city}."
    others = [
        ["dewi", text],
        ["maya", f"{start} {other}."],
    ]
    for mark in ":-_|":  # each pair reads alike when joined by that mark, or by nothing
        others += [[f"a{mark}", "kopi ☕"], ["a", f"{mark}kopi ☕"]]
    return [Case("story", "", {"text": text, "others": others})]


def drive(answer: Any, text: str, others: list[list[str]]) -> dict[str, Any]:
    seen = {}
    with scratch_collection() as collection:
        for step in ("first", "again"):
            answer(collection, "maya", text)
            seen[step] = stored(collection)
        for user_id, other in others:
            answer(collection, user_id, other)
        seen["others"] = stored(collection)
        if mine := [r["id"] for r in seen["others"] if r["text"] == text]:
            collection.delete(mine)
        with collections.another_hash_salt():
            answer(collection, "maya", text)
        seen["restarted"] = stored(collection)
    return seen


@rule("a whole record", if_crash=collections.OWN_VECTORS)
def whole(given: Given, seen: Any) -> Finding:
    return collections.whole_record(seen["first"], "maya", given["text"])


@rule("no duplicates", guard=True)
def no_duplicates(given: Given, seen: Any) -> Finding:
    if len(seen["again"]) <= 1:
        return None
    return (
        f"Maya said the same thing twice, and has {len(seen['again'])} records; expected 1. "
        "Is the id random, or a counter? Derive it from the user and the text."
    )


@rule("the same id after a restart")
def stable(given: Given, seen: Any) -> Finding:
    before, after = (
        [record["id"] for record in seen[step] if record["text"] == given["text"]]
        for step in ("first", "restarted")
    )
    if before and before == after:
        return None
    return (
        f"One memory had the ids {before}, and after a restart {after}. An id must depend on the "
        "user and the text alone, and `hash()` changes with each process: use `hashlib`."
    )


@rule("different memories stay apart")
def apart(given: Given, seen: Any) -> Finding:
    held, mine = owned(seen["others"]), ["maya", given["text"]]
    dewi, similar, *joined = given["others"]
    first_ids = {record["id"] for record in seen["first"]}
    taken = any(r["id"] in first_ids and r["user_id"] == "dewi" for r in seen["others"])
    if taken or dewi not in held:
        return "Maya and Dewi said the same thing, and share one record. Put the user in the id."
    if similar not in held or mine not in held:
        return "Two of Maya's memories share one record. Put the whole text in the id."
    for pair in zip(joined[::2], joined[1::2], strict=True):
        if not all(memory in held for memory in pair):
            return (
                f"The user and text {pair[0]} share a record with {pair[1]}. Joined, they read "
                "alike: `json.dumps` of a list keeps the parts apart."
            )
    return None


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
