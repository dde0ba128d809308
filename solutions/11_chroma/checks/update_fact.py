from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.embeddings import embed
from solutions.shared import chroma as collections
from solutions.shared.chroma import added, owned, stored


def _near_slots() -> list[tuple[list[str], str]]:
    """Facts that each need a record of their own, with what to say if they get none."""
    subject, pairs = collections.read_alike(":|-_/. ", "city")
    same_text = "Two slots may hold the same text. The id must tell them apart."
    return [
        (["sari", subject, "city", "Bogor"], "Each slot holds a value of its own."),
        (["sari", "self", "birthplace", "Bogor"], same_text),
        (["Sari", "self", "birthplace", "Medan"], "'sari' and 'Sari' are different users."),
        *(
            (["sari", *pair, f"Fact {place}"], collections.joined_by(mark))
            for place, (mark, pair) in enumerate(pairs.items())
        ),
    ]


def cases(random: Random) -> list[Case]:
    old, new, third = random.sample(collections.CITIES, 3)
    home = f"I live in {old}."
    bystanders = {
        "user": ["dewi", "self", "city", home],
        "subject": ["maya", "sister", "city", f"My sister lives in {old}."],
        "attribute": ["maya", "self", "office", f"My office is in {third}."],
    }
    given = {
        "old": home,
        "new": f"We have settled in {new}.",
        "bystanders": bystanders,
        "remembered": f"I like living in {old}.",
    }
    # The second is the same for every seed, so its many writes are made only once.
    return [Case("story", "", given), Case("near slots", "", {})]


def drive(answer: Any, **story: Any) -> Any:
    if story:
        return _drive_story(answer, **story)
    with collections.empty_collection() as collection:
        return added(answer, collection, [fact for fact, _ in _near_slots()])


def _drive_story(
    answer: Any, old: str, new: str, bystanders: dict[str, list[str]], remembered: str
) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    with collections.empty_collection() as collection:
        answer(collection, "maya", "self", "city", old)
        seen["first"] = stored(collection)
        collection.add("r", embed([remembered]), {"user_id": "maya"}, remembered)
        for fact in bystanders.values():
            answer(collection, *fact)
        answer(collection, "maya", "self", "city", new)
        seen["moved"] = stored(collection)
        with collections.another_hash_salt():
            answer(collection, "maya", "self", "city", old)
            seen["back"] = stored(collection)
            [seen["repeated"]] = added(answer, collection, [["maya", "self", "city", old]])
    return seen


@rule(
    "a whole record",
    "story",
    if_crash='A filter on several keys needs `"$and"`, and a record needs its vector.',
)
def whole(given: Given, seen: Any) -> Finding:
    return collections.whole_record(seen["first"], "maya", given["old"])


def _replaced(records: Any, stale: str, current: str, situation: str, likely: str) -> Finding:
    hers = [r for r in records if r["user_id"] == "maya" and r["text"] in (stale, current)]
    texts = [record["text"] for record in hers]
    if texts == [current]:
        return None if hers[0]["embedded"] else f"{situation}, the new text has the old vector."
    if texts == [stale]:
        likely = "`add` ignores an id that exists; `upsert` replaces it."
    return f"{situation}, her city is stored as {texts}; expected {[current]}. {likely}"


@rule("the new value replaces the old", "story", weight=2)
def replaces(given: Given, seen: Any) -> Finding:
    likely = "The slot, not the text, must decide which record is replaced."
    failure = _replaced(seen["moved"], given["old"], given["new"], "After Maya moved", likely)
    if not failure and seen["repeated"]:
        return (
            f"Maya repeated a fact, and the number of records changed by {seen['repeated']}; "
            "expected 0. The slot must still hold exactly one."
        )
    return failure


@rule("and after a restart", "story")
def after_restart(given: Given, seen: Any) -> Finding:
    situation = "After a restart and a move back"
    likely = "The slot must be found again, and `hash()` changes with each process."
    return _replaced(seen["back"], given["new"], given["old"], situation, likely)


@rule("other facts stay", weight=2)
def others_stay(given: Given, seen: Any) -> Finding:
    if not given:
        likely = collections.first_lost(_near_slots(), seen)
        return likely and f"A fact in a new slot got no record of its own. {likely}"
    for held in (owned(seen["moved"]), owned(seen["back"])):
        for part, (user_id, _, _, text) in given["bystanders"].items():
            if [user_id, text] not in held:
                return (
                    f"Maya moved, and {user_id.title()}'s fact {text!r} has gone. "
                    f"It has another {part}, so it is another slot."
                )
        if ["maya", given["remembered"]] not in held:
            return (
                f"Maya moved, and {given['remembered']!r} has gone. It is in no slot, so it stays."
            )
    return None


EXERCISE = Exercise(
    id="update_fact",
    name="update_fact",
    title="Supersede a stale fact",
    points=2,
    cases=cases,
    drive=drive,
    rules=(whole, replaces, after_restart, others_stay),
    hints=(
        "`upsert` already replaces a record that has the same id. What should the id be made of?",
        "Make it from the user, the subject and the attribute, and leave the text out.",
    ),
    off_limits=("memorylab.worked.long_term:update_fact",),
    warm_up=collections.warm_up,
)
