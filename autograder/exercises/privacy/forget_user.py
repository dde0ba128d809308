from collections import Counter
from random import Random
from typing import Any

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.exercises.long_term._collections import warm_up
from memorylab.messages import assistant, user
from memorylab.shop.records import shop_records

HERS = "private"  # in everything that the forgotten user said, and nowhere else
AWKWARD_ID = "o'neil_%"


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
    with shop_records() as records:
        for user_id, text in chats:
            records.record(user_id, [user(text), assistant(f"Noted: {text}")])
        seen: dict[str, Any] = {"before": records.contents()}
        answer(records, name)
        seen |= {"uncommitted": records.db.in_transaction, "after": records.contents()}
        for step, user_id in (("again", name), ("awkward", AWKWARD_ID)):
            try:
                answer(records, user_id)
                seen[step] = records.contents()
            except Exception as error:
                seen[step] = f"{type(error).__name__}: {str(error)[:150]}"
    return seen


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


@rule("any id")
def any_id(given: Given, seen: Any) -> Finding:
    after = seen["awkward"]
    if isinstance(after, dict) and AWKWARD_ID not in after["conversations"]:
        return None
    what = f"raised {after}" if isinstance(after, str) else "left their conversation"
    return f"Forgetting {AWKWARD_ID!r} {what}. Pass the id as a `?` parameter."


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
