"""Lesson 09: saving a change without losing somebody else's."""

from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.checking.sequences import sequence_case
from autograder.language import N_, _
from solutions.shared import awkward
from solutions.shared.mismatch import escaped, mismatch

from ._saving import Call, Row, Step, changed, run_conflicts, run_races, run_steps

# The second is past 1,000, and low enough for a delay of `0.001 * 2**tries` to be a float.
CONFLICTS = (12, 1_010)
_STEPS_DESCRIBED = 6
_READ_AGAIN = N_(
    "Both read the same version, so only one may save it. The other must notice, "
    "read again and apply `change` to the new state."
)


class Seen(TypedDict):
    calls: list[Call]  # one for each step, race or run of conflicts
    table: dict[str, Row]  # at the end of a sequence of steps


def _step(does: str, user: str = "maya", fields: Given | None = None, worker: int = 0) -> Step:
    return {"does": does, "user": user, "fields": fields or {}, "worker": worker}


def _describe(steps: list[Step]) -> str:
    if (count := len(steps)) > _STEPS_DESCRIBED:
        return _(t"There are {count} saves, for several users.")
    return " ".join(f"({n}) {_describe_step(step)}" for n, step in enumerate(steps, 1))


def _describe_step(step: Step) -> str:
    user, fields = escaped(step["user"]), brief(step["fields"])
    match step["does"]:
        case "set":
            return _(t"For {user}, `change` sets `{fields}`.")
        case "keep":
            return _(t"For {user}, `change` changes nothing.")
        case "replace":
            return _(t"For {user}, `change` returns `{fields}`.")
        case "outside":
            return _(t"Another program saves `{fields}` for {user}.")
    error = step["does"]
    return _(t"For {user}, `change` raises {error}.")


def cases(random: Random) -> list[Case]:
    def sequence(kind: str, *steps: Step) -> Case:
        return sequence_case(kind, list(steps), _describe, script="steps")

    name = random.choice(["Maya", "Maya Putri", "M. Putri"])
    saved = _step("outside", fields={"step": "cart"})
    races = {
        _("Maya has a saved state."): {"step": "cart"},
        _("Maya has no row yet."): None,
    }
    race = _("One worker sets her address while another sets her phone.")
    unchanged = _("Another worker saves first, twice, without changing the state.")
    return [
        sequence(
            "saving",
            _step("outside", "budi", {"name": "Budi"}),
            _step("set", fields={"name": name, "phone": f"0812-{random.randint(1000, 9999)}"}),
            _step("replace", fields={"name": name, "step": "cart"}),
            _step("keep"),
            _step("replace"),
            _step("set", fields={"name": name}),
        ),
        sequence("saving", *_mixed_steps(random)),
        sequence("saving", *_awkward_states()),
        sequence("saving", *_near_ids()),
        *(
            sequence("refusal", *before, _step(error))
            for error in ("ValueError", "KeyError", "RuntimeError")
            for before in ([saved], [])
        ),
        *(
            Case("race", f"{situation} {race}", {"script": "races", "start": start})
            for situation, start in races.items()
        ),
        *(
            Case(
                "busy",
                _(t"Another worker saves first, {count:,} times running."),
                {"script": "conflicts", "count": count, "same_state": False},
            )
            for count in CONFLICTS
        ),
        Case("busy", unchanged, {"script": "conflicts", "count": 2, "same_state": True}),
    ]


def _mixed_steps(random: Random) -> list[Step]:
    return [
        _step(
            random.choice(["set", "set", "set", "keep", "replace", "outside"]),
            random.choice(["maya", "budi"]),
            {random.choice(["name", "phone", "address"]): random.randint(1, 99)},
            worker=random.randrange(2),
        )
        for _number in range(16)
    ]


def _awkward_states() -> list[Step]:
    states: list[Given] = [
        {"name": "O'Brien\"); --\0"},
        {"address": None, "cart": [], "note": "", "paid": False, "bags": 0},
        {"profile": {"phone": None}, "kg": 0.1 + 0.2, "version": 7, "user_id": "tom"},
        {text.kind: text.value for text in awkward.TEXTS},
        {"note": awkward.long_text(Random(0))},
    ]
    steps = [_step("set", "o'brien", states[0]), _step("set", "", states[0]), _step("keep", "")]
    for place, state in enumerate(states):
        steps += [_step("set", f"user{place}", state), _step("keep", f"user{place}")]
    return [*steps, _step("set", "user1", states[2]), _step("keep", "user1")]


def _near_ids() -> list[Step]:
    users = [user for pair in awkward.NEAR_IDS for user in pair.value]
    first = [_step("set", user, {"bags": n}) for n, user in enumerate(users)]
    return first + [_step("keep", user) for user in users]


def drive(answer: Any, script: str, **given: Any) -> Seen:
    if script == "steps":
        calls, table = run_steps(answer, **given)
        return {"calls": calls, "table": table}
    calls = run_races(answer, **given) if script == "races" else [run_conflicts(answer, **given)]
    return {"calls": calls, "table": {}}


@rule("saves and returns", "saving", if_crash="Are the values passed as `?` parameters?")
def saves(given: Given, seen: Seen) -> Finding:
    table: dict[str, Row] = {}
    for number, (step, call) in enumerate(zip(given["steps"], seen["calls"], strict=False), 1):
        before = table.get(step["user"], {"version": 0, "state": {}})
        after: Row = {"version": before["version"] + 1, "state": changed(before["state"], step)}
        table[step["user"]] = after
        if step["does"] != "outside" and (fault := _wrong_save(call, before, after)):
            return " ".join([_(t"Save {number} went wrong."), fault, *_near_id_notes(given, step)])
    for user in sorted(table.keys() | seen["table"].keys()):
        if table.get(user) != seen["table"].get(user):
            user = escaped(user)
            return _(
                t"A save for another user changed the row of {user} too. "
                t"Does the UPDATE say whose row it means?"
            )
    return None


def _wrong_save(call: Call, before: Row, after: Row) -> str | None:
    row = call["row"]
    for state in call["changed_from"]:
        if difference := mismatch(state, before["state"], "state"):
            advice = _("`change` must get this user's saved state, or a new `{}` if there is none.")
            return f"{difference} {advice}"
    if row is None:
        return _(
            "No row was saved under that exact id. A user with none starts from `{}`, "
            "and needs an INSERT."
        )
    if difference := mismatch(row["state"], after["state"], "body"):
        return difference + " " + _("Store exactly what `change` returns, even if that is `{}`.")
    if difference := mismatch(row["version"], after["version"], "version"):
        return difference + " " + _("Each save adds 1, even one that changes nothing.")
    if difference := mismatch(call["returned"], after["state"], "result"):
        return difference + " " + _("Return the state that was saved.")
    return None


def _near_id_notes(given: Given, step: Step) -> list[str]:
    users = {other["user"] for other in given["steps"]}
    pairs = [p for p in awkward.NEAR_IDS if step["user"] in p.value and users >= set(p.value)]
    return [_(pair.about) for pair in pairs]


@rule("a refused change saves nothing", "refusal", guard=True)
def refusal_saves_nothing(given: Given, seen: Seen) -> Finding:
    row: Row | None = None
    for step, call in zip(given["steps"], seen["calls"], strict=False):
        if step["does"] == "outside":
            row = {"version": 1, "state": step["fields"]}
        elif not call["raised"]:
            return _("The error never reached the caller, who will think it saved. Let it through.")
        elif call["row"] != row:
            found = brief(call["row"])
            return _(t"Her row changed to `{found}`. Write only after `change` has returned.")
    return None


@rule(
    "no lost update",
    "race",
    if_crash="A first INSERT can conflict too. The worker that loses must notice, read again "
    "and apply `change` to the new state.",
    weight=3,
)
def no_lost_update(given: Given, seen: Seen) -> Finding:
    state = (given["start"] or {}) | {"address": "Bogor", "phone": "0812"}
    for call in seen["calls"]:
        row = call["row"] or {"version": 0, "state": {}}
        saved = brief(row["state"])
        if isinstance(row["state"], dict) and row["state"].keys() > state.keys():
            return _(
                t"The saved state is `{saved}`, with keys from an earlier call. "
                t"`change` may edit what it is given, so does each call get a new `{{}}`?"
            )
        if row["state"] != state:
            return _(t"An update was lost: the saved state is `{saved}`.") + " " + _(_READ_AGAIN)
        if difference := mismatch(row["version"], 2 + bool(given["start"]), "version"):
            return difference + " " + _("Each save adds 1.")
        for last in call["changed_from"][-1:]:
            if difference := mismatch(call["returned"], last | {"address": "Bogor"}, "result"):
                likely = _(
                    "Return what this call saved. A new read may find another worker's save."
                )
                return f"{difference} {likely}"
    return None


@rule("keeps trying", "busy", if_crash="A conflict is no error: go round again.")
def keeps_trying(given: Given, seen: Seen) -> Finding:
    for call in seen["calls"]:
        saves = call["conflicts"]
        state = {"saves": 0 if given["same_state"] else saves, "address": "Bogor"}
        row = call["row"] or {"version": 0, "state": None}
        if difference := mismatch(row["state"], state, "body"):
            return difference + " " + _("Go round again, from the read, until a save succeeds.")
        if difference := mismatch(call["returned"], state, "result"):
            return difference + " " + _("Return the state that was saved.")
        if difference := mismatch(row["version"], saves + 2, "version"):
            return difference + " " + _("Each save adds 1 to the newest version, whoever saved it.")
    return None


EXERCISE = Exercise(
    id="update_state",
    name="update_state",
    title="Save without losing an update",
    points=2,
    cases=cases,
    drive=drive,
    rules=(saves, refusal_saves_nothing, no_lost_update, keeps_trying),
    hints=(
        "Loop: read the version and body, call `change`, try to save, and return if that worked.",
        "`UPDATE ... WHERE user_id = ? AND version = ?` changes no row if somebody saved first. "
        "The cursor's `rowcount` tells you which happened. Run it inside `with db:` to commit.",
        "With no row yet, use `INSERT OR IGNORE` with version 1. Its `rowcount` is 0 if another "
        "worker inserted first, and then you go round again just the same.",
    ),
    off_limits=("memorylab.worked.state:update_state",),
)
