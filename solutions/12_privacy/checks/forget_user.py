"""Lesson 12: removing all that is one user's, and nothing that is anyone else's."""

from collections.abc import Iterator
from random import Random
from typing import Any, TypedDict

from autograder.checking.exercise import Case, Exercise, Finding, Given, Judge, rule
from autograder.language import _
from solutions.shared import awkward
from solutions.shared.chroma import warm_up
from solutions.shared.mismatch import escaped

from ._shop import PLACES, Customer, Forgetting, shop_of

AWKWARD_ID = " O'neil_%*\"e\u0308\\ "
MANY_VECTORS = 101  # each costs Chroma time, so only just past the round number
PARTLY_GONE = (
    ("vectors", "keys"),
    ("messages", "summaries", "conversations", "states", "vectors"),
    ("messages", "summaries", "conversations", "keys"),
    ("states",),
    ("keys",),
    ("vectors",),
    ("summaries", "conversations"),
    ("messages", "conversations"),
    ("conversations",),
)


class Step(TypedDict):
    why: str  # "first", "again", "large", "id", "partly gone" or "crash"
    user: str
    crash_at: str  # the table at which an earlier run stopped, if one did


def _customer(user: str, said: str = "Two bags of Gayo", /, **counts: int) -> Customer:
    return {"id": user, "said": said, "has": dict.fromkeys(PLACES, 1) | counts}


def _step(why: str, user: str, crash_at: str = "") -> Step:
    return {"why": why, "user": user, "crash_at": crash_at}


def cases(random: Random) -> list[Case]:
    name = random.choice(["maya", "dewi", "sari"])
    address = f"I live at number {random.randint(1, 999)}"
    customers = [
        _customer(name, address, conversations=2, messages=2, summaries=2, vectors=2),
        _customer(f"{name}2", f"A gift for {name}"),
        _customer(name.upper(), address),
        _customer("budi", name),
    ]
    random.shuffle(customers)
    story = {"customers": customers, "steps": [_step("first", name), _step("again", name)]}
    return [Case("story", "", story), Case("story", "", _crowded_shop())]


def _crowded_shop() -> Given:
    """The same for every seed, so its many writes are made only once."""
    like_zoe = ["zoe", "zoe\u0308", "zo\xeb ", " zo\xeb", "zo\xeb:1", "ibu-zo\xeb", "zo"]
    like_awkward = [AWKWARD_ID.strip(), AWKWARD_ID.replace("_%", "ab"), AWKWARD_ID.replace("*", "")]
    partly_gone = [
        _customer(f"tono{n}", **{place: 0 for place in PLACES if place not in places})
        for n, places in enumerate(PARTLY_GONE)
    ]
    long_id, its_neighbour = next(p.value for p in awkward.NEAR_IDS if p.kind == "long")
    ids = [AWKWARD_ID, "007", long_id]
    others = [*like_zoe, *like_awkward, "7", its_neighbour]
    customers = [
        *map(_customer, [*others, "budi", "zo\xeb", *ids]),
        _customer("wati", conversations=awkward.PAST_A_THOUSAND, vectors=MANY_VECTORS),
        *partly_gone,
        *(_customer(f"eko-{table}", vectors=0) for table in PLACES[:2]),
    ]
    steps = [
        _step("large", "wati"),
        _step("id", "zo\xeb"),
        _step("first", "budi"),
        *(_step("id", user) for user in ids),
        *(_step("partly gone", customer["id"]) for customer in partly_gone),
        *(_step("crash", f"eko-{table}", table) for table in PLACES[:2]),
    ]
    return {"customers": customers, "steps": steps}


def drive(answer: Any, customers: list[Customer], steps: list[Step]) -> list[Forgetting]:
    seen = []
    with shop_of(customers) as shop:
        for step in steps:
            if step["crash_at"]:
                shop.crash(answer, step["user"], step["crash_at"])
            seen.append(shop.forget(answer, step["user"], catch=step["why"] != "first"))
    return seen


def _calls(given: Given, seen: list[Forgetting], *why: str) -> Iterator[tuple[Step, Forgetting]]:
    pairs = zip(given["steps"], seen, strict=False)
    return ((step, call) for step, call in pairs if not why or step["why"] in why)


def _unfinished(step: Step, call: Forgetting, places: list[str]) -> str | None:
    user = escaped(step["user"])
    if error := call["raised"]:
        return _(t"Forgetting {user} raised {error}.")
    for place in places:
        if count := call["left"].get(place):
            return _(t"After forgetting {user}, the {place} still hold {count:,} of theirs.")
    return None


def _gone_from(*places: str) -> Judge:
    def judge(given: Given, seen: list[Forgetting]) -> Finding:
        for step, call in _calls(given, seen, "first", "large"):
            if fault := _unfinished(step, call, list(places)):
                if step["why"] == "large":
                    likely = _("This user has very many. Delete all of them, with no limit.")
                elif call["left"].keys() & {"messages", "summaries"} & {*places}:
                    likely = _(
                        "Delete these for all of their conversations, before the conversations."
                    )
                else:
                    likely = _("Delete from every place that holds their data.")
                return f"{fault} {likely}"
        return None

    return judge


@rule("everyone else stays", guard=True, weight=2)
def others_stay(given: Given, seen: list[Forgetting]) -> Finding:
    for step, call in _calls(given, seen):
        for place, owner in call["lost"].items():
            user, owner = escaped(step["user"]), escaped(owner)
            return _(
                t"Forgetting {user} also removed or changed what {owner} has in the {place}. "
                t"That is someone else's: match the owner's id exactly."
            )
    return None


@rule("committed", guard=True)
def committed(given: Given, seen: list[Forgetting]) -> Finding:
    for step, call in _calls(given, seen):
        if call["uncommitted"]:
            fault = _("The deletes were not committed, so a restart undoes them.")
            return f"{_situation(given, step)} {fault}".strip()
    return None


@rule("safe to repeat", guard=True)
def repeats(given: Given, seen: list[Forgetting]) -> Finding:
    for _step, call in _calls(given, seen, "again"):
        if error := call["raised"]:
            return _(t"A second call raised {error}. The user may already be gone.")
        if call["left"] != seen[0]["left"]:
            return _("A second call changed the records again. One call must do the whole job.")
    return None


@rule("finishes after a crash")
def finishes(given: Given, seen: list[Forgetting]) -> Finding:
    for step, call in _calls(given, seen, "partly gone", "crash"):
        if fault := _unfinished(step, call, list(PLACES)):
            likely = _("Clear all of theirs from every place, even if another place has nothing.")
            if step["crash_at"]:
                likely = _(
                    "Only `conversations` says whose those are. Do not commit its delete first."
                )
            return f"{_situation(given, step)} {fault} {likely}"
    return None


def _situation(given: Given, step: Step) -> str:
    user = escaped(step["user"])
    if table := step["crash_at"]:
        return _(
            t"A first run for {user} stopped at its delete from `{table}`, and this is the second."
        )
    if step["why"] != "partly gone":
        return ""
    [has] = [customer["has"] for customer in given["customers"] if customer["id"] == step["user"]]
    places = ", ".join(f"`{place}`" for place in PLACES if has[place])
    return _(t"{user} has data only in {places}.")


@rule("the vault's own keys", guard=True)
def same_keys(given: Given, seen: list[Forgetting]) -> Finding:
    if not any(call["new_keys"] for call in seen):
        return None
    return _(
        "`records.keys` is a new dict, so the vault still has the key. Change the dict in place."
    )


@rule("any id")
def any_id(given: Given, seen: list[Forgetting]) -> Finding:
    # A place that the answer never clears is another rule's fault.
    never = {place for _step, call in _calls(given, seen, "first") for place in call["left"]}
    places = [place for place in PLACES if place == "conversations" or place not in never]
    for step, call in _calls(given, seen, "id"):
        if fault := _unfinished(step, call, places):
            return fault + " " + _("Use the id unchanged, and in SQL pass it as a `?` parameter.")
    return None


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
