"""Lesson 11: one record for each user and text, under an id that depends on nothing else."""

from random import Random
from typing import Any, TypedDict

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.checking.restart import restarted
from autograder.language import _
from solutions.shared.chroma import empty_collection, warm_up
from solutions.shared.mismatch import escaped

from . import _records as records
from ._records import LONG_TEXT, NAME, Record, Write, added, owned, stored

RESTART_TEXT = "I like Gayo ☕"


class Seen(TypedDict):
    stages: list[list[Record]]  # the collection, at the moments that the case's script names
    growths: list[int]


def _others() -> list[Write]:
    """Memories that each need a record of their own."""
    exactly = _("Use each part exactly as it is.")
    one_character = _("Two long texts differ in only one character. Put the whole text in the id.")
    checksum = _(
        "A checksum such as CRC-32 is the same for many texts. Use a digest from `hashlib`."
    )
    swapped = _("One call's user is another's text, and the other way round. Keep their order.")
    escapes = _("Escaping a mark by hand fails on a backslash. Use `json.dumps` of a list.")
    breaks = _("Two texts differ only in their line breaks. Use each text exactly as it is.")
    long_user = "customer-" * 30
    return [
        Write([NAME, NAME], exactly),
        Write(["dewi", NAME], _("Two users said the same thing. Put the user in the id.")),
        Write([NAME, "dewi"], swapped),
        Write(["maya", LONG_TEXT], exactly),
        Write(["maya", f"{LONG_TEXT[:-1]}?"], one_character),
        Write(["maya", LONG_TEXT.replace(".", "!", 200).replace("!", ".", 199)], one_character),
        *records.near_names([NAME, NAME], 0, "user_id"),
        *records.near_names([NAME, NAME], 1, "text"),
        *records.read_alike(records.MARKS, "kopi"),
        *(Write([f"{long_user}{n}", "Hi"], _("Put the whole user in the id.")) for n in (1, 2)),
        *(Write(["maya", text], checksum) for text in ("plumless", "buckeroo")),
        *(Write(pair, escapes) for pair in (["a\\", "b:c"], ["a:b\\", "c"])),
        Write([records.ODD_USER, records.UNUSUAL_TEXT], exactly),
        *(Write(["7", text], breaks) for text in ("a\nb", "a\r\nb")),
        Write(["7", ""], _("The text is empty. It is a text like any other.")),
        Write(["007", ""], _("The users `7` and `007` are different texts.")),
    ]


def _last() -> Write:
    return Write(["wati", "I like Gayo."], _("This user has many memories. None may be dropped."))


def cases(random: Random) -> list[Case]:
    home = f"{random.choice(records.CITIES)}, at number {random.randint(1, 999)}"
    return [
        Case("repeats", "", {"script": "repeats", "text": f"I live in {home}."}),
        # These are the same for every seed, so their writes are made only once.
        Case("restart", "", {"script": "restart", "text": RESTART_TEXT}),
        Case("others", "", {"script": "others", "text": RESTART_TEXT}),
    ]


def drive(answer: Any, script: str, text: str) -> Seen:
    if script == "restart":
        stages = [_after(answer, [text]), restarted(_after, answer, texts=["Hello.", text])]
        return {"stages": stages, "growths": []}
    with empty_collection() as collection:
        answer(collection, "maya", text)
        stages = [stored(collection)]
        if script == "others":
            growths = added(answer, collection, _others())
            stages.append(stored(collection))
            records.load(collection, records.many_remembered("wati"))
            growths += added(answer, collection, [_last()])
            return {"stages": stages, "growths": growths}
        answer(collection, "maya", text)
        stages.append(stored(collection))
        if stages[-1]:
            collection.delete([record["id"] for record in stages[-1]])
        answer(collection, "maya", text)
        return {"stages": [*stages, stored(collection)], "growths": []}


def _after(answer: Any, texts: list[str]) -> list[Record]:
    with empty_collection() as collection:
        for text in texts:
            answer(collection, "maya", text)
        return stored(collection)


@rule("a whole record", "repeats", "others", if_crash=records.OWN_VECTORS)
def whole(given: Given, seen: Seen) -> Finding:
    first, later = seen["stages"][:2]
    if given["script"] == "repeats":
        return records.whole_record(first, "maya", given["text"])
    return records.all_whole(later, _others(), first)


@rule("no duplicates", "repeats", guard=True)
def no_duplicates(given: Given, seen: Seen) -> Finding:
    first, again = seen["stages"][:2]
    if (count := len(again)) > 1:
        return _(
            t"Maya said the same thing twice, and has {count} records; expected 1. "
            t"Is the id random, or a counter? Derive it from the user and the text."
        )
    if owned(again) != owned(first):
        return _("Maya said the same thing twice, and her record changed. It must stay as it was.")
    return None


@rule("the same id after a restart", "restart", "repeats", "others")
def stable(given: Given, seen: Seen) -> Finding:
    first, *_between, last = seen["stages"]
    if not first or not last:
        return _(
            "A memory that was not in the collection got no record. It may have been deleted, or "
            "stored in another collection, so keep no list of your own of what is stored."
        )
    before = first[0]["id"]
    if given["script"] == "others" or before in (record["id"] for record in last):
        return None
    before, after = escaped(before), escaped(last[-1]["id"])
    if given["script"] == "restart":
        fault = _(
            t"One memory had the id {before}, and {after} in another collection after a restart."
        )
    else:
        fault = _(t"One memory had the id {before}, and {after} when it was stored again.")
    return f"{fault} " + _(
        "An id must depend on the user and the text alone. `hash()` changes with each process; "
        "`hashlib` does not."
    )


@rule(
    "different memories stay apart",
    "others",
    if_crash="A user id or a text may hold any character.",
)
def apart(given: Given, seen: Seen) -> Finding:
    if likely := records.first_lost([*_others(), _last()], seen["growths"]):
        return _("A new memory got no record of its own.") + " " + likely
    last = seen["stages"][-1]
    of_one_user = [record["id"] for record in last if record["metadata"].get("user_id") == NAME]
    of_one_text = [record["id"] for record in last if record["text"] == NAME]
    return records.short_digest(of_one_user) or records.short_digest(of_one_text)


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
    warm_up=warm_up,
    restarts=True,
)
