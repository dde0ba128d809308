"""Sharing a budget: each layer gets its share first, then what the others left."""

from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Given, rule

Grants = dict[str, int]
_LAYERS = ("working", "semantic", "episodic")


def cases(rng: Random) -> list[Case]:
    room = 40 * rng.randint(15, 30)

    def case(kind: str, room: int, **needs: int) -> Case:
        eighths = (2, 1, 5) if kind == "crowded" else (4, 3, 1)  # exact as floats
        shares = {layer: n / 8 for layer, n in zip(_LAYERS, eighths, strict=True)}
        given = {"room": room, "needs": needs, "shares": shares}
        return Case(kind, f"`share_budget({room}, {needs}, {shares})`", given)

    def little() -> int:
        return rng.randint(10, room // 10)

    return [
        case("plenty", room, working=little(), semantic=little(), episodic=little()),
        case("plenty", room, working=0, semantic=0, episodic=0),
        case("crowded", room, working=room * 2, semantic=room, episodic=room * 3 // 4),
        case("crowded", 0, working=little(), semantic=little(), episodic=little()),
        case("spare", room, working=little(), semantic=room * 3, episodic=0),
        case("spare", room, episodic=room, working=little(), semantic=room),
        case("spare", room, working=room // 2 + 5, semantic=little(), episodic=room),
        case("uneven", room + 7, working=room, semantic=room, episodic=room),
    ]


def drive(share_budget: Any, room: int, needs: Grants, shares: dict[str, float]) -> Any:
    before = snapshot([needs, shares])
    grants = share_budget(room, needs, shares)
    if [needs, shares] != before:
        raise WrongResult("changed `needs` or `shares`. Put the grants in a new dict.")
    if not isinstance(grants, dict) or grants.keys() != needs.keys():
        raise WrongResult(f"returned {brief(grants)}. Return a dict with the keys of `needs`.")
    return grants


def _own_share(given: Given, layer: str) -> int:
    return int(min(given["needs"][layer], given["room"] * given["shares"][layer]))


@rule("whole tokens, within the room", guard=True)
def within_room(given: Given, grants: Grants) -> str | None:
    if any(tokens != int(tokens) for tokens in grants.values()):
        return f"returned {grants}. Tokens are whole: round each share down."
    if sum(grants.values()) > given["room"]:
        return (
            f"gave out {sum(grants.values())} tokens. Is each share rounded down, "
            "and each spare token given only once?"
        )
    return None


@rule("no more than a layer needs", guard=True)
def no_waste(given: Given, grants: Grants) -> str | None:
    for layer, need in given["needs"].items():
        if grants[layer] > need:
            return f"gave {layer} {grants[layer]} tokens, but it needs only {need}."
    return None


@rule("no layer is starved")
def no_starving(given: Given, grants: Grants) -> str | None:
    for layer in given["needs"]:
        if grants[layer] < (due := _own_share(given, layer)):
            return (
                f"gave {layer} {grants[layer]} tokens, but its own share covers {due}. "
                "Give every layer its share before any layer gets more."
            )
    return None


@rule("spare tokens go round in order", "spare", "uneven")
def spare_in_order(given: Given, grants: Grants) -> str | None:
    spare = given["room"] - sum(_own_share(given, layer) for layer in given["needs"])
    for layer, need in given["needs"].items():
        extra = min(spare, need - _own_share(given, layer))
        if grants[layer] != _own_share(given, layer) + extra:
            return (
                f"returned {grants}. With {spare} spare tokens when its turn comes, {layer} should "
                f"end with {_own_share(given, layer) + extra}. "
                "Is each share rounded down, and the spare offered in the order of `needs`?"
            )
        spare -= extra
    return None


EXERCISE = Exercise(
    id="share_budget",
    name="share_budget",
    title="Share the budget",
    points=3,
    part="capstone",
    cases=cases,
    drive=drive,
    rules=(within_room, no_waste, no_starving, spare_in_order),
    hints=(
        "Go through the layers twice: once for their own shares, once for the spare tokens.",
        "In the first round a layer gets `min(need, int(room * shares[layer]))`.",
        "In the second, the spare is `room - sum(grants.values())`. Work it out again for each "
        "layer, and never go past that layer's need.",
    ),
    off_limits=(
        "memorylab.worked.capstone_steps:share_budget",
        "memorylab.layers.steps:share_budget",
    ),
    explanation="A share is a promise, not a ceiling: no layer starves, and no token lies idle.",
)
