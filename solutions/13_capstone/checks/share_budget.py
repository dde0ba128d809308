"""Sharing a budget: each layer gets its share first, then what the others left."""

from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _

Grants = dict[str, float]
_LAYERS = ("working", "semantic", "episodic")


def _case(kind: str, room: int, needs: dict[str, int], shares: dict[str, float]) -> Case:
    given = {"room": room, "needs": needs, "shares": shares}
    return Case(kind, f"`share_budget({room}, {needs}, {shares})`:", given)


def cases(rng: Random) -> list[Case]:
    room = 40 * rng.randint(15, 30)

    def case(kind: str, room: int, **needs: int) -> Case:
        eighths = (2, 1, 5) if kind == "crowded" else (4, 3, 1)  # exact as floats
        return _case(kind, room, needs, {k: n / 8 for k, n in zip(_LAYERS, eighths, strict=True)})

    def little() -> int:
        return rng.randint(10, room // 10)

    six = dict.fromkeys(["notes", "facts", "Facts", "tools", "chat", "files"], 1 / 8)
    return [
        case("plenty", room, working=little(), semantic=little(), episodic=little()),
        case("plenty", room, working=0, semantic=0, episodic=0),
        case("crowded", room, working=room * 2, semantic=room, episodic=room * 3 // 4),
        case("crowded", 0, working=little(), semantic=little(), episodic=little()),
        case("spare", room, working=little(), semantic=room * 3, episodic=0),
        case("spare", room, episodic=room, working=little(), semantic=room),
        case("spare", room, working=room // 2 + 5, semantic=little(), episodic=room),
        case("uneven", room + 7, working=room, semantic=room, episodic=room),
        case("spare", 800, working=700, semantic=350, episodic=0),
        case("spare", 800, working=400, semantic=299, episodic=102),
        case("spare", 800, working=401, semantic=800, episodic=50),
        case("uneven", 1, working=0, semantic=5, episodic=5),
        case("uneven", 7, episodic=9, semantic=9, working=9),
        case("uneven", 40_000_007, working=9, semantic=50_000_000, episodic=50_000_000),
        _case("spare", 80, {"chat": 200}, {"chat": 0.5}),
        _case("spare", 80, {}, {}),
        _case("spare", 80, {"a": 90, "b": 90}, {"a": 0.25, "b": 0.25}),
        _case("spare", 80, {"a": 90, "b": 30, "c": 90}, {"a": 0, "b": 1, "c": 0}),
        _case("spare", 80, dict(zip(six, (11, 12, 13, 0, 14, 90), strict=True)), six),
        _case("uneven", 4095, {"a": 9000, "b": 9000}, {"a": 0.5, "b": 1 / 4096}),
        _case("uneven", 10_001, {"a": 20_000, "b": 20_000}, {"a": 2 / 3, "b": 1 / 3}),
    ]


def drive(share_budget: Any, room: int, needs: dict[str, int], shares: dict[str, float]) -> Grants:
    before = [*needs.items(), *shares.items()]
    returned = share_budget(room, needs, shares)
    if [*needs.items(), *shares.items()] != before:
        raise WrongResult(_("It changed `needs` or `shares`. Put the grants in a new dict."))
    if returned is needs:
        raise WrongResult(
            _("It returned `needs` itself. Return a new dict, even if all of it fits.")
        )
    shown = brief(returned)
    if not isinstance(returned, dict) or returned.keys() != needs.keys():
        raise WrongResult(_(t"It returned {shown}. Return a dict with the keys of `needs`."))
    grants: Grants = snapshot(returned)
    if any(type(tokens) not in (int, float) for tokens in grants.values()):
        raise WrongResult(_(t"It returned {shown}. Each grant must be a number."))
    if share_budget(room, needs, shares) is returned:
        raise WrongResult(_("Two calls returned the same dict. Make a new one in each call."))
    return grants


def _own_share(given: Given, layer: str) -> int:
    return int(min(given["needs"][layer], given["room"] * given["shares"][layer]))


@rule("whole tokens, within the room", guard=True)
def within_room(given: Given, grants: Grants) -> Finding:
    if any(tokens != int(tokens) for tokens in grants.values()):
        return _(t"It returned {grants}. Tokens are whole: round each share down.")
    if (total := sum(grants.values())) > given["room"]:
        return _(
            t"It gave out {total} tokens. Is each share rounded down, "
            t"and each spare token given only once?"
        )
    return None


@rule("no more than a layer needs", guard=True)
def no_waste(given: Given, grants: Grants) -> Finding:
    for layer, need in given["needs"].items():
        if (got := grants.get(layer, 0)) > need:
            return _(t"It gave {layer!r} {got} tokens, but that layer needs only {need}.")
    return None


@rule("no layer is starved")
def no_starving(given: Given, grants: Grants) -> Finding:
    for layer in given["needs"]:
        if (got := grants.get(layer, 0)) < (due := _own_share(given, layer)):
            return _(
                t"It gave {layer!r} {got} tokens, but its own share covers {due}. "
                t"Give every layer its share before any layer gets more."
            )
    return None


@rule(
    "spare tokens go round in order",
    "spare",
    "uneven",
    if_crash="There may be any number of layers, with any names.",
)
def spare_in_order(given: Given, grants: Grants) -> Finding:
    spare = given["room"] - sum(_own_share(given, layer) for layer in given["needs"])
    for layer, need in given["needs"].items():
        extra = min(spare, need - _own_share(given, layer))
        if grants.get(layer) != (due := _own_share(given, layer) + extra):
            return _(
                t"It returned {grants}. With {spare} spare tokens when its turn comes, {layer!r} "
                t"should end with {due}. "
                t"Is each share rounded down, and the spare offered in the order of `needs`?"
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
    explanation="Each layer is sure of its share, and what it does not use goes to the others.",
)
