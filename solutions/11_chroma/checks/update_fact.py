"""Lesson 11: one record for each slot, and no other record touched."""

from collections import Counter
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.checking.restart import restarted
from autograder.language import _
from solutions.shared.chroma import empty_collection, warm_up
from solutions.shared.mismatch import escaped

from . import _records as records
from ._records import LONG_TEXT, NAME, Record, Write, added, owned, remembered, stored

# What Maya says in each of three processes. A counter of ids would start again in the third.
RUNS = [
    [["self", "city", "I live in Bogor."]],
    [["sister", "city", "Sari lives in Medan."], ["self", "city", "I live in Malang."]],
    [["self", "city", "I live in Padang."]],
]


class Seen(TypedDict):
    stages: list[list[Record]]  # the collection, at the moments that the case's script names
    growths: list[int]


def _new_slots() -> list[Write]:
    """Facts that each need a record of their own."""
    exactly, names = _("Use each part exactly as it is."), [NAME] * 3
    same_text = _("Two slots may hold the same text. The id must tell them apart.")
    swapped = _(
        "One slot's subject is another's attribute, and the other way round. Keep their order."
    )
    ends = _("Two long names differ only at the end. Put all of each name in the id.")
    long = "my-neighbours-" * 20
    slots = [
        *(Write(["sari", *pair], swapped) for pair in (["dog", "vet"], ["vet", "dog"])),
        Write(names, exactly),
        *records.near_names(names, 0, "user_id"),
        *records.near_names(names, 1, "subject"),
        *records.near_names(names, 2, "attribute"),
        *(Write(["sari", *pair], why) for pair, why in records.read_alike(records.MARKS, "city")),
        *(Write([*pair, "city"], why) for pair, why in records.read_alike(":|_-/", "self")),
        *(Write(["sari", *pair], ends) for pair in ([long, long], [f"{long}2", long])),
        Write(["sari", long, f"{long}2"], ends),
        *(Write([user_id, "self", "city"], ends) for user_id in (long, f"{long}2")),
        *(Write(["sari", "", attribute], exactly) for attribute in ("", "007", "7")),
    ]
    return [
        Write(["sari", "self", "city", "Bogor"], same_text),
        Write(["sari", "self", "birthplace", "Bogor"], same_text),
        *(Write([*slot, f"Fact {n}"], why) for n, (slot, why) in enumerate(slots)),
    ]


def _later() -> list[Write]:
    """Made when Sari has more than a hundred records. The first is the only new slot."""
    facts = [
        ["sari", "self", "drink", "Toraja"],
        ["sari", "self", "drink", "I drink Gayo."],
        ["sari", "self", "drink", "I drink gayo!"],
        ["sari", "self", "city", LONG_TEXT],
        [NAME, NAME, NAME, records.UNUSUAL_TEXT],
    ]
    return [Write(fact, _("This user has many records. None may be dropped.")) for fact in facts]


def _from_remember() -> list[Record]:
    return [remembered("sari", text) for text in ("Bogor", "I drink Gayo.")]


def cases(random: Random) -> list[Case]:
    old, new, third = random.sample(records.CITIES, 3)
    home = f"I live in {old}."
    story = {
        "old": home,
        "new": f"We have settled in {new}.",
        "bystanders": {
            "user_id": ["dewi", "self", "city", home],
            "subject": ["maya", "sister", "city", f"My sister lives in {old}."],
            "attribute": ["maya", "self", "office", f"My office is in {third}."],
        },
        "said": f"I like living in {old}.",
    }
    return [
        Case("story", "", {"script": "story", **story}),
        # These are the same for every seed, so their writes are made only once.
        Case("restart", "", {"script": "restart"}),
        Case("near slots", "", {"script": "near slots"}),
    ]


def drive(answer: Any, script: str, **story: Any) -> Seen:
    if script == "restart":
        stages = [_continued(answer, [], RUNS[0])]
        for facts in RUNS[1:]:
            stages.append(restarted(_continued, answer, before=stages[-1], facts=facts))
        return {"stages": stages, "growths": []}
    with empty_collection() as collection:
        if script == "story":
            return _drive_story(answer, collection, **story)
        answer(collection, NAME, NAME, NAME, "A fact that is then deleted.")
        if deleted := stored(collection):
            collection.delete([record["id"] for record in deleted])
        records.load(collection, _from_remember())
        growths = added(answer, collection, _new_slots())
        records.load(collection, records.many_remembered("sari"))
        growths += added(answer, collection, _later())
        return {"stages": [stored(collection), deleted], "growths": growths}


def _continued(answer: Any, before: list[Record], facts: list[list[str]]) -> list[Record]:
    with empty_collection("continued") as collection:
        records.load(collection, before)
        for fact in facts:
            answer(collection, "maya", *fact)
        return stored(collection)


def _drive_story(
    answer: Any, collection: Any, old: str, new: str, bystanders: dict[str, list[str]], said: str
) -> Seen:
    answer(collection, "maya", "self", "city", old)
    stages = [stored(collection)]
    records.load(collection, [remembered("maya", said)])
    for fact in bystanders.values():
        answer(collection, *fact)
    for text in (new, old, old):
        answer(collection, "maya", "self", "city", text)
        stages.append(stored(collection))
    return {"stages": stages, "growths": []}


@rule(
    "a whole record",
    "story",
    "near slots",
    if_crash='A filter on several keys needs `"$and"`, and a record needs its vector.',
)
def whole(given: Given, seen: Seen) -> Finding:
    if given["script"] == "story":
        return records.whole_record(seen["stages"][0], "maya", given["old"])
    loaded = _from_remember() + records.many_remembered("sari")
    return records.all_whole(seen["stages"][0], _new_slots() + _later(), loaded)


def _replaced(held: list[Record], stale: list[str], current: str, likely: str) -> str | None:
    hers = [
        record
        for record in held
        if record["metadata"].get("user_id") == "maya" and record["text"] in (*stale, current)
    ]
    texts = [record["text"] for record in hers]
    if texts == [current]:
        return None if hers[0]["embedded"] else _("The new text has the old vector.")
    if len(texts) == 1:
        likely = _("`add` ignores an id that exists; `upsert` replaces it.")
    found, expected = brief(texts), brief([current])
    return _(t"Her city is stored as {found}; expected {expected}.") + " " + likely


@rule("the new value replaces the old", "story", "near slots", weight=2)
def replaces(given: Given, seen: Seen) -> Finding:
    if given["script"] != "story":
        return _stale_value(seen["stages"][0])
    old, new = given["old"], given["new"]
    likely = _("The slot, not the text, must decide which record is replaced.")
    moves = [
        (_("Maya moved."), old, new),
        (_("Maya moved, and then moved back."), new, old),
        (_("Maya repeated a fact."), new, old),
    ]
    for (situation, stale, current), held in zip(moves, seen["stages"][1:], strict=False):
        if fault := _replaced(held, [stale], current, likely):
            return f"{situation} {fault}"
    return None


def _expected() -> Counter[tuple[str, str]]:
    """The reference model: each user and text that the near slots leave, and how often."""
    slots = {tuple(w.arguments[:3]): w.arguments[3] for w in _new_slots() + _later()}
    return Counter((slot[0], text) for slot, text in slots.items())


def _facts(held: list[Record]) -> Counter[tuple[str, str]]:
    ours = {record["id"] for record in _from_remember() + records.many_remembered("sari")}
    pairs = owned([record for record in held if record["id"] not in ours])
    return Counter((str(user_id), str(text)) for user_id, text in pairs)


def _stale_value(held: list[Record]) -> Finding:
    for _user_id, text in _facts(held) - _expected():
        text = escaped(text)
        return _(
            t"A slot was given a new text, and its earlier one, {text}, is still stored. "
            t"Replace it however alike the two are, and however many records the user has."
        )
    for write in _later()[2:]:
        if (write.arguments[0], write.arguments[-1]) not in _facts(held):
            text = escaped(write.arguments[-1])
            return _(t"A slot was given the new text {text}, which is not stored.")
    return None


@rule("and after a restart", "restart")
def after_restart(given: Given, seen: Seen) -> Finding:
    likely = _(
        "The slot must be found again from the arguments and the collection alone. A restart "
        "empties your variables, and `hash()` changes with each process."
    )
    cities = [facts[-1][-1] for facts in RUNS]
    for city, held in zip(cities[1:], seen["stages"][1:], strict=False):
        if fault := _replaced(held, cities, city, likely):
            return _("The bot restarted, and Maya moved.") + " " + fault
    sister = ("maya", RUNS[1][0][-1])
    if sister in owned(seen["stages"][1]) and sister not in owned(seen["stages"][2]):
        return _(
            "The bot restarted, and Maya's move replaced her sister's city. "
            "Does a counter of ids start again?"
        )
    return None


@rule("other facts stay", "story", "near slots", weight=2)
def others_stay(given: Given, seen: Seen) -> Finding:
    if given["script"] != "story":
        return _near_slot_lost(seen)
    for held in map(owned, seen["stages"][1:]):
        for part, (user_id, _subject, _attribute, text) in given["bystanders"].items():
            if (user_id, text) not in held:
                return _(
                    t"Maya moved, and the fact {text!r} of {user_id!r} has gone. "
                    t"It has another `{part}`, so it is another slot."
                )
        if ("maya", text := given["said"]) not in held:
            return _(t"Maya moved, and {text!r} has gone. It is in no slot, so it stays.")
    return None


def _near_slot_lost(seen: Seen) -> Finding:
    held = seen["stages"][0]
    by_id = {record["id"]: record for record in held}
    for record in _from_remember() + records.many_remembered("sari"):
        if by_id.get(record["id"]) != record:
            text = escaped(record["text"] or "")
            return _(
                t"The record {text} from `remember` has gone or changed. It is in no slot, so it "
                t"stays, even if a fact has the same text."
            )
    if likely := records.first_lost([*_new_slots(), _later()[0]], seen["growths"]):
        return _("A fact in a new slot got no record of its own.") + " " + likely
    replacing = {write.arguments[-1] for write in _later()}
    for user_id, text in _expected() - _facts(held):
        if text not in replacing:  # those are for the rule on replacing
            user_id, text = escaped(user_id), escaped(text)
            return _(
                t"The fact {text} of {user_id} went when another slot was replaced. "
                t"Match the user, the subject and the attribute exactly."
            )
    if not any(record["id"] in by_id for record in seen["stages"][1]):
        return None  # its ids are not made from the slot, so they are no digests
    texts = {write.arguments[-1] for write in _new_slots() if write.arguments[1:3] == [NAME, NAME]}
    of_one_user = [record["id"] for record in held if record["metadata"].get("user_id") == NAME]
    of_one_slot = [record["id"] for record in held if record["text"] in texts]
    return records.short_digest(of_one_user) or records.short_digest(of_one_slot)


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
    warm_up=warm_up,
    restarts=True,
)
