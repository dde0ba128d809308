from collections import Counter
from random import Random
from typing import Any

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.embeddings import embed
from memorylab.messages import assistant, user
from memorylab.shop.records import ShopRecords, shop_records
from solutions.shared.chroma import shared_client, warm_up

HERS = "private"  # in everything that the forgotten user said, and nowhere else
AWKWARD_ID = " o'neil_%\""
VECTORS = 12  # more than a query returns by default
HALF_FORGOTTEN = {"tono": "only vectors and a key", "wati": "no key"}


def cases(random: Random) -> list[Case]:
    name = random.choice(["maya", "dewi", "sari"])
    chats = [
        [name, f"{HERS} address {random.randint(1, 999)}"],
        [name, f"{HERS} complaint"],
        [f"{name}2", f"A gift for {name}"],
        [name.upper(), "Two bags of Gayo"],
        [AWKWARD_ID, "Hello"],
    ]
    random.shuffle(chats)
    return [Case("story", "", {"name": name, "chats": chats})]


def drive(answer: Any, name: str, chats: list[list[str]]) -> dict[str, Any]:
    with shop_records(shared_client()) as records:
        for user_id, text in chats:
            records.record(user_id, [user(text), assistant(f"Noted: {text}")])
        seen: dict[str, Any] = {"before": records.contents()}
        vaults_keys = records.keys
        answer(records, name)
        seen |= {"uncommitted": records.db.in_transaction, "after": records.contents()}
        seen["rebound"] = records.keys is not vaults_keys

        def forget(user_id: str) -> dict[str, list[str]] | str:
            try:
                answer(records, user_id)
            except Exception as error:
                return f"{type(error).__name__}: {str(error)[:150]}"
            return records.contents()

        seen |= {"again": forget(name), "awkward": forget(AWKWARD_ID)}
        _half_forgotten(records)
        seen |= {user_id: forget(user_id) for user_id in HALF_FORGOTTEN}
    return seen


def _half_forgotten(records: ShopRecords) -> None:
    """Two users as a crash might leave them, whichever store an answer clears first."""
    texts = [f"tono's memory {number}" for number in range(VECTORS)]
    records.collection.add(texts, embed(texts), [{"user_id": "tono"}] * VECTORS, texts)
    records.keys["tono"] = b"a key"
    records.record("wati", [user("I am wati")])
    del records.keys["wati"]


def _is_hers(given: Given, item: str) -> bool:
    return HERS in item or item == given["name"]


def _gone_from(*places: str) -> Any:
    def judge(given: Given, seen: Any) -> Finding:
        for place in places:
            if left := [item for item in seen["after"][place] if _is_hers(given, item)]:
                likely = "Delete from every place that holds their data."
                if place in ("messages", "summaries"):
                    likely = (
                        "Delete these for all of their conversations, before the conversations."
                    )
                return f"After forgetting {given['name']!r}, the {place} still hold {brief(left)}. {likely}"
        return None

    return judge


@rule("everyone else stays", guard=True, weight=2)
def others_stay(given: Given, seen: Any) -> Finding:
    for place, items in seen["before"].items():
        theirs = Counter(item for item in items if not _is_hers(given, item))
        if lost := theirs - Counter(seen["after"][place]):
            return (
                f"Forgetting {given['name']!r} also removed {brief([*lost])} from the {place}. "
                "That is someone else's: match the owner's id exactly."
            )
    return None


@rule("committed", guard=True)
def committed(given: Given, seen: Any) -> Finding:
    return (
        "The deletes were not committed, so a restart undoes them." if seen["uncommitted"] else None
    )


@rule("safe to repeat", guard=True)
def repeats(given: Given, seen: Any) -> Finding:
    if seen["again"] == seen["after"]:
        return None
    what = f"raised {seen['again']}" if isinstance(seen["again"], str) else "removed more"
    return f"A second call {what}. The user may already be gone."


@rule("finishes after a crash")
def finishes(given: Given, seen: Any) -> Finding:
    for user_id, has in HALF_FORGOTTEN.items():
        after, call = seen[user_id], f"Forgetting a user who has {has}"
        if isinstance(after, str):
            return f"{call} raised {after}. Any place may be empty already."
        for place, items in after.items():
            if place != "log" and (left := [item for item in items if user_id in item]):
                return (
                    f"{call} left {brief(left)} in the {place}. "
                    "Clear all of theirs from every place, even if another place has nothing."
                )
    return None


@rule("the vault's own keys", guard=True)
def same_keys(given: Given, seen: Any) -> Finding:
    if not seen["rebound"]:
        return None
    return "`records.keys` is a new dict, so the vault still has the key. Change the dict in place."


@rule("any id")
def any_id(given: Given, seen: Any) -> Finding:
    after = seen["awkward"]
    if isinstance(after, dict) and AWKWARD_ID not in after["conversations"]:
        return None
    what = f"raised {after}" if isinstance(after, str) else "left their conversation"
    return f"Forgetting {AWKWARD_ID!r} {what}. Pass the id, unchanged, as a `?` parameter."


EXERCISE = Exercise(
    id="forget_user",
    name="forget_user",
    title="Forget a user",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("history and summaries", weight=2)(
            _gone_from("messages", "summaries", "conversations")
        ),
        rule("state, vectors and key", weight=2)(_gone_from("states", "vectors", "keys")),
        others_stay,
        committed,
        repeats,
        finishes,
        same_keys,
        any_id,
    ),
    hints=(
        "There are six places: four tables, the collection and the keys.",
        "Only `conversations` says whose a message or a summary is, so delete from it after those.",
        "`with records.db:` commits. `collection.delete` takes `where`, and `dict.pop` a default.",
    ),
    off_limits=("memorylab.worked.privacy:forget_user",),
    warm_up=warm_up,
)
