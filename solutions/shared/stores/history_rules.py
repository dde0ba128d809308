"""The history contract, as rules."""

from collections import Counter, defaultdict
from typing import Any, Literal

from autograder.checking.driving import brief
from autograder.checking.exercise import Finding, Given, Judge, rule
from autograder.language import N_, _
from solutions.shared import awkward
from solutions.shared.stores import history_traces as traces
from solutions.shared.stores.history_cases import numbered_turn
from solutions.shared.stores.history_driver import LONG, OTHERS, OWNERS_ID, SHORT
from solutions.shared.stores.loaded_turns import changed_turn, drawn, wrong_selection
from solutions.shared.stores.probes.probe import Work

# Far above the jitter between two equal loads, and well below the cost of one scan.
SLACK = Work(rows=15, bytes=500)


def by_script(**judges: Judge) -> Judge:
    """Hands the part of a trace that the case's script wrote to the judge of that name."""

    def judge(given: Given, seen: Any) -> Finding:
        if (script := given["script"]) not in seen:
            return _("Your code interfered with the check.")
        return judges[script](given, seen[script])

    return judge


def holds(loaded: list[Any], stored: list[Any]) -> bool:
    """The right turns. Having them back to front is one rule's business, not every rule's."""
    return loaded in (stored, stored[::-1])


def shown_id(text: str) -> str:
    return ascii(text if len(text) <= 40 else f"{text[:16]}...{text[-16:]}")


def _in_order(given: Given, seen: traces.Loads) -> Finding:
    if seen["same_id"]:
        return _("`create` gave both the same id. Each conversation needs a new one.")
    if seen["new"] != []:
        value = brief(seen["new"])
        return _(t"Before the first turn it returned `{value}`; expected [].")
    for size, loaded in zip(given["sizes"], seen["loads"], strict=False):
        if fault := wrong_selection(size, given["turns"], loaded):
            return drawn(fault, size, given["turns"], loaded)
    if fault := wrong_selection(3, given["elsewhere"], seen["elsewhere"]):
        return f"{_('The second conversation has two turns.')} {fault}"
    return None


def come_back_whole(given: Given, seen: traces.Loads) -> Finding:
    stored = given["turns"]
    loaded: traces.Turns = []
    for size, loaded in zip(given["sizes"], seen["loads"], strict=False):
        for turn in loaded:
            if turn not in stored:
                return drawn(changed_turn(size, stored, turn), size, stored, loaded)
    if not loaded:
        return _("Nothing came back. Is the id used just as it was given, whatever its text?")
    if len(loaded) != len(stored):
        expected, got = len(stored), len(loaded)
        return _(
            t"Turns stored: {expected}. Turns that came back: {got}. Does a turn said twice "
            t"count twice, and does the limit count turns, not messages?"
        )
    if any(loaded.count(turn) != stored.count(turn) for turn in stored):
        return _("One turn came back in place of another. Does each turn have a number of its own?")
    return None


def _not_refused(attempts: list[traces.Attempt]) -> str | None:
    for attempt in attempts:
        if (ending := attempt["ending"]) == "refused":
            continue
        owner, marker = shown_id(attempt["owner"]), OWNERS_ID
        last = attempt["max_turns"] if attempt["method"] == "load" else "turn"
        ids = f"{shown_id(attempt['user_id'])}, {attempt['conversation_id']!a}"
        call = f"{attempt['method']}({ids}, {last})"
        sentences = [_(t"The user `{owner}` owns the conversation `{marker}`.")]
        if ending == "allowed":
            sentences.append(_(t"`{call}` raised no LookupError."))
            advice = _(
                "Before anything else, check that exactly this conversation exists and that "
                "exactly this user is its owner. Keep both ids as text, unchanged and apart."
            )
        else:
            sentences.append(_(t"`{call}` raised {ending}; expected LookupError."))
            advice = (
                _("That id spells a key of another kind. Give each kind a prefix of its own.")
                if ending == "ResponseError"
                else _("An id can be any text, so pass it as a parameter and compare it as text.")
            )
        pair = attempt["owner"], attempt["user_id"]
        sentences += [_(near.about) for near in awkward.NEAR_IDS if near.value == pair]
        return " ".join([*sentences, advice])
    return None


def _refuses_strangers(given: Given, seen: traces.Strangers) -> str | None:
    if fault := _not_refused(seen["attempts"]):
        return fault
    if not holds(seen["after"], given["turns"]):
        return _("After some refused calls her turns had changed. Check the owner before writing.")
    return None


def _tells_ids_apart(given: Given, seen: traces.NearIds) -> str | None:
    if fault := _not_refused(seen["attempts"]):
        return fault
    if seen["owners_refused"]:
        owner = shown_id(seen["owners_refused"][0])
        return _(
            t"The user `{owner}` made a conversation, and then `load` refused that same user. "
            t"Store the user's id as text, whole and unchanged."
        )
    return None


def _no_half_turns(given: Given, loads: list[list[int]]) -> str | None:
    if halves := [length for lengths in loads for length in lengths if length != 4]:
        count = halves[0]
        return _(
            t"Each turn had 4 messages, but `load` then returned one with {count}. Half a turn "
            t"was saved. Write all of it in one step, or in one transaction that rolls back."
        )
    return None


def _saves_nothing(given: Given, seen: traces.BrokenTurn) -> str | None:
    if fault := _no_half_turns(given, [seen["lengths"]]):
        return fault
    saved = len(seen["lengths"])
    if seen["raised"] and saved != 2:
        return _(
            t"`append` raised for one of 3 turns, and then `load` found {saved}; expected 2. "
            t"A failed append must leave the other turns as they were."
        )
    if not seen["raised"] and saved != 3:
        return _(
            t"`append` did not raise, but `load` found {saved} of the 3 turns. "
            t"It must either save the turn or raise."
        )
    if seen["altered"]:
        return _(
            "`append` saved something else in its place. Messages must come back unchanged, "
            "so let the error through, and save nothing."
        )
    if seen["newest"] != 2:
        return _("`load(..., 2)` then did not return 2 turns. Did the failed turn use up a number?")
    return None


_ONE_STEP = N_(
    "The other worker can write between any two of your statements, so reading and then writing "
    "needs a lock. Better still, add the turn in one step."
)


def _keeps_both(given: Given, seen: traces.Writers) -> str | None:
    for loaded in seen["loads"]:
        if any(turn not in seen["sent"] for turn in loaded):
            return f"{_('Their turns came back mixed together or in pieces.')} {_(_ONE_STEP)}"
        if Counter(map(seen["sent"].index, loaded)) != Counter(range(len(seen["sent"]))):
            sent, got = len(seen["sent"]), len(loaded)
            fault = _(
                t"They appended {sent} turns, and {got} came back: an update was lost, or one "
                t"worker keeps a stale copy."
            )
            return f"{fault} {_(_ONE_STEP)}"
    return None


def _agrees_with_a_list(given: Given, loads: list[traces.Turns]) -> str | None:
    appended: dict[int, list[int]] = defaultdict(list)
    results = iter(loads)
    for step in given["steps"]:
        expected = appended[step["chat"]]
        if step["action"] == "append":
            expected.append(step["turn"])
        if step["action"] != "load":
            continue
        loaded: list[Any] = next(results, [])
        stored = list(map(numbered_turn, expected))
        if holds(loaded, stored):
            continue
        call = f"{step['history']}.load(chat_{step['chat'] + 1})"
        if strays := [turn for turn in loaded if turn not in stored]:
            turn = brief(strays[0])
            return _(
                t"`{call}` returned `{turn}`, which was not appended there. The caller changes "
                t"its own lists after each call. Does the history keep one of those lists, or "
                t"mix two conversations?"
            )
        got = [expected[stored.index(turn)] for turn in loaded]
        cause = (
            _(
                "The order must be the same for every connection. Does each one number turns "
                "by itself, or take numbers in blocks, as a sequence with `CACHE` does?"
            )
            if sorted(got) == expected
            else _("Does a history keep a stale copy, or a count, that only the database should?")
        )
        return f"{_(t'`{call}` returned turns {got}; expected {expected}.')} {cause}"
    return None


_IN_THE_DATABASE = N_(
    "A new process has no globals, class attributes or uncommitted transactions from the old one, "
    "and its counters and seeded random numbers start again. Keep everything in the database, "
    "commit it, and do not clear it in `__init__`."
)


def _lasts(given: Given, seen: traces.Restart) -> str | None:
    if not holds(seen["reopened"], given["turns"][:3]):
        got = len(seen["reopened"])
        fault = (
            _("The 3 turns came back changed.") if got == 3 else _(t"Of 3 turns, {got} came back.")
        )
    elif seen["id_reused"]:
        fault = _("`create` then gave out an id that was already taken.")
    elif not holds(seen["continued"], given["turns"]):
        fault = _("Turns added afterwards did not follow the earlier ones.")
    elif seen["outlives_database"]:
        fault = _("The turns came back even from an emptied database.")
    else:
        return None
    return f"{fault} {_(_IN_THE_DATABASE)}"


def _all_come_back(given: Given, seen: traces.ManyTurns) -> str | None:
    stored, loaded = seen["stored"], seen["loaded"]
    if loaded < stored:
        return _(
            t"All {stored:,} were asked for, and {loaded:,} came back. Is the history "
            t"trimmed, or `max_turns` capped? Store everything, and let the caller choose."
        )
    if loaded == stored and not seen["is_same"]:
        return _(
            t"All {stored:,} were asked for, and they came back changed or out of order. "
            t"The newest has {stored:,} messages. Is there a cap on those, or are turns or "
            t"messages sorted as text, and not as numbers?"
        )
    return None


def _work_stays_the_same(given: Given, seen: traces.Growth) -> str | None:
    def grew(after: Work, measure: Literal["rows", "bytes"]) -> bool:
        return after[measure] > seen["short"][measure] + SLACK[measure]

    short, long, others = SHORT, LONG, OTHERS
    if grew(seen["long"], "bytes"):
        return _(
            t"Loading fetched far more data at {long} turns than at {short}. It reads the whole "
            t"history and cuts it in Python: ask the database for the newest turns only."
        )
    if grew(seen["long"], "rows"):
        return _(
            t"The database went through far more rows at {long} turns than at {short}. Is there "
            t"an index on the conversation and then the turn, and does the query stop at the "
            t"turns it needs?"
        )
    if any(grew(w, "rows") or grew(w, "bytes") for w in (seen["crowded"], seen["latecomer"])):
        return _(
            t"Loading did far more work once {others} other conversations were stored. "
            t"With no index, or key, that begins with its id, it searches through them all."
        )
    return None


def _none_open(given: Given, still_open: int) -> str | None:
    if still_open:
        return _(
            t"Connections still open after `close()`: {still_open}. Close each one that you open, "
            t"after an error too. In sqlite3, `with connection:` commits but does not close."
        )
    return None


newest_in_order = rule("newest turns, oldest first", "order", weight=2)(
    by_script(store_and_load=_in_order)
)
whole_turns = rule(
    "whole turns, unchanged",
    "shapes",
    if_crash="Content can be None, a list or very long, and a message can have more keys. "
    "Store it as JSON, with no limit on its length and outside any index.",
)(by_script(store_and_load=come_back_whole))
text_stays_text = rule(
    "text stays text",
    "text",
    if_crash="Pass values as parameters, never pasted into SQL. PostgreSQL's `jsonb` refuses "
    "U+0000, and `text` takes it only as `json.dumps` escapes it.",
)(by_script(store_and_load=come_back_whole))
owner_only = rule(
    "for the owner only",
    "strangers",
    if_crash="An id can be any text, of any length. Does a refused call leave a transaction open?",
    weight=2,
)(by_script(strangers=_refuses_strangers, near_ids=_tells_ids_apart))
all_or_nothing = rule(
    "all or nothing", "broken_turn", "reader", if_crash="Is a failed append rolled back?", weight=2
)(by_script(broken_turn=_saves_nothing, reader=_no_half_turns))
two_writers = rule("two writers", "writers", if_crash=_ONE_STEP, weight=2)(
    by_script(writers=_keeps_both, take_turns=_agrees_with_a_list)
)
survives_restart = rule("survives a restart", "restart", if_crash=_IN_THE_DATABASE, weight=3)(
    by_script(restart=_lasts)
)
leaves_none_out = rule("leaves no turn out", "many_turns")(by_script(many_turns=_all_come_back))
flat_work = rule("loads only what it needs", "growth", guard=True)(
    by_script(growth=_work_stays_the_same)
)
closes = rule("closes its connections", "close", guard=True)(by_script(close=_none_open))

HISTORY_RULES = (
    newest_in_order,
    whole_turns,
    text_stays_text,
    owner_only,
    all_or_nothing,
    two_writers,
    survives_restart,
    leaves_none_out,
    flat_work,
    closes,
)
