"""Weights that are found on one half of a simulated shop's questions, and scored on the other."""

from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief, snapshot
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.histories.examples import Examples

from ._intervals import is_number
from ._simulated_shop import TEST, TUNING, simulate, suited_to

ENOUGH = 0.7
_NAMES = ("words", "words nearby", "neighbours", "new words", "opening", "answer", "length")
_Weights = dict[str, float]


class Seen(TypedDict):
    weights: _Weights
    changed: bool


def cases(rng: Random) -> list[Case]:
    def case(kind: str, call: str, effects: list[float], start: list[float]) -> Case:
        names = ["meaning", *rng.sample(_NAMES, len(effects) - 1)]
        given = {
            "seed": rng.randrange(2**32),
            "effects": dict(zip(names, effects, strict=True)),
            "start": dict.fromkeys(names, 0.0) | dict(zip(names, start, strict=False)),
            "perfect": kind == "perfect",
        }
        return Case(kind, call, given)

    helps = _("In a shop where two signals help, and neither is enough alone:")
    last = _("In a shop where the last of six signals helps most:")
    misleads = _("In a shop where two signals mislead:")
    wrong = _("In a shop where `start` gives weight to a signal that misleads:")
    perfect = _("In a shop where `start` already has a recall of 100%:")
    return [
        case("helps", helps, [0.5, 1.53, 1.53], [1]),
        case("helps", last, [1, 0, 0, 0, 0, 3], [1]),
        case("misleads", misleads, [0.8, *rng.sample([-1.75, -1.75, 0, 0], 4)], [1]),
        case("misleads", wrong, [1, -2.4, 0.8], [1, 0.5]),
        case("perfect", perfect, [0, 0, 0], [1.37, -0.83, rng.randrange(211, 299, 10) / 1000]),
    ]


def _tuning_half(seed: int, effects: _Weights, start: _Weights, perfect: bool) -> Examples:
    examples = simulate(seed, effects, TUNING)
    return suited_to(examples, start) if perfect else examples


def drive(tune: Any, seed: int, effects: _Weights, start: _Weights, perfect: bool) -> Seen:
    handed = dict(start)
    weights = snapshot(tune(_tuning_half(seed, effects, start, perfect), handed))
    got, names = brief(weights), brief([*start])
    if not (isinstance(weights, dict) and weights.keys() == start.keys()):
        raise WrongResult(_(t"It returned {got}. Return a dict with exactly the keys {names}."))
    if not all(map(is_number, weights.values())):
        raise WrongResult(_(t"It returned {got}. Each weight must be a finite number."))
    return {"weights": weights, "changed": handed != start}


def _weights(given: Given, seen: Seen) -> _Weights:
    return {name: seen["weights"].get(name, 0) for name in given["start"]}


def _unless_enough(given: Given, seen: Seen, advice: str) -> Finding:
    weights = _weights(given, seen)
    test = simulate(given["seed"], given["effects"], TEST)
    if (recall := round(test.recall(weights), 9)) >= ENOUGH:
        return None
    shown = ", ".join(f"`{name}` {weight:.3g}" for name, weight in weights.items())
    fault = _(
        t"Its weights recall {recall:.1%} of the test half; expected at least {ENOUGH:.0%}. "
        t"They are: {shown}."
    )
    return f"{fault} {advice}"


@rule("improves the test half", "helps", weight=2)
def improves(given: Given, seen: Seen) -> Finding:
    advice = _(
        "Try several weights for every signal, on all of `examples`. Keep each improvement while "
        "you try the next signal."
    )
    return _unless_enough(given, seen, advice)


@rule("turns a misleading signal round", "misleads", weight=2)
def turns_round(given: Given, seen: Seen) -> Finding:
    advice = _("Try negative weights too, for every signal, whatever its weight in `start`.")
    return _unless_enough(given, seen, advice)


@rule("never worse than the start", guard=True)
def never_worse(given: Given, seen: Seen) -> Finding:
    examples = _tuning_half(**given)
    before, after = examples.recall(given["start"]), examples.recall(_weights(given, seen))
    if after >= before:
        return None
    return _(
        t"On `examples`, its weights recall {after:.1%}, and `start` recalls {before:.1%}. "
        t"Keep the weights that you have unless a try is better."
    )


@rule("leaves the start unchanged", guard=True)
def unchanged(given: Given, seen: Seen) -> Finding:
    return _("It changed `start`. Work on a copy.") if seen["changed"] else None


EXERCISE = Exercise(
    id="tune",
    name="tune",
    title="Tune the weights",
    points=3,
    cases=cases,
    drive=drive,
    rules=(improves, turns_round, never_worse, unchanged),
    hints=(
        "Keep the best weights so far, starting with a copy of `start`.",
        "`best | {name: weight}` is a new dict with one weight changed. Try -2, -1, 0, 1 and 2.",
        "Loop over the names, then over those weights. Replace `best` only when "
        "`examples.recall` of the try is higher. Then do it all a second time.",
    ),
    off_limits=("memorylab.worked.measuring:tune",),
    explanation="Your weights work on questions that your function never saw.",
)
